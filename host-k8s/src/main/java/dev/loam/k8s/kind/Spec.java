package dev.loam.k8s.kind;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Names;
import dev.loam.engine.value.PathText;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * The arguments that an object's spec gives.
 *
 * @param createOnly the places that come from {@code initProvider}
 */
public record Spec(Value config, List<List<String>> createOnly) {
  /**
   * Resolves a spec.
   *
   * @param references the value of each reference, by the path that it goes to
   * @param secrets reads the value of a secret argument, given its reference
   */
  public static Spec of(
      Schema schema,
      Value spec,
      Map<String, Value> references,
      BiFunction<Attribute, Value, Value> secrets) {
    Numbers.refuseRounded(spec, "spec", "Give it as text under spec.exactNumbers instead.");
    Value fields = Numbers.putBack(spec.get("forProvider"), spec.get("exactNumbers"));
    for (Map.Entry<String, Value> reference : references.entrySet()) {
      fields = FieldPaths.set(fields, reference.getKey(), reference.getValue());
    }
    List<List<String>> createOnly = new ArrayList<>();
    Value merged =
        merge(
            Fields.toAttributes(schema, fields, secrets),
            Fields.toAttributes(schema, spec.get("initProvider"), secrets),
            List.of(),
            createOnly);
    Value config = Configs.conform(schema, merged);
    createOnly.forEach(place -> refuseSets(config, place));
    return new Spec(config, createOnly);
  }

  /** Returns whether a spec's {@code managementPolicies} include an action. */
  public static boolean allows(Value spec, String action) {
    Value policies = spec.get("managementPolicies");
    return policies.isNull()
        || JsonValues.elements(policies).stream()
            .anyMatch(List.of(Value.of("*"), Value.of(action))::contains);
  }

  /** Fills in what {@code enforced} leaves out from {@code initial}, and notes where. */
  private static Value merge(
      Value enforced, Value initial, List<String> path, List<List<String>> createOnly) {
    if (initial.hasEntries() && (enforced.hasEntries() || enforced.isNull())) {
      Map<String, Value> entries = new HashMap<>(enforced.isNull() ? Map.of() : enforced.entries());
      initial
          .entries()
          .forEach(
              (name, value) ->
                  entries.put(
                      name,
                      merge(
                          enforced.get(name),
                          value,
                          Stream.concat(path.stream(), Stream.of(name)).toList(),
                          createOnly)));
      return Value.object(entries);
    }
    if (isObjects(initial) && isObjects(enforced)) {
      List<Value> elements = new ArrayList<>(enforced.elements());
      for (int i = 0; i < initial.elements().size(); i++) {
        if (i == elements.size()) {
          elements.add(Value.nullOf(Type.DYNAMIC));
        }
        elements.set(
            i,
            merge(
                elements.get(i),
                initial.elements().get(i),
                Stream.concat(path.stream(), Stream.of(String.valueOf(i))).toList(),
                createOnly));
      }
      return Value.tuple(elements);
    }
    if (enforced.isNull() && !initial.isNull()) {
      createOnly.add(path);
      return initial;
    }
    return enforced;
  }

  private static boolean isObjects(Value list) {
    return list.hasElements()
        && !list.elements().isEmpty()
        && list.elements().stream().allMatch(Value::hasEntries);
  }

  /** The elements of a set have no order by which to find one again. */
  private static void refuseSets(Value config, List<String> place) {
    Value value = config;
    for (String step : place) {
      if (value.hasElements() && value.kind() == Type.Kind.SET && value.elements().size() > 1) {
        throw Failure.of(
            "Invalid initProvider",
            Names.camelCase(place.get(0))
                + " is or has a set of several elements, which must be wholly in forProvider or"
                + " wholly in initProvider.");
      }
      value = PathText.follow(value, step).orElse(Value.nullOf(Type.DYNAMIC));
    }
  }
}
