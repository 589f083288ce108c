package dev.loam.openapi.resource;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.openapi.config.Entry;
import dev.loam.openapi.document.Endpoint;
import dev.loam.openapi.document.JsonSchema;
import dev.loam.openapi.document.Node;
import dev.loam.openapi.document.OpenApiDocument;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Works out one resource from its endpoints and the author's entry. */
public final class ResourceReader {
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
  private final String name;
  private final Entry entry;
  private final Family family;
  private final Set<String> notes = new LinkedHashSet<>();
  private final Bodies bodies;
  private final Clearing clearing;
  private final TypeReader types;
  private final List<Field> fields = new ArrayList<>();

  ResourceReader(String name, Entry entry, Family family) {
    this.name = name;
    this.entry = entry;
    this.family = family;
    bodies = new Bodies(family, entry, notes::add);
    clearing = Clearing.of(entry, family.update());
    types = new TypeReader(entry.map("fields").orElse(Entry.EMPTY), clearing, notes::add);
  }

  /**
   * Reads a resource that an author has listed.
   *
   * @throws Failure with the place of a mistake, or of an entry that the document no longer fits
   */
  public static ResourceModel read(OpenApiDocument document, String name, Entry entry) {
    String path = entry.text("path").orElseThrow();
    if (document.at(path).isEmpty()) {
      throw document
          .unreadable()
          .getOrDefault(
              path,
              entry.mistake(
                  "path",
                  "the document has no path "
                      + path
                      + "."
                      + Suggestion.among(document.paths(), path)));
    }
    try {
      return new ResourceReader(name, entry, Family.of(document, path, entry)).read();
    } catch (Family.Incomplete e) {
      throw entry.mistake(
          "path",
          path
              + " cannot be a resource: "
              + e.getMessage()
              + ". Name its endpoints with create, read, update, delete or list");
    }
  }

  ResourceModel read() {
    collectFields();
    PathBinder binder = new PathBinder(family, entry, fields, notes::add);
    Map<String, Call> calls = new LinkedHashMap<>();
    family.create().ifPresent(endpoint -> calls.put("create", call(endpoint, binder)));
    family.read().ifPresent(endpoint -> calls.put("read", call(endpoint, binder)));
    family.update().ifPresent(endpoint -> calls.put("update", call(endpoint, binder)));
    family.delete().ifPresent(endpoint -> calls.put("delete", call(endpoint, binder)));
    Optional<Endpoint> list =
        family
            .list()
            .filter(
                endpoint ->
                    family.read().isEmpty()
                        || endpoint.parameters("query").stream()
                            .noneMatch(each -> needsValue(each) && constant(each).isEmpty()));
    list.ifPresent(endpoint -> calls.put("list", call(endpoint, binder)));
    binder.checkAllUsed();
    checkRequests(calls);
    Optional<Field> unique = unique(list, binder);
    unique.ifPresent(
        field ->
            list.orElseThrow().parameters("query").stream()
                .filter(each -> each.name().equals(field.key))
                .forEach(
                    filter -> requireNonNull(calls.get("list")).query().put(filter.name(), field)));
    finishFields();
    if (calls.containsKey("update")
        && fields.stream()
            .noneMatch(field -> field.inUpdate && !field.isResult() && !field.replaces)
        && family.create().isPresent()) {
      calls.remove("update");
    }
    Map<String, String> wrappers = new TreeMap<>();
    bodies.createEnvelope.ifPresent(key -> wrappers.put("CREATE", key));
    bodies.updateEnvelope.ifPresent(key -> wrappers.put("UPDATE", key));
    Optional<Listing> paging = list.map(endpoint -> Listing.of(endpoint, entry, notes::add));
    Map<String, String> constants =
        Optional.ofNullable(calls.get("read")).map(Call::constants).orElse(Map.of());
    return new ResourceModel(
        name,
        entry,
        bodies
            .read
            .text("description")
            .orElseGet(() -> family.create().or(family::update).orElseThrow().description()),
        fields,
        new Call("GET", family.path(), binder.naming, Map.of(), constants),
        calls,
        paging,
        unique,
        send(),
        clearing,
        wrappers,
        settings(binder, calls),
        List.copyOf(notes));
  }

