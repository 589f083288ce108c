package dev.loam.engine.binding;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loam.api.Document;
import dev.loam.api.PlanRule;
import dev.loam.api.model.Description;
import dev.loam.api.model.DocumentRules;
import dev.loam.api.model.Required;
import dev.loam.engine.value.Documents;
import dev.loam.engine.value.Json;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Constraint;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A member that is a {@link Document}, which is stored as a plain attribute and a sensitive one.
 */
final class DocumentMember implements Member {
  private final Structure.Slot slot;
  private final String name;
  private final String secretName;
  private final List<String> replaces;
  private final List<String> secrets;
  private final boolean required;

  DocumentMember(
      Structure.Slot slot,
      Annotations annotations,
      String name,
      String place,
      Schema.Builder schema,
      Mistakes mistakes) {
    this.slot = slot;
    this.name = name;
    secretName = Documents.SECRET_PREFIX + name;
    required = annotations.isAnnotationPresent(Required.class);
    DocumentRules rules = annotations.getAnnotation(DocumentRules.class);
    replaces = rules == null ? List.of() : List.of(rules.replaces());
    secrets = rules == null ? List.of() : List.of(rules.secrets());
    for (String path : Stream.concat(replaces.stream(), secrets.stream()).toList()) {
      try {
        Documents.steps(path);
      } catch (IllegalArgumentException e) {
        mistakes.add(place, String.valueOf(e.getMessage()));
      }
    }
    mistakes.run(() -> refuseDefault(place));
    try {
      Description description = annotations.getAnnotation(Description.class);
      Attribute.Builder plain =
          Attribute.of(name, Type.DYNAMIC)
              .json()
              .description(
                  ((description == null ? "" : description.value())
                          + " An object, or its JSON text."
                          + listing(" A change to %s replaces the resource.", replaces))
                      .strip());
      schema
          .add(isRequired() ? plain.required() : plain)
          .add(
              Documents.secretKeys(secretName)
                  .description(
                      "The secret keys as JSON text, which are merged into `"
                          + name
                          + "`."
                          + listing(" %s may be set only here.", secrets)))
          .constraint(new Separation());
    } catch (IllegalArgumentException e) {
      mistakes.add(place, String.valueOf(e.getMessage()));
    }
  }

  private void refuseDefault(String place) {
    Supplier<@Nullable Object> initial = slot.initial();
    if (initial != null && initial.get() instanceof Document own && !own.reveal().isEmpty()) {
      throw new DefinitionException(
          place, "a Document that is left out is empty; add the default keys in the resource");
    }
  }

  private static String listing(String sentence, List<String> places) {
    return places.isEmpty()
        ? ""
        : sentence.formatted(places.stream().collect(joining("`, `", "`", "`")));
  }

  /** Returns the rule that replaces the resource when one of the declared places changes. */
  PlanRule<Object, Object, Object> rule() {
    return plan -> replaces.forEach(place -> plan.replaceOn(name, place));
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public boolean isRequired() {
    return required;
  }

  @Override
  public void encode(Object instance, AttributePath path, Map<String, Value> attributes) {
    Document document =
        Binding.attempt(
            path.attribute(name),
            () -> (Document) requireNonNull(slot.getter().get(instance), "must not be null"));
    attributes.put(name, Value.fromJava(document.plain()));
    Map<String, Object> secretKeys = document.secrets().reveal();
    attributes.put(
        secretName,
        secretKeys.isEmpty()
            ? Value.nullOf(Type.STRING)
            : Value.of(Json.print(Value.fromJava(secretKeys))));
  }

  @Override
  public Object decode(Value object, AttributePath path) {
    return Document.of(entries(object, name, path)).withSecrets(entries(object, secretName, path));
  }

  private static Map<String, Value> entries(Value object, String attribute, AttributePath path) {
    Value document =
        Binding.attempt(path.attribute(attribute), () -> Documents.read(object.get(attribute)));
    return document.isPresent() ? document.entries() : Map.of();
  }

  /** Keeps secret keys out of the plain attribute, as far as it is known. */
  private final class Separation implements Constraint {
    @Override
    public String description() {
      return "";
    }

    @Override
    public void check(Value object, BiConsumer<AttributePath, String> problems) {
      Stream.concat(
              secrets.stream().filter(place -> Documents.at(object.get(name), place).isPresent()),
              shared(
                  Documents.meaning(object.get(name)),
                  Documents.meaning(object.get(secretName)),
                  AttributePath.ROOT))
          .distinct()
          .forEach(
              place ->
                  problems.accept(
                      AttributePath.of(name), place + " is secret; set it only in " + secretName));
    }

    private Stream<String> shared(Value plain, Value secret, AttributePath path) {
      if (plain.hasEntries() && secret.hasEntries()) {
        return secret.entries().keySet().stream()
            .flatMap(key -> shared(plain.get(key), secret.get(key), path.attribute(key)));
      }
      return plain.isPresent() && secret.isPresent() ? Stream.of(path.toString()) : Stream.empty();
    }
  }
}
