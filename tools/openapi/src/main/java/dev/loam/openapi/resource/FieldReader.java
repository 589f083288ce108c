package dev.loam.openapi.resource;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loam.openapi.config.Entry;
import dev.loam.openapi.document.Endpoint;
import dev.loam.openapi.document.JsonSchema;
import dev.loam.openapi.document.Node;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Works out a resource's fields from the bodies of its requests and answers. */
final class FieldReader {
  private static final Set<String> RESERVED =
      Set.of(
          "connection",
          "count",
          "depends_on",
          "for_each",
          "lifecycle",
          "provider",
          "provisioner",
          "timeouts");
  private static final String SET_BY_SERVER =
      "(created|updated|modified|lastmodified|lastupdated|creation|create|update)(at|on|by|time|date|timestamp)?";

  final List<Field> fields = new ArrayList<>();
  private final String name;
  private final Family family;
  private final Bodies bodies;
  private final TypeReader types;
  private final Set<String> notes;

  FieldReader(String name, Family family, Bodies bodies, TypeReader types, Set<String> notes) {
    this.name = name;
    this.family = family;
    this.bodies = bodies;
    this.types = types;
    this.notes = notes;
  }

  /** Finds the fields, and who sets each. */
  void collect() {
    Map<String, JsonSchema> answered = bodies.read.fields().properties();
    Map<String, JsonSchema> all = new LinkedHashMap<>(bodies.create.properties());
    bodies.update.properties().forEach(all::putIfAbsent);
    // A link between two objects, such as a membership, is read as one of them.
    if (!all.isEmpty()
        || family.create().filter(create -> !Family.isSingle(create.path())).isEmpty()) {
      answered.forEach(all::putIfAbsent);
      bodies.created.forEach(all::putIfAbsent);
    }
    all.remove("");
    all.forEach(
        (key, schema) -> {
          Entry own = types.exception(Words.snake(key));
          Field field = new Field(key, schema, Field.Use.OPTIONAL);
          field.inCreate = bodies.create.properties().containsKey(key);
          field.inUpdate = bodies.update.properties().containsKey(key);
          field.comesBack = answered.isEmpty() || answered.containsKey(key);
          boolean required =
              bodies.create.required().contains(key)
                  || (family.create().isEmpty()
                      && bodies.update.required().contains(key)
                      && !field.comesBack);
          boolean sent = (field.inCreate || field.inUpdate) && !schema.is("readOnly");
          if (own.flag("result")
              .orElse(
                  !sent
                      || (!required
                          && field.comesBack
                          && Words.squash(key).matches("id|" + SET_BY_SERVER)))) {
            field.use = Field.Use.RESULT;
            field.schema = answered.getOrDefault(key, schema);
            field.stable = Words.squash(key).matches("(uu|u)?id") && field.schema.isScalar();
          } else {
            field.replaces = own.flag("replaces").orElse(!field.inUpdate);
            field.inUpdate = field.replaces ? field.inUpdate : family.update().isPresent();
            field.use =
                required
                    ? Field.Use.REQUIRED
                    : field.replaces ? Field.Use.KEPT : Field.Use.OPTIONAL;
            matchAnswer(field, answered);
          }
          if (field.description.isEmpty()) {
            field.description = answered.getOrDefault(key, schema).text("description").orElse("");
          }
          // In a resource that is itself a secret, the secret often has a plain name.
          field.secret =
              Words.isSecret(Words.singular(Family.collectionName(family.path())))
                  && Words.squash(key).matches("value|data|key|sha\\d+|plaintext|content");
          if (!own.flag("ignore").orElse(false)) {
            fields.add(field);
          }
        });
  }

