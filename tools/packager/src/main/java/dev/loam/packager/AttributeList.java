package dev.loam.packager;

import dev.loam.engine.binding.TextFormat;
import dev.loam.engine.value.Names;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Attribute;
import dev.loam.schema.Constraint;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.WhenUnset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Describes a schema's attributes in Markdown, with their defaults, their constraints and what
 * forces replacement.
 */
final class AttributeList {
  private final boolean onlyReplaces;

  /** Makes a list for a type in which, if {@code onlyReplaces}, every change needs a new object. */
  AttributeList(boolean onlyReplaces) {
    this.onlyReplaces = onlyReplaces;
  }

  String of(Schema schema) {
    return schema.attributes().isEmpty() ? "" : "## Schema\n\n" + object(schema, "", false);
  }

  private String object(Schema schema, String prefix, boolean insideResult) {
    StringBuilder text = new StringBuilder();
    schema.constraints().stream()
        .map(Constraint::description)
        .filter(rule -> !rule.isEmpty())
        .forEach(rule -> text.append(sentence(rule).strip()).append("\n\n"));
    Map<String, List<Attribute>> groups =
        schema.attributes().stream()
            .collect(
                Collectors.groupingBy(
                    attribute ->
                        insideResult || attribute.isResult()
                            ? "Read-Only"
                            : attribute.isRequired() ? "Required" : "Optional"));
    for (String group : List.of("Required", "Optional", "Read-Only")) {
      if (groups.containsKey(group)) {
        text.append(prefix.isEmpty() ? "### " + group : group + ":").append("\n\n");
        groups.get(group).forEach(attribute -> text.append(line(attribute, prefix)));
        text.append('\n');
      }
    }
    schema.attributes().stream()
        .filter(Attribute::isNested)
        .forEach(
            attribute ->
                text.append(
                        "<a id=\""
                            + anchor(prefix + attribute.name())
                            + "\"></a>\n### Nested Schema for `"
                            + prefix
                            + attribute.name()
                            + "`\n\n")
                    .append(
                        object(
                            attribute.nested(),
                            prefix + attribute.name() + ".",
                            insideResult || attribute.isResult())));
    return text.toString();
  }

  String line(Attribute attribute, String prefix) {
    StringBuilder text =
        new StringBuilder(
            "- `"
                + attribute.name()
                + "` ("
                + kind(attribute)
                + (attribute.isWriteOnly()
                    ? ", Write-only"
                    : attribute.isSensitive() ? ", Sensitive" : "")
                + ")");
    attribute.deprecation().ifPresent(advice -> text.append(" **Deprecated.** ").append(advice));
    if (!attribute.description().isEmpty()) {
      text.append(' ').append(attribute.description().replace("\n", "\n  "));
    }
    if (attribute.equivalence().orElse(null) instanceof TextFormat format) {
      text.append(sentence("written as " + format.description()));
    }
    if (attribute.isPartlyManaged()) {
      text.append(" Only the keys that you set are managed, and any others are left alone.");
    }
    // An enum and @OneOf each have a list of choices, and only a value in both is valid.
    Optional<Constraint> allowed =
        ConstraintContract.allowed(attribute.constraints(), attribute.type())
            .map(Constraint::oneOf);
    attribute.constraints().stream()
        .map(
            rule ->
                ConstraintContract.choices(rule, attribute.type())
                    .flatMap(any -> allowed)
                    .orElse(rule))
        .map(Constraint::description)
        .filter(rule -> !rule.isEmpty() && !attribute.isResult())
        .distinct()
        .forEach(rule -> text.append(sentence(rule)));
    attribute
        .environmentVariable()
        .ifPresent(variable -> text.append(" Can be set with `" + variable + "`."));
    attribute
        .defaultValue()
        .ifPresent(
            fixed ->
                text.append(
                    Sensitivity.holdsSecret(attribute)
                        ? " Has a default."
                        : " Defaults to " + code(fixed.toString()) + "."));
    attribute
        .serverDefault()
        .ifPresent(
            removal ->
                text.append(
                    " The server chooses it when it is unset"
                        + (removal == WhenUnset.KEEP
                            ? ", and removing it keeps the last value."
                            : ", and again when it is removed.")));
    if (attribute.alwaysReplaces()
        || (onlyReplaces
            && prefix.isEmpty()
            && !attribute.isResult()
            && !attribute.isWriteOnly()
            && !attribute.name().equals("timeouts"))) {
      text.append(" Changing it forces replacement.");
    } else if (attribute.replaceRule().isPresent()) {
      text.append(" Some changes force replacement.");
    }
    if (attribute.isNested()) {
      text.append(" See [below](#" + anchor(prefix + attribute.name()) + ").");
    }
    return text.append('\n').toString();
  }

  private static String anchor(String path) {
    return "nested--" + path.replace(".", "--");
  }

  /** A rule may quote a regular expression or a value, which must not be read as Markdown. */
  private static String sentence(String rule) {
    String text =
        rule.startsWith("must match ")
            ? "must match " + code(rule.substring("must match ".length()))
            : rule.replaceAll("[\\\\`*<\\[]|(?<![a-z0-9])_", "\\\\$0");
    return " " + Character.toUpperCase(text.charAt(0)) + text.substring(1) + ".";
  }

  private static String code(String text) {
    int inside = longestBackticks(text);
    String pad = inside > 0 ? " " : "";
    return "`".repeat(inside + 1) + pad + text + pad + "`".repeat(inside + 1);
  }

  static int longestBackticks(String text) {
    return Pattern.compile("`+")
        .matcher(text)
        .results()
        .mapToInt(run -> run.group().length())
        .max()
        .orElse(0);
  }

  private static String kind(Attribute attribute) {
    if (!attribute.isNested()) {
      return kind(attribute.type());
    }
    boolean single = NestedObjects.isSingle(attribute);
    return (attribute.isBlock() ? "Block" : "Attributes")
        + (single ? "" : " " + word(attribute.nesting()));
  }

  private static String kind(Type type) {
    return type.isCollection()
        ? word(type.kind()) + " of " + kind(type.element())
        : type.equals(Type.BOOL) ? "Boolean" : word(type.kind());
  }

  private static String word(Enum<?> constant) {
    return Names.pascalCase(constant.name().toLowerCase(Locale.ROOT));
  }
}
