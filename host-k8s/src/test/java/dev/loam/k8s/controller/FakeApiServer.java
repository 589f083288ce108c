package dev.loam.k8s.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.value.Json;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The part of the Kubernetes API that a controller uses, in memory: versions, conflicts,
 * generations, finalizers, and a log of events for watches. It has no schemas and no defaults.
 */
final class FakeApiServer {
  record Answer(int code, Value body) {}

  record Event(String plural, String type, Value object) {}

  private static final Pattern PATH =
      Pattern.compile(
          "/(?:api/v1|apis/[^/]+/[^/]+)(?:/namespaces/([^/]+))?/([^/]+)(?:/([^/]+))?(/status)?");
  private static final Value NOTHING = Value.nullOf(Type.DYNAMIC);

  /** An event's place in this, from one, is the version of its object. */
  final List<Event> log = new ArrayList<>();

  /** Turning this off takes away what keeps two leaders apart. */
  boolean checksVersions = true;

  private final Map<String, Value> objects = new TreeMap<>();

  static Value json(String text) {
    return Json.parse(text.replace('\'', '"'));
  }

  synchronized List<Value> all(String plural) {
    return objects.entrySet().stream()
        .filter(each -> each.getKey().startsWith(plural + "/"))
        .map(Map.Entry::getValue)
        .toList();
  }

  static String plural(URI uri) {
    return parse(uri).group(2);
  }

  static Optional<String> parameter(URI uri, String name) {
    return Stream.of(Objects.toString(uri.getQuery(), "").split("&"))
        .filter(each -> each.startsWith(name + "="))
        .map(each -> each.substring(name.length() + 1))
        .findFirst();
  }

  static boolean isList(String method, URI uri) {
    return method.equals("GET") && parse(uri).group(3) == null;
  }

  private static Matcher parse(URI uri) {
    Matcher path = PATH.matcher(uri.getPath());
    assertThat(path.matches()).as(uri.toString()).isTrue();
    return path;
  }

  synchronized Answer answer(String method, URI uri, Value body) {
    Matcher path = parse(uri);
    String plural = path.group(2);
    if (plural.matches("events|customresourcedefinitions")
        || parameter(uri, "dryRun").isPresent()) {
      return new Answer(200, json("{'metadata': {'name': 'any'}}"));
    }
    if (isList(method, uri)) {
      List<Value> items =
          all(plural).stream()
              .filter(each -> hasLabel(each, parameter(uri, "labelSelector")))
              .toList();
      return new Answer(
          200,
          json("{'metadata': {'resourceVersion': '" + log.size() + "'}}")
              .with("items", Value.tuple(items)));
    }
    String name =
        method.equals("POST") ? body.get("metadata").get("name").asString() : path.group(3);
    String key = plural + "/" + path.group(1) + "/" + name;
    Value stored = objects.getOrDefault(key, NOTHING);
    if (method.equals("POST")) {
      return stored.isPresent()
          ? refusal(409)
          : store(
              key,
              "ADDED",
              merge(
                  body,
                  json(
                      "{'metadata': {'uid': 'u%d', 'generation': 1, 'namespace': '%s'}}"
                          .formatted(log.size(), path.group(1)))));
    }
    if (stored.isNull() || method.equals("GET")) {
      return stored.isNull() ? refusal(404) : new Answer(200, stored);
    }
    return path.group(4) == null
        ? change(method, key, stored, body)
        : setStatus(key, stored, body.elements());
  }

  private Answer setStatus(String key, Value stored, List<Value> patch) {
    return patch.get(0).get("value").equals(stored.get("metadata").get("uid"))
        ? store(key, "MODIFIED", stored.with("status", patch.get(1).get("value")))
        : refusal(422);
  }

  private Answer change(String method, String key, Value stored, Value body) {
    Value expected = body.get(method.equals("DELETE") ? "preconditions" : "metadata");
    if (checksVersions
        && Stream.of("uid", "resourceVersion")
            .anyMatch(
                field ->
                    expected.get(field).isPresent()
                        && !expected.get(field).equals(stored.get("metadata").get(field)))) {
      return refusal(409);
    }
    Value next =
        switch (method) {
          case "PUT" -> body;
          case "PATCH" -> merge(stored, body);
          default ->
              merge(stored, json("{'metadata': {'deletionTimestamp': '2030-01-01T00:00:00Z'}}"));
        };
    Value deleted = next.get("metadata").get("deletionTimestamp");
    if (!next.get("spec").equals(stored.get("spec"))
        || !deleted.equals(stored.get("metadata").get("deletionTimestamp"))) {
      int generation = stored.get("metadata").get("generation").asNumber().intValue() + 1;
      next = merge(next, json("{'metadata': {'generation': " + generation + "}}"));
    }
    next =
        next.with(
            "metadata",
            merge(
                Value.object(
                    Map.of(
                        "uid",
                        stored.get("metadata").get("uid"),
                        "generation",
                        stored.get("metadata").get("generation"))),
                next.get("metadata")));
    boolean goes =
        deleted.isPresent()
            && JsonValues.elements(next.get("metadata").get("finalizers")).isEmpty();
    return store(key, goes ? "DELETED" : "MODIFIED", next);
  }

  private Answer store(String key, String type, Value object) {
    Value versioned =
        merge(object, json("{'metadata': {'resourceVersion': '" + (log.size() + 1) + "'}}"));
    objects.compute(key, (same, before) -> type.equals("DELETED") ? null : versioned);
    log.add(new Event(key.substring(0, key.indexOf('/')), type, versioned));
    return new Answer(200, versioned);
  }

  private static boolean hasLabel(Value object, Optional<String> selector) {
    return selector
        .map(text -> text.split("=", 2))
        .map(
            parts -> {
              Value label = object.get("metadata").get("labels").get(parts[0]);
              return parts.length == 1 ? label.isPresent() : label.equals(Value.of(parts[1]));
            })
        .orElse(true);
  }

  private static Value merge(Value target, Value patch) {
    if (!patch.hasEntries()) {
      return patch;
    }
    Map<String, Value> merged = new HashMap<>(target.hasEntries() ? target.entries() : Map.of());
    patch
        .entries()
        .forEach(
            (name, value) ->
                merged.compute(
                    name,
                    (same, old) ->
                        value.isNull() ? null : merge(old == null ? NOTHING : old, value)));
    return Value.object(merged);
  }

  static Answer refusal(int code) {
    return new Answer(
        code,
        json(
            "{'apiVersion': 'v1', 'kind': 'Status', 'status': 'Failure', 'message': 'refused',"
                + " 'code': "
                + code
                + "}"));
  }
}
