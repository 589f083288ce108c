package dev.loam.engine.binding;

import dev.loam.engine.value.Schemas;
import dev.loam.schema.Attribute;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;

/** Puts the schemas of a type's arguments and results together, and checks that they fit. */
record SchemaMerger(Mistakes mistakes) {
  Schema merge(
      Schema arguments, Schema results, String place, String argumentPlace, boolean nested) {
    Schema.Builder merged = arguments.toBuilder();
    for (Attribute result : results.attributes()) {
      Attribute argument = arguments.attribute(result.name()).orElse(null);
      String here = place + "." + result.name();
      if (argument == null) {
        merged.add(result.toBuilder());
      } else if (AttributeMember.isStandIn(argument) || AttributeMember.isStandIn(result)) {
        // Its own mistake is reported, and any other would only follow from that.
      } else if ((nested && argument.isKey()) || argument.serverDefault().isPresent()) {
        if (!argument.type().equals(result.type())
            || argument.isSensitive() != result.isSensitive()) {
          mistakes.add(
              here,
              "it repeats "
                  + argumentPlace
                  + "."
                  + argument.name()
                  + " with another type; give both the same");
        }
      } else if (argument.isNested()
          && result.isNested()
          && isSequence(argument) == isSequence(result)
          && (isSequence(argument) || argument.nesting() == result.nesting())) {
        Attribute.Builder both =
            mirror(argument, result, here, argumentPlace + "." + argument.name());
        try {
          merged = Schemas.replacing(merged.build(), both).toBuilder();
        } catch (IllegalArgumentException e) {
          mistakes.add(here, String.valueOf(e.getMessage()));
        }
      } else {
        mistakes.add(
            here,
            argumentPlace
                + " has an argument of the same name; rename one, or mark the argument"
                + " @ServerDefault if the server fills it in");
      }
    }
    return merged.build();
  }

  private Attribute.Builder mirror(
      Attribute argument, Attribute result, String place, String argumentPlace) {
    Schema merged = merge(argument.nested(), result.nested(), place, argumentPlace, true);
    boolean keyed = checkKey(argument, merged, argumentPlace);
    for (Attribute key : argument.nested().attributes()) {
      if (key.isKey() && isSequence(argument) && result.nested().attribute(key.name()).isEmpty()) {
        mistakes.add(
            place,
            "its elements cannot be matched with those of "
                + argumentPlace
                + "; add the key "
                + key.name()
                + " to them");
      }
    }
    if (keyed
        && result.nesting() == Nesting.SET
        && merged.attributes().stream().noneMatch(Attribute::isKey)) {
      mistakes.add(place, "a set has no order to match " + argumentPlace + " by; make it a List");
    }
    if (result.isSensitive() && !argument.isSensitive()) {
      mistakes.add(
          place,
          "it shares an attribute with "
              + argumentPlace
              + ", which is not secret; make its members Secret instead");
    }
    if (argument.defaultValue().isPresent()) {
      mistakes.add(
          argumentPlace,
          "it holds results, so it cannot have a default as a whole; give its members defaults"
              + " instead");
      return argument.toBuilder();
    }
    return argument.toBuilder().nested(merged);
  }

  /** Checks an attribute of an explicit schema, in which both are together already. */
  void checkExplicit(Attribute attribute) {
    if (attribute.isNested() && !attribute.isResult()) {
      checkKey(attribute, attribute.nested(), attribute.name());
      attribute.nested().attributes().forEach(this::checkExplicit);
    }
  }

  /** Returns whether an attribute has a key if it needs one. */
  private boolean checkKey(Attribute attribute, Schema elements, String place) {
    boolean lacking =
        attribute.nesting() == Nesting.SET
            && elements.contains(Attribute::isResult)
            && elements.attributes().stream().noneMatch(Attribute::isKey);
    if (lacking) {
      mistakes.add(
          place,
          "a set whose elements have results needs a key to match them by; mark a member of the"
              + " element with @Key");
    }
    return !lacking;
  }

  private static boolean isSequence(Attribute attribute) {
    return attribute.nesting() == Nesting.LIST || attribute.nesting() == Nesting.SET;
  }
}
