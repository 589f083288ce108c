package dev.loam.schema;

/** The combinations of settings that Terraform would refuse, or that could not mean anything. */
final class AttributeRules {
  private final Attribute attribute;

  private AttributeRules(Attribute attribute) {
    this.attribute = attribute;
  }

  static void check(Attribute attribute) {
    AttributeRules rules = new AttributeRules(attribute);
    rules.checkSource();
    if (attribute.isNested()) {
      rules.checkNesting();
    }
  }

  private void checkSource() {
    boolean fixed = attribute.defaultValue().isPresent();
    boolean environment = attribute.environmentVariable().isPresent();
    boolean server = attribute.serverDefault().isPresent();
    refuse(
        attribute.isRequired() && (fixed || server || attribute.isResult()),
        "is required, so it cannot also be a result or have a default; drop one");
    refuse(
        attribute.isResult() && (fixed || server || environment),
        "is a result, so it cannot have a default; drop the default");
    refuse(server && (fixed || environment), "has both a default and a server default; keep one");
    refuse(
        attribute.isWriteOnly() && attribute.isComputed(),
        "is write-only, so it cannot be a result or have a default; drop one");
    refuse(
        attribute.isPartlyManaged()
            && (attribute.type().kind() != Type.Kind.MAP
                || attribute.isResult()
                || attribute.isWriteOnly()
                || server),
        "cannot be partly managed; that is for a map that users set, and that is neither write-only"
            + " nor a server default");
    refuse(
        attribute.isStable() && !attribute.isResult(),
        "is stable but not a result; only results can be stable");
    refuse(
        attribute.isKey() && (server || attribute.isWriteOnly() || attribute.isNested()),
        "cannot be a key; choose a plain argument that is known before apply and is stored");
    refuse(
        fixed && !attribute.type().accepts(attribute.defaultValue().get()),
        "has a default that is not of type " + attribute.type());
  }

  private void checkNesting() {
    Schema nested = attribute.nested();
    boolean block = attribute.isBlock();
    refuse(
        block && (attribute.isComputed() || attribute.isSensitive() || attribute.isWriteOnly()),
        "is a block, which cannot be a result, be secret or have a default; make it a nested"
            + " attribute");
    refuse(
        !block && attribute.nesting() == Nesting.GROUP,
        "has GROUP nesting, which only blocks can have; use SINGLE");
    refuse(
        !block && nested.contains(Attribute::isBlock),
        "is a nested attribute with a block inside; make both blocks or neither");
    refuse(
        attribute.nesting() == Nesting.SET
            && (nested.type().hasDynamic() || nested.contains(Attribute::isWriteOnly)),
        "is a set, which cannot hold dynamic or write-only values; use a list or a map");
    refuse(
        (attribute.nesting() == Nesting.LIST || attribute.nesting() == Nesting.SET)
            && nested.attributes().stream().noneMatch(Attribute::isKey)
            && nested.contains(
                member -> member.replaceRule().isPresent() && hasServerDefault(member)),
        "has a server default inside that replaces, which any change to the collection would set"
            + " off; give its elements a key");
    refuse(
        (attribute.nesting() == Nesting.LIST || attribute.nesting() == Nesting.SET)
            && !attribute.isResult()
            && nested.attributes().stream().noneMatch(Attribute::isKey)
            && nested.contains(Attribute::isPartlyManaged),
        "has a partly managed map inside, and nothing says which element's keys are which; give its"
            + " elements a key");
    refuse(
        attribute.isComputed() && nested.contains(Attribute::isWriteOnly),
        "has a default or is a result, so it cannot hold write-only values; make it optional");
  }

  private static boolean hasServerDefault(Attribute member) {
    return member.serverDefault().isPresent()
        || (member.isNested()
            && member.nested().contains(inner -> inner.serverDefault().isPresent()));
  }

  private void refuse(boolean wrong, String problem) {
    if (wrong) {
      throw new IllegalArgumentException(attribute.name() + " " + problem);
    }
  }
}
