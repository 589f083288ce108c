package dev.loam.openapi.resource;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.value.Json;
import dev.loam.openapi.config.Entry;
import dev.loam.openapi.document.JsonSchema;
import dev.loam.openapi.document.Node;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Gives one resource's fields their types, with the author's exceptions. */
final class TypeReader {
  /** A record's constructor can have no more. */
  static final int MOST_MEMBERS = 250;

  private static final int DEEPEST = 6;

  /** Types are written out at each place, so a few that refer to each other could make millions. */
  private static final int MOST_INSIDE = 500;

  private final Entry exceptions;
  private final Set<String> used = new HashSet<>();
  private final Consumer<String> notes;
  private final Clearing clearing;
  private final Set<Node> searched = new HashSet<>();
  private int inside;

  TypeReader(Entry exceptions, Clearing clearing, Consumer<String> notes) {
    this.exceptions = exceptions;
    this.clearing = clearing;
    this.notes = notes;
  }

  /** Returns the author's entry for a field, by any spelling of its name. */
  Entry exception(String path) {
    Optional<String> key =
        exceptions.keys().stream().filter(each -> normal(each).equals(normal(path))).findFirst();
    key.ifPresent(used::add);
    return key.flatMap(exceptions::map).orElse(Entry.EMPTY);
  }

  private static String normal(String path) {
    return Stream.of(path.split("\\.", -1)).map(Words::squash).collect(joining("."));
  }

  /** Fails for an exception that no field has asked for. */
  void checkAllUsed(Collection<String> names) {
    for (String key : exceptions.keys()) {
      if (!used.contains(key)) {
        throw exceptions.mistake(
            key,
            "the document has no field "
                + key
                + " in this resource."
                + Suggestion.among(names, key));
      }
    }
  }

  /** Types a field of the resource itself. */
  void read(Field field, List<Node> around) {
    inside = 0;
    read(field, "", around, 0);
  }

  private void read(Field field, String prefix, List<Node> around, int depth) {
    String path = prefix + Words.snake(field.key);
    Entry byKey = exception(path);
    Entry own = byKey.equals(Entry.EMPTY) ? exception(prefix + field.attribute) : byKey;
    own.text("name").ifPresent(name -> field.attribute = name);
    own.text("read_as")
        .ifPresent(keys -> field.readAs = Optional.of(keys.equals("none") ? "" : keys));
    own.flag("required")
        .filter(any -> !field.isResult())
        .ifPresent(required -> field.use = required ? Field.Use.REQUIRED : Field.Use.OPTIONAL);
    field.type =
        own.text("type")
            .<FieldType>map(
                name ->
                    name.equals("json")
                        ? new FieldType.Free()
                        : new FieldType.Scalar(
                            JsonSchema.Kind.valueOf(name.toUpperCase(Locale.ROOT))))
            .orElseGet(() -> type(field, field.schema, path, around, depth));
    if (depth == 0 && inside > MOST_INSIDE) {
      field.type = free(field, path, "it has more than " + MOST_INSIDE + " fields inside");
    }
    if (own.flag("set").isPresent()) {
      if (!(field.type instanceof FieldType.Many many)) {
        throw own.mistake("set", path + " is not a list, so it cannot be a set");
      }
      field.type = new FieldType.Many(many.element(), own.flag("set").get());
    }
    field.ignoresCase = own.flag("ignore_case").orElse(false);
    if (field.ignoresCase && !field.type.leaf().is(JsonSchema.Kind.STRING)) {
      throw own.mistake("ignore_case", path + " is not text, so it has no case");
    }
    boolean marked =
        field.schema.is("writeOnly") || field.schema.text("format").equals(Optional.of("password"));
    boolean guessed = !marked && !field.inPath && (field.secret || looksSecret(field));
    field.secret = own.flag("secret").orElse(!field.inPath && (marked || guessed));
    if (guessed && own.flag("secret").isEmpty()) {
      notes.accept(path + " is taken to be secret");
    }
    field.resetTo =
        own.get("reset_to")
            .map(value -> Json.print(value.toJson()))
            .or(() -> clearing.resetTo(field));
    if (field.use == Field.Use.OPTIONAL && field.resetTo.isEmpty() && !clearing.resets(field)) {
      field.use = Field.Use.KEPT;
    }
    field.stable = own.flag("stable").filter(any -> field.isResult()).orElse(field.stable);
  }

  private boolean looksSecret(Field field) {
    FieldType leaf = field.type.leaf();
    if (leaf.equals(new FieldType.Free())) {
      return Words.isSecret(field.key) || hasSecret(field.schema);
    }
    return leaf.is(JsonSchema.Kind.STRING)
        && field.schema.allowed().isEmpty()
        && !field.schema.text("format").orElse("").matches("date.*|duration")
        && Words.isSecret(field.key);
  }

  /**
   * Looks for a secret in what is kept as JSON, where it cannot be marked by itself. A schema that
   * had none is not searched again.
   */
  private boolean hasSecret(JsonSchema schema) {
    boolean found = hasSecret(schema, searched);
    if (found) {
      searched.clear();
    }
    return found;
  }

  private static boolean hasSecret(JsonSchema schema, Set<Node> seen) {
    if (schema.is("writeOnly") || schema.text("format").equals(Optional.of("password"))) {
      return true;
    }
    if (!seen.addAll(schema.parts())) {
      return false;
    }
    return hasSecret(schema.element(), seen)
        || schema.fields().properties().entrySet().stream()
            .anyMatch(
                property ->
                    (property.getValue().kind() == JsonSchema.Kind.STRING
                            && Words.isSecret(property.getKey()))
                        || hasSecret(property.getValue(), seen));
  }

