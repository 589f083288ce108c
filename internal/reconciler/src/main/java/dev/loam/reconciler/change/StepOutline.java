package dev.loam.reconciler.change;

import dev.loam.engine.plan.WriteOnlyValues;
import dev.loam.engine.value.JsonObject;
import dev.loam.engine.value.PathText;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.Canonical;
import dev.loam.schema.json.JsonValues;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What a step that was shown has promised, in a form that can be stored. It has a digest in the
 * place of each known value, and a null in the place of each unknown one.
 */
record StepOutline(Value json) {
  private static final String ENTRIES = "entries";
  private static final String MEMBERS = "members";

  /** Outlines a step, with a function that digests a text. */
  static StepOutline of(Change shown, UnaryOperator<String> digest) {
    Function<Value, String> known = value -> digest.apply(Canonical.text(value));
    Map<String, Value> after = new HashMap<>();
    promised(shown).forEach((name, value) -> after.put(name, pattern(value, known)));
    Map<String, String> lost = new HashMap<>();
    shown
        .harmed()
        .forEach(
            path ->
                lost.put(
                    digest.apply(Canonical.text(path)),
                    known.apply(PathText.at(shown.before(), path))));
    // A replacement takes the whole object, whichever argument calls for it in the end.
    Map<String, String> replaced = new HashMap<>();
    if (shown.action() == Change.Action.REPLACE) {
      shown
          .arguments(shown.before())
          .entries()
          .forEach((name, value) -> replaced.put(name, known.apply(value)));
    }
    return new StepOutline(
        new JsonObject()
            .put("action", shown.action().verb())
            .put("object", shown.object().isEmpty() ? null : digest.apply(shown.object()))
            .put("after", Value.object(after))
            .put("lost", lost)
            .put("replaced", replaced)
            .build());
  }

  /**
   * Returns whether a step is the one that was shown, or what remains of it after its destructive
   * part.
   */
  boolean covers(Change step, UnaryOperator<String> digest) {
    Function<Value, String> known = value -> digest.apply(Canonical.text(value));
    if (!promised(step).entrySet().stream()
        .allMatch(each -> matches(json.get("after").get(each.getKey()), each.getValue(), known))) {
      return false;
    }
    Predicate<AttributePath> losesNoMore =
        path -> {
          String name = PathText.attribute(path);
          return is(
                  json.get("lost").get(digest.apply(Canonical.text(path))),
                  known.apply(PathText.at(step.before(), path)))
              || is(
                  json.get("replaced").get(name),
                  known.apply(step.arguments(step.before()).get(name)));
        };
    return !step.isDestructive()
        || (is(json.get("action"), step.action().verb())
            && (json.get("object").isNull() || is(json.get("object"), digest.apply(step.object())))
            && step.harmed().stream().allMatch(losesNoMore));
  }

  private static Map<String, Value> promised(Change step) {
    Value arguments = step.arguments(step.after());
    return step.schema().attributes().stream()
        .filter(attribute -> WriteOnlyValues.triggeredBy(step.schema(), attribute).isEmpty())
        .collect(Collectors.toMap(Attribute::name, attribute -> arguments.get(attribute.name())));
  }

  private static Value pattern(Value value, Function<Value, String> known) {
    if (value.isWhollyKnown()) {
      return Value.of(known.apply(value));
    }
    if (value.isUnknown()) {
      return Value.nullOf(Type.DYNAMIC);
    }
    Map<String, Value> parts = new HashMap<>();
    parts(value)
        .forEach((key, part) -> parts.put(known.apply(Value.of(key)), pattern(part, known)));
    return Value.object(
        Map.of(value.kind() == Type.Kind.SET ? MEMBERS : ENTRIES, Value.object(parts)));
  }

  private static Map<String, Value> parts(Value value) {
    if (value.hasEntries()) {
      return value.entries();
    }
    List<Value> elements = JsonValues.elements(value);
    return IntStream.range(0, elements.size())
        .boxed()
        .collect(Collectors.toMap(String::valueOf, elements::get));
  }

  private static boolean matches(Value pattern, Value value, Function<Value, String> known) {
    if (!pattern.hasEntries()) {
      return pattern.isNull() || is(pattern, known.apply(value));
    }
    if (!value.isPresent()) {
      return false;
    }
    Map<String, Value> parts = parts(value);
    if (pattern.get(MEMBERS).isNull()) {
      Map<String, Value> patterns = pattern.get(ENTRIES).entries();
      return patterns.size() == parts.size()
          && parts.entrySet().stream()
              .allMatch(
                  part -> {
                    Value own = patterns.get(known.apply(Value.of(part.getKey())));
                    return own != null && matches(own, part.getValue(), known);
                  });
    }
    // Members of a set that were unknown may turn out to be equal, but none may be added or lost.
    Collection<Value> patterns = pattern.get(MEMBERS).entries().values();
    Map<Value, Value> byDigest = new HashMap<>();
    parts.values().forEach(member -> byDigest.put(Value.of(known.apply(member)), member));
    List<Value> open =
        patterns.stream().filter(each -> each.isNull() || each.hasEntries()).toList();
    Set<Value> fixed =
        patterns.stream()
            .filter(each -> each.isPresent() && !each.hasEntries())
            .collect(Collectors.toSet());
    return parts.size() <= patterns.size()
        && byDigest.keySet().containsAll(fixed)
        && open.stream()
            .allMatch(
                each -> parts.values().stream().anyMatch(member -> matches(each, member, known)))
        && byDigest.entrySet().stream()
            .allMatch(
                member ->
                    fixed.contains(member.getKey())
                        || open.stream().anyMatch(each -> matches(each, member.getValue(), known)));
  }

  private static boolean is(Value stored, String text) {
    return stored.isPresent() && stored.asString().equals(text);
  }
}