  /** An answer may have an object where a request has only its id or its name. */
  private void matchAnswer(Field field, Map<String, JsonSchema> answered) {
    JsonSchema back = answered.get(field.key);
    if (back == null) {
      String owner = field.key.replaceFirst("_?(Id|id|ID)$", "");
      if (!owner.equals(field.key)
          && answered.getOrDefault(owner, JsonSchema.NONE).properties().containsKey("id")) {
        readAs(field, owner + ".id");
      }
      String noun = Words.squash(Words.singular(Family.collectionName(family.path())));
      answered.keySet().stream()
          .filter(
              key ->
                  !bodies.create.properties().containsKey(key)
                      && !bodies.update.properties().containsKey(key)
                      && requireNonNull(answered.get(key)).kind() == field.schema.kind())
          .filter(
              key ->
                  Words.squash(key).equals("is" + Words.squash(field.key))
                      || Words.squash(field.key)
                          .matches("(current|" + noun + ")?" + Words.squash(key)))
          .findFirst()
          .ifPresent(key -> readAs(field, key));
      return;
    }
    boolean lists =
        field.schema.kind() == JsonSchema.Kind.ARRAY && back.kind() == JsonSchema.Kind.ARRAY;
    JsonSchema sent = lists ? field.schema.element() : field.schema;
    JsonSchema given = lists ? back.element() : back;
    if (sent.text("format").equals(Optional.of("duration"))
        && given.kind() == JsonSchema.Kind.INTEGER
        && !lists) {
      field.schema = back;
    } else if (sent.isScalar() != given.isScalar()
        && sent.kind() != JsonSchema.Kind.ANY
        && given.kind() != JsonSchema.Kind.ANY) {
      readAs(
          field,
          (sent.kind() == JsonSchema.Kind.STRING
                  ? Stream.of("value", "login", "username", "slug", "name", "id")
                  : Stream.of("value", "id"))
              .filter(key -> sent.isScalar() && given.properties().containsKey(key))
              .findFirst()
              .map(key -> field.key + "." + key)
              .orElse(""));
    }
  }

  private void readAs(Field field, String keys) {
    field.readAs = Optional.of(keys);
    field.comesBack = !keys.isEmpty();
    if (types.exception(Words.snake(field.key)).get("read_as").isEmpty()) {
      notes.add(
          field.attribute
              + (keys.isEmpty()
                  ? " comes back in another form, so drift in it is not seen"
                  : " is read as " + keys));
    }
  }

  /** Gives each field its type and its name, once the paths have claimed theirs. */
  void finish() {
    fields.sort(Comparator.comparing(field -> !field.inPath));
    if (fields.size() > TypeReader.MOST_MEMBERS) {
      fields.sort(
          Comparator.comparing((Field field) -> !field.inPath).thenComparing(field -> field.use));
      List<Field> extra = fields.subList(TypeReader.MOST_MEMBERS, fields.size());
      notes.add(
          "it has more fields than a record can, so these are left out: "
              + extra.stream().map(field -> field.key).collect(joining(", ")));
      extra.clear();
    }
    List<Node> around =
        Stream.concat(
                bodies.read.definitions().stream(),
                family.create().flatMap(Endpoint::body).stream()
                    .flatMap(body -> body.schema().definitions().stream()))
            .toList();
    Set<String> taken = new HashSet<>();
    for (Field field : fields) {
      types.read(field, around);
      if (field.inPath && (field.secret || !(field.type instanceof FieldType.Scalar))) {
        if (field.secret) {
          throw types
              .exception(Words.snake(field.key))
              .mistake(
                  "secret",
                  field.attribute
                      + " is in a path, which errors and identities show, so it cannot be secret");
        }
        field.type = new FieldType.Scalar(JsonSchema.Kind.STRING);
      }
      field.attribute =
          Words.unused(
              RESERVED.contains(field.attribute) ? name + "_" + field.attribute : field.attribute,
              taken);
      field.comesBack = field.readAs.map(keys -> !keys.isEmpty()).orElse(field.comesBack);
    }
    types.checkAllUsed(fields.stream().map(field -> field.key).toList());
    List<String> kept =
        fields.stream()
            .filter(field -> field.use == Field.Use.KEPT && !field.replaces)
            .map(field -> field.attribute)
            .toList();
    if (!kept.isEmpty()) {
      notes.add(
          "with no reset_to, these keep their values when a user removes them: "
              + String.join(", ", kept));
    }
    List<String> unseen =
        fields.stream()
            .filter(
                field ->
                    !field.comesBack
                        && !field.isResult()
                        && !field.inPath
                        && !field.secret
                        && field.readAs.isEmpty())
            .map(field -> field.attribute)
            .toList();
    if (!unseen.isEmpty()) {
      notes.add("no answer has " + String.join(", ", unseen) + ", so drift there is not seen");
    }
  }
}