  private FieldType type(
      Field field, JsonSchema schema, String path, List<Node> around, int depth) {
    if (schema.isScalar()) {
      return new FieldType.Scalar(schema.kind());
    }
    if (depth > DEEPEST || inside > MOST_INSIDE) {
      return free(field, path, "it nests too deeply");
    }
    return switch (schema.kind()) {
      case ARRAY, MAP -> collection(field, schema, path, around, depth);
      case OBJECT -> nested(field, schema, path, around, depth, Optional.empty());
      case CHOICE ->
          field.isResult() ? new FieldType.Free() : choice(field, schema, path, around, depth);
      default -> free(field, path, "it has no fixed shape");
    };
  }

  private FieldType collection(
      Field field, JsonSchema schema, String path, List<Node> around, int depth) {
    JsonSchema items = schema.element();
    FieldType element =
        type(
            field,
            items,
            path,
            around,
            items.kind() == JsonSchema.Kind.ARRAY || items.kind() == JsonSchema.Kind.MAP
                ? depth + 1
                : depth);
    if (element.equals(new FieldType.Free())) {
      return element;
    }
    if (!element.equals(element.leaf()) && !(element.leaf() instanceof FieldType.Scalar)) {
      return free(field, path, "it has objects in a collection inside a collection");
    }
    return schema.kind() == JsonSchema.Kind.MAP
        ? new FieldType.Keyed(element)
        : new FieldType.Many(
            element,
            element instanceof FieldType.Scalar
                && (schema.is("uniqueItems") || !items.allowed().isEmpty()));
  }

  private FieldType nested(
      Field owner,
      JsonSchema schema,
      String path,
      List<Node> around,
      int depth,
      Optional<String> tag) {
    Map<String, JsonSchema> properties = schema.properties();
    if (around.containsAll(schema.definitions())) {
      return free(owner, path, "it contains itself");
    }
    if (properties.size() > MOST_MEMBERS) {
      return free(owner, path, "it has more than " + MOST_MEMBERS + " fields");
    }
    List<Node> within = Stream.concat(around.stream(), schema.definitions().stream()).toList();
    Set<String> required = schema.required();
    Set<String> taken = new HashSet<>();
    List<Field> fields = new ArrayList<>();
    properties.forEach(
        (key, inner) -> {
          if (!key.isEmpty()
              && !tag.equals(Optional.of(key))
              && !exception(path + "." + Words.snake(key)).flag("ignore").orElse(false)) {
            Field field =
                new Field(
                    key,
                    inner,
                    owner.isResult()
                        ? Field.Use.RESULT
                        : inner.is("readOnly")
                            ? Field.Use.KEPT
                            : required.contains(key)
                                ? Field.Use.REQUIRED
                                : owner.use == Field.Use.KEPT || owner.replaces
                                    ? Field.Use.KEPT
                                    : Field.Use.OPTIONAL);
            field.replaces = owner.replaces;
            inside++;
            read(field, path + ".", within, depth + 1);
            // The whole of the outermost field replaces, so none inside needs to say so.
            field.replaces = false;
            field.attribute = Words.unused(field.attribute, taken);
            fields.add(field);
          }
        });
    return new FieldType.Nested(fields);
  }

  /** A sealed interface needs a way to tell which variant an answer has. */
  private FieldType choice(
      Field field, JsonSchema schema, String path, List<Node> around, int depth) {
    List<JsonSchema> variants = schema.variants();
    Optional<String> discriminator =
        variants.stream()
            .flatMap(variant -> variant.discriminator().stream())
            .findFirst()
            .or(
                () ->
                    variants.get(0).properties().keySet().stream()
                        .filter(
                            key ->
                                variants.stream()
                                        .map(variant -> constant(variant, key))
                                        .filter(Optional::isPresent)
                                        .distinct()
                                        .count()
                                    == variants.size())
                        .findFirst());
    Map<String, FieldType.Nested> types = new LinkedHashMap<>();
    for (JsonSchema variant : variants) {
      Optional<String> name =
          discriminator.isPresent()
              ? variant.tag().or(() -> constant(variant, discriminator.get())).or(variant::name)
              : variant.required().stream()
                  .sorted()
                  .filter(
                      key ->
                          variant.properties().containsKey(key)
                              && variants.stream()
                                      .filter(other -> other.properties().containsKey(key))
                                      .count()
                                  == 1)
                  .findFirst()
                  .map(key -> variant.name().orElse(key));
      if (name.isEmpty()
          || types.containsKey(name.get())
          || !(nested(
                  field,
                  variant,
                  path + "." + Words.snake(name.get()),
                  around,
                  depth,
                  discriminator)
              instanceof FieldType.Nested type)) {
        return free(field, path, "its variants cannot be told apart");
      }
      types.put(name.get(), type);
    }
    return new FieldType.Choice(discriminator, types);
  }

  private static Optional<String> constant(JsonSchema variant, String key) {
    return Optional.ofNullable(variant.properties().get(key))
        .filter(schema -> schema.kind() == JsonSchema.Kind.STRING)
        .map(JsonSchema::allowed)
        .filter(values -> values.size() == 1)
        .map(values -> values.get(0));
  }

  private FieldType free(Field field, String path, String why) {
    if (!field.isResult() && (inside <= MOST_INSIDE || !path.contains("."))) {
      notes.accept(path + " is JSON text, since " + why);
    }
    return new FieldType.Free();
  }
}
