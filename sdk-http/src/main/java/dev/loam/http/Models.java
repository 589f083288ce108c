package dev.loam.http;

import dev.loam.api.None;
import dev.loam.api.State;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The arguments and results of one resource, as JSON and as the values in its paths. */
final class Models<S, R> {
  final JsonMapper json;
  final List<Member> arguments;
  final List<Member> results;
  private final Class<S> spec;
  private final Class<R> status;
  private final Map<Class<?>, List<Member>> members = new ConcurrentHashMap<>();

  Models(HttpApi api, Class<S> spec, Class<R> status) {
    json = api.forResources();
    this.spec = spec;
    this.status = status;
    arguments = members(spec);
    results = members(status);
  }

  List<Member> members(Class<?> type) {
    return members.computeIfAbsent(type, model -> Member.of(model, json.serializationConfig()));
  }

  /** Returns the argument or else the result that a path calls by its Java name or its key. */
  Optional<Member> member(String name) {
    List<Member> all = Stream.concat(arguments.stream(), results.stream()).toList();
    return all.stream()
        .filter(member -> member.name().equals(name))
        .findFirst()
        .or(() -> all.stream().filter(member -> member.key().equals(name)).findFirst());
  }

  /** Returns a model's JSON, without what is unset. */
  ObjectNode tree(Object model) {
    // Through text, so that a number is the same kind of node as in an answer.
    return model instanceof None
        ? json.createObjectNode()
        : (ObjectNode) json.readTree(json.writeValueAsString(model));
  }

  /** Returns the plain values in some models, by their members' Java names. */
  Map<String, String> values(Object... models) {
    Map<String, String> values = new HashMap<>();
    for (Object model : models) {
      ObjectNode tree = tree(model);
      for (Member member : members(model.getClass())) {
        Keys.text(tree, member.key()).ifPresent(text -> values.putIfAbsent(member.name(), text));
      }
    }
    return values;
  }

  State<S, R> state(JsonNode arguments, JsonNode results, String source) {
    return State.of(read(arguments, spec, source), status(results, source));
  }

  R status(JsonNode results, String source) {
    return read(results, status, source);
  }

  <T> T read(JsonNode tree, Class<T> type, String source) {
    return type == None.class ? type.cast(None.NONE) : ModelJson.read(json, tree, type, source);
  }
}