  private void collectFields() {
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

  private static boolean needsValue(Endpoint.Parameter parameter) {
    return parameter.required() && parameter.schema().kind() != JsonSchema.Kind.OBJECT;
  }

  private static Optional<String> constant(Endpoint.Parameter parameter) {
    return Optional.of(parameter.schema().allowed())
        .filter(values -> values.size() == 1)
        .map(values -> values.get(0))
        .or(() -> parameter.schema().text("default"));
  }

  private Call call(Endpoint endpoint, PathBinder binder) {
    Call call =
        new Call(
            endpoint.method(),
            endpoint.path(),
            binder.bind(endpoint),
            new LinkedHashMap<>(),
            new LinkedHashMap<>());
    endpoint.parameters("query").stream()
        .filter(ResourceReader::needsValue)
        .forEach(
            parameter ->
                constant(parameter)
                    .ifPresentOrElse(
                        value -> call.constants().put(parameter.name(), value),
                        () -> call.query().put(parameter.name(), binder.bindQuery(parameter))));
    endpoint.parameters("header").stream()
        .filter(Endpoint.Parameter::required)
        .forEach(
            header ->
                notes.add(
                    "it needs the header "
                        + header.name()
                        + ", which users must set in the provider's headers"));
    return call;
  }

  private void checkRequests(Map<String, Call> calls) {
    family
        .create()
        .filter(
            create ->
                Family.isSingle(create.path())
                    && !family.path().startsWith(create.path())
                    && entry.get("create").isEmpty()
                    && !Endpoint.shape(family.path()).startsWith(Endpoint.shape(create.path())))
        .ifPresent(create -> notes.add("it is created by " + create));
    if (!calls.containsKey("read")) {
      notes.add("it is read from its list");
    }
    if (family.endpoints().anyMatch(Endpoint::startsAJob) && entry.get("job").isEmpty()) {
      notes.add("it may answer 202. Unless that has a Location or an Operation-Location, set job");
    }
    if (family.create().flatMap(Endpoint::body).isPresent()
        && bodies.create.properties().isEmpty()) {
      throw new Family.Incomplete("the document does not say which fields it has");
    }
  }

  private Optional<Field> unique(Optional<Endpoint> list, PathBinder binder) {
    Optional<String> said = entry.text("unique");
    if (said.isPresent() && !said.get().equals("none")) {
      Field field =
          fields.stream()
              .filter(
                  each ->
                      each.isCalled(said.get())
                          && each.inCreate
                          && !each.isResult()
                          && each.schema.isScalar())
              .findFirst()
              .orElseThrow(
                  () -> entry.mistake("unique", "the create has no plain field " + said.get()));
      if (list.isEmpty()) {
        throw entry.mistake(
            "unique", "nothing lists this resource, so it cannot be found by a name");
      }
      field.use = Field.Use.REQUIRED;
      return Optional.of(field);
    }
    String noun = Words.squash(Words.singular(Family.collectionName(family.path())));
    Set<String> listed =
        list.flatMap(Listing::item)
            .map(item -> item.fields().properties().keySet())
            .orElse(Set.of());
    Optional<Field> guess =
        Stream.of("slug", "username", "login", "name", noun + "name", "code")
            .flatMap(
                each ->
                    fields.stream()
                        .filter(
                            field ->
                                field.isCalled(each)
                                    && field.use == Field.Use.REQUIRED
                                    && field.inCreate
                                    && field.schema.kind() == JsonSchema.Kind.STRING
                                    && listed.contains(field.key)))
            .filter(any -> said.isEmpty() && binder.own().filter(Field::isResult).isPresent())
            .findFirst();
    // It stays a suggestion. If it were wrong, another's object could be taken for a new one.
    guess.ifPresent(
        field ->
            notes.add(
                "if the server refuses a second with the same "
                    + field.attribute
                    + ", add unique: "
                    + field.key));
    return Optional.empty();
  }

  private void finishFields() {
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

  private Optional<String> send() {
    return entry
        .text("send")
        .map(word -> word.toUpperCase(Locale.ROOT))
        .or(
            () ->
                family
                    .update()
                    .filter(update -> update.method().equals("PATCH"))
                    .flatMap(
                        update ->
                            Family.isJsonPatch(update)
                                ? Optional.of("JSON_PATCH")
                                : Optional.of("ALL")
                                    .filter(any -> !bodies.update.required().isEmpty())));
  }

  private Map<String, String> settings(PathBinder binder, Map<String, Call> calls) {
    Map<String, String> settings = new LinkedHashMap<>();
    bodies.envelope.ifPresent(keys -> settings.put("envelope", keys));
    entry
        .text("id_at")
        .or(
            () ->
                bodies.createdAt.flatMap(
                    at -> binder.own().filter(Field::isResult).map(field -> at + "." + field.key)))
        .ifPresent(keys -> settings.put("idAt", keys));
    family
        .update()
        .filter(update -> update.method().equals("PATCH") && calls.containsKey("update"))
        .flatMap(Endpoint::body)
        .map(body -> body.type().matches("[\\w.+-]+/[\\w.+-]+") ? body.type() : "application/json")
        .filter(type -> !type.contains("-patch+json") && !send().equals(Optional.of("JSON_PATCH")))
        .ifPresent(type -> settings.put("updateType", type));
    entry.text("update_type").ifPresent(type -> settings.put("updateType", type));
    return settings;
  }
}
