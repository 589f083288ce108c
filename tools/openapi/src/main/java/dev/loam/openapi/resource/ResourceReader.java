package dev.loam.openapi.resource;

import static java.util.Objects.requireNonNull;

import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.openapi.config.Entry;
import dev.loam.openapi.document.Endpoint;
import dev.loam.openapi.document.JsonSchema;
import dev.loam.openapi.document.OpenApiDocument;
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
  private final String name;
  private final Entry entry;
  private final Family family;
  private final Set<String> notes = new LinkedHashSet<>();
  private final Bodies bodies;
  private final Clearing clearing;
  private final FieldReader reader;
  private final List<Field> fields;

  ResourceReader(String name, Entry entry, Family family) {
    this.name = name;
    this.entry = entry;
    this.family = family;
    bodies = new Bodies(family, entry, notes::add);
    clearing = Clearing.of(entry, family.update());
    reader =
        new FieldReader(
            name,
            family,
            bodies,
            new TypeReader(entry.map("fields").orElse(Entry.EMPTY), clearing, notes::add),
            notes);
    fields = reader.fields;
  }

  /**
   * Reads a resource that an author has listed.
   *
   * @throws dev.loam.engine.diagnostic.Failure with the place of a mistake, or of an entry that the
   *     document no longer fits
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
    reader.collect();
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
    reader.finish();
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
    if (said.isEmpty() && binder.own().filter(Field::isResult).isPresent()) {
      suggestUnique(list);
    }
    return Optional.empty();
  }

  /** It stays a suggestion. If it were wrong, another's object could be taken for a new one. */
  private void suggestUnique(Optional<Endpoint> list) {
    String noun = Words.squash(Words.singular(Family.collectionName(family.path())));
    Set<String> listed =
        list.flatMap(Listing::item)
            .map(item -> item.fields().properties().keySet())
            .orElse(Set.of());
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
        .findFirst()
        .ifPresent(
            field ->
                notes.add(
                    "if the server refuses a second with the same "
                        + field.attribute
                        + ", add unique: "
                        + field.key));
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
