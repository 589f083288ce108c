package dev.loam.engine.value;

import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Schema;
import java.util.List;
import java.util.Optional;

/** What the engine and the hosts ask of a schema and its parts, and no author does. */
public final class Schemas {

  private Schemas() {}

  /** Returns a schema with an attribute in place of the one of its name. */
  public static Schema replacing(Schema schema, Attribute.Builder replacement) {
    String name = replacement.build().name();
    Schema.Builder copy = Schema.builder().description(schema.description()).add(replacement);
    schema.attributes().stream()
        .filter(other -> !other.name().equals(name))
        .forEach(other -> copy.add(other.toBuilder()));
    schema.constraints().forEach(copy::constraint);
    schema.deprecation().ifPresent(copy::deprecated);
    return copy.build();
  }

  /** Returns whether it is required, and no environment variable can stand in for it. */
  public static boolean mustBeWritten(Attribute attribute) {
    return attribute.isRequired() && attribute.environmentVariable().isEmpty();
  }

  /**
   * Returns an author's diagnostic, with a note in place of its path if none of the schemas has
   * that attribute.
   */
  public static Diagnostic checkPath(Diagnostic diagnostic, List<Schema> schemas) {
    List<Optional<String>> mistakes =
        schemas.stream().map(schema -> misspelling(schema, diagnostic.path())).toList();
    return mistakes.contains(Optional.<String>empty())
        ? diagnostic
        : Diagnostic.of(
            diagnostic.summary(),
            (diagnostic.detail() + "\n\n" + mistakes.get(0).orElseThrow()).strip());
  }

  private static Optional<String> misspelling(Schema root, AttributePath path) {
    Schema schema = root;
    for (String name : path.steps().stream().flatMap(step -> step.attribute().stream()).toList()) {
      Optional<Attribute> attribute = schema.attribute(name);
      if (attribute.isEmpty()) {
        return Optional.of(
            "Bug in the provider: this points at "
                + name
                + ", which is not an attribute."
                + Suggestion.among(schema.type().attributes().keySet(), name));
      }
      if (!attribute.get().isNested()) {
        break;
      }
      schema = attribute.get().nested();
    }
    return Optional.empty();
  }
}
