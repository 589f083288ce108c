package dev.loam.openapi.resource;

import static java.util.Objects.requireNonNull;

import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.openapi.config.Entry;
import dev.loam.openapi.document.Endpoint;
import dev.loam.openapi.document.JsonSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Finds the field that fills each parameter of one resource's paths, and adds those that are
 * missing.
 */
final class PathBinder {
  private static final String ID = "(uu|gu|u|s|g)?id";

  private final Family family;
  private final Entry parameters;
  private final List<Field> fields;
  private final Consumer<String> notes;
  private final String noun;
  private final Set<String> used = new HashSet<>();

  /** The fields of parameters that only other endpoints have. */
  private final Map<String, Field> extra = new HashMap<>();

  /** The field of each parameter of the object's own path. */
  final Map<String, Field> naming = new LinkedHashMap<>();

  PathBinder(Family family, Entry entry, List<Field> fields, Consumer<String> notes) {
    this.family = family;
    this.fields = fields;
    this.notes = notes;
    parameters = entry.map("parameters").orElse(Entry.EMPTY);
    noun = Words.squash(Words.singular(Family.collectionName(family.path())));
    Endpoint any =
        family
            .endpoints()
            .filter(each -> Endpoint.shape(each.path()).equals(Endpoint.shape(family.path())))
            .findFirst()
            .or(() -> family.endpoints().findFirst())
            .orElseThrow();
    List<String> variables = Endpoint.variables(family.path());
    Optional<Field> own = Optional.empty();
    if (!Family.isSingle(family.path())) {
      String last = variables.get(variables.size() - 1);
      own = Optional.of(own(last, parameter(any, last)));
    }
    for (String variable : variables.subList(0, variables.size() - (own.isPresent() ? 1 : 0))) {
      naming.put(
          variable,
          said(variable)
              .map(field -> bind(field, false))
              .orElseGet(() -> parent(family.path(), variable, parameter(any, variable))));
    }
    own.ifPresent(field -> naming.put(variables.get(variables.size() - 1), field));
  }

  /** Returns the field that names an object in its collection. */
  Optional<Field> own() {
    return naming.values().stream()
        .reduce((outer, inner) -> inner)
        .filter(any -> !Family.isSingle(family.path()));
  }

  private static Endpoint.Parameter parameter(Endpoint endpoint, String variable) {
    return endpoint.parameters("path").stream()
        .filter(each -> each.name().equals(variable))
        .findFirst()
        .orElse(new Endpoint.Parameter(variable, "path", true, "", JsonSchema.NONE));
  }

  private Optional<Field> said(String variable) {
    used.add(variable);
    return parameters
        .text(variable)
        .map(
            name ->
                Optional.ofNullable(naming.get(name))
                    .or(() -> fields.stream().filter(field -> field.isCalled(name)).findFirst())
                    .orElseThrow(
                        () ->
                            parameters.mistake(
                                variable,
                                "this resource has no field or parameter "
                                    + name
                                    + "."
                                    + Suggestion.among(
                                        fields.stream().map(field -> field.key).toList(), name))));
  }

  void checkAllUsed() {
    for (String variable : parameters.keys()) {
      if (!used.contains(variable)) {
        throw parameters.mistake(
            variable,
            "no path of this resource has the parameter "
                + variable
                + "."
                + Suggestion.among(used, variable));
      }
    }
  }

  private Field own(String variable, Endpoint.Parameter parameter) {
    boolean userNames =
        family.create().filter(create -> !Family.isSingle(create.path())).isPresent();
    Optional<Field> said = said(variable);
    Optional<Field> match = said.or(() -> likeliest(variable, parameter));
    if (userNames) {
      Optional<Field> sent =
          match.filter(
              field ->
                  said.isPresent()
                      || field.isCalled(variable)
                      || (!field.isResult()
                          && Words.squash(variable).endsWith(Words.squash(field.key))));
      Field field = sent.orElseGet(() -> add(variable, parameter));
      if (said.isEmpty() && !field.isCalled(variable)) {
        field.attribute = Words.snake(variable);
      }
      if (sent.isEmpty()) {
        field.readAs = match.map(other -> other.key);
      }
      return bind(field, false);
    }
    Field field =
        match.orElseGet(
            () -> add(Words.squash(variable).matches(".*" + ID) ? "id" : variable, parameter));
    if (said.isEmpty() && !field.isCalled(variable)) {
      notes.accept("{" + variable + "} in its path is the field " + field.key);
    }
    if (match.isEmpty()) {
      notes.accept(
          "the document does not say where a new object's "
              + field.key
              + " is. It is looked for under that key, and in Location");
    }
    return bind(
        field,
        !field.inCreate
            || (field.use != Field.Use.REQUIRED
                && said.isEmpty()
                && Words.squash(field.key).matches("(" + noun + ")?" + ID)));
  }

  /** Returns the field whose name best fits a parameter, preferring one that users give. */
  private Optional<Field> likeliest(String variable, Endpoint.Parameter parameter) {
    String name = Words.squash(variable);
    String last = Words.snake(variable).replaceFirst(".*_", "");
    boolean numeric = parameter.schema().kind() == JsonSchema.Kind.INTEGER;
    List<String> wanted = new ArrayList<>(List.of(name, name.replaceFirst("^" + noun, ""), last));
    if (name.matches(".*" + ID) && !last.matches("name|slug|key")) {
      wanted.addAll(List.of("id", noun + "id", "uuid", "uid"));
    } else {
      wanted.addAll(
          numeric
              ? List.of("number", "index", "id")
              : List.of(
                  "slug",
                  "name",
                  noun + "name",
                  "username",
                  "login",
                  "key",
                  "code",
                  "alias",
                  "id"));
    }
    List<Field> candidates =
        wanted.stream()
            .flatMap(
                each ->
                    fields.stream()
                        .filter(
                            field ->
                                Words.squash(field.key).equals(each)
                                    && field.schema.isScalar()
                                    && field.schema.kind() != JsonSchema.Kind.BOOLEAN))
            .toList();
    return candidates.stream()
        .filter(field -> field.isCalled(variable))
        .findFirst()
        .or(
            () ->
                candidates.stream()
                    .filter(
                        field ->
                            field.inCreate
                                && !Words.squash(field.key).matches(ID)
                                && !name.matches(".*" + ID))
                    .findFirst())
        .or(() -> candidates.stream().findFirst());
  }

  /**
   * A parent's {@code id} or {@code name} is not the object's own, so it is named after the parent.
   */
  private Field parent(String path, String variable, Endpoint.Parameter parameter) {
    Optional<Field> same = fields.stream().filter(field -> field.isCalled(variable)).findFirst();
    if (same.isPresent()
        && (same.get().inPath || Words.squash(variable).matches(ID + "|name|key|slug"))) {
      return bind(
          add(
              Words.singular(Family.collectionName(before(path, variable)))
                  + "_"
                  + Words.snake(variable),
              parameter),
          false);
    }
    if (same.isPresent() && !same.get().schema.isScalar()) {
      same.get().attribute += "_details";
      Field field = add(variable, parameter);
      field.readAs = Optional.of("");
      return bind(field, false);
    }
    return bind(same.orElseGet(() -> add(variable, parameter)), false);
  }

  private Field add(String name, Endpoint.Parameter parameter) {
    Field field =
        new Field(Words.member(Words.snake(name)), parameter.schema(), Field.Use.REQUIRED);
    field.attribute = Words.snake(name);
    field.description = parameter.description();
    field.comesBack = false;
    fields.add(field);
    return field;
  }

  private static Field bind(Field field, boolean serverChooses) {
    field.inPath = true;
    field.use = serverChooses ? Field.Use.RESULT : Field.Use.REQUIRED;
    field.stable = serverChooses;
    field.replaces = !serverChooses;
    return field;
  }

  private static String before(String path, String variable) {
    return path.substring(0, path.indexOf("{" + variable + "}"));
  }

  /** Returns the field of each parameter that an endpoint needs, in its path or its query. */
  Map<String, Field> bind(Endpoint endpoint) {
    Map<String, Field> bound = new LinkedHashMap<>();
    List<String> variables = Endpoint.variables(endpoint.path());
    boolean ofObject = !Family.isSingle(endpoint.path()) || Family.isSingle(family.path());
    List<String> others =
        naming.keySet().stream()
            .filter(
                name -> ofObject || !own().equals(Optional.of(requireNonNull(naming.get(name)))))
            .toList();
    for (String variable : variables) {
      String prefix = Endpoint.shape(before(endpoint.path(), variable) + "x");
      others.stream()
          .filter(name -> Endpoint.shape(before(family.path(), name) + "x").equals(prefix))
          .findFirst()
          .or(
              () ->
                  others.stream()
                      .filter(name -> Words.squash(name).equals(Words.squash(variable)))
                      .findFirst())
          .map(naming::get)
          .or(() -> said(variable))
          .ifPresent(field -> bound.put(variable, field));
    }
    List<Field> unused =
        others.stream()
            .map(name -> requireNonNull(naming.get(name)))
            .filter(field -> !bound.containsValue(field))
            .toList();
    List<String> missing =
        variables.stream().filter(variable -> !bound.containsKey(variable)).toList();
    for (String variable : missing) {
      boolean pairs = missing.size() == 1 && unused.size() == 1;
      if (pairs) {
        notes.accept("{" + variable + "} in " + endpoint + " is " + unused.get(0).attribute);
      }
      bound.put(
          variable,
          pairs
              ? unused.get(0)
              : extra.computeIfAbsent(
                  variable,
                  any -> parent(endpoint.path(), variable, parameter(endpoint, variable))));
    }
    return bound;
  }

  /** Returns the argument for a query parameter that an endpoint requires. */
  Field bindQuery(Endpoint.Parameter parameter) {
    return said(parameter.name())
        .or(() -> own().filter(field -> Words.squash(parameter.name()).matches(noun + "(id|name)")))
        .or(
            () ->
                fields.stream()
                    .filter(field -> field.isCalled(parameter.name()) && field.schema.isScalar())
                    .findFirst())
        .map(field -> bind(field, false))
        .orElseGet(() -> bind(add(parameter.name(), parameter), false));
  }
}
