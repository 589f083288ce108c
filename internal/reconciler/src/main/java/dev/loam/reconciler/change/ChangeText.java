package dev.loam.reconciler.change;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.redaction.Redactor;
import dev.loam.engine.value.Documents;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.SecretPaths;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Shows a change as Terraform shows a plan, without its secrets. */
public final class ChangeText {
  private static final int LONGEST_VALUE = 2000;
  private static final int LONGEST_ON_ONE_LINE = 80;

  private final Change change;
  private final List<String> lines = new ArrayList<>();

  /** A provider may copy a secret to another attribute, so its text is hidden everywhere. */
  private final Set<String> secrets = new HashSet<>();

  private ChangeText(Change change) {
    this.change = change;
    Stream.of(change.before(), change.after())
        .forEach(object -> secrets.addAll(SecretPaths.texts(change.sensitive(), object)));
  }

  /**
   * Returns a line for each value that changes, starting with {@code +}, {@code -} or {@code ~}
   * after its indent.
   */
  public static List<String> lines(Change change) {
    ChangeText text = new ChangeText(change);
    text.object(change.schema(), change.before(), change.after(), AttributePath.ROOT, "");
    return text.lines;
  }

  private void object(Schema schema, Value before, Value after, AttributePath path, String indent) {
    for (Attribute attribute : schema.attributes()) {
      Value from = before.get(attribute.name());
      Value to = after.get(attribute.name());
      AttributePath here = path.attribute(attribute.name());
      if (from.equals(to) || (isEmpty(from) && isEmpty(to) && attribute.isBlock())) {
        continue;
      }
      String note = change.replacedBy().contains(here) ? " # forces replacement" : "";
      if (Sensitivity.isSecret(attribute)
          || (attribute.isNested() && change.sensitive().contains(place(here)))) {
        lines.add(indent + sign(from, to) + attribute.name() + " = " + Redactor.MASK + note);
      } else if (attribute.isNested() && !to.isUnknown()) {
        lines.add(indent + sign(from, to) + attribute.name() + ":" + note);
        nested(
            attribute,
            NestedObjects.of(attribute, from),
            NestedObjects.of(attribute, to),
            here,
            indent + "    ");
      } else if (attribute.isNested()) {
        lines.add(indent + sign(from, to) + attribute.name() + " = (known after apply)" + note);
      } else {
        plain(
            attribute.name(),
            place(here),
            parsed(attribute, from),
            parsed(attribute, to),
            note,
            indent);
      }
    }
  }

  private void nested(
      Attribute attribute,
      NestedObjects olds,
      NestedObjects news,
      AttributePath path,
      String indent) {
    Value none = Value.nullOf(attribute.nested().type());
    boolean set = attribute.nesting() == Nesting.SET;
    Set<Value> oldMembers = set ? members(olds) : Set.of();
    Set<Value> newMembers = set ? members(news) : Set.of();
    for (int i = 0; i < olds.size(); i++) {
      if (olds.counterpart(i, news).isNull() && !newMembers.contains(olds.get(i))) {
        element(attribute, olds.get(i), none, olds, i, path, indent);
      }
    }
    for (int i = 0; i < news.size(); i++) {
      if (!oldMembers.contains(news.get(i))) {
        element(attribute, news.counterpart(i, olds), news.get(i), news, i, path, indent);
      }
    }
  }

  private void element(
      Attribute attribute,
      Value before,
      Value after,
      NestedObjects of,
      int index,
      AttributePath path,
      String indent) {
    AttributePath label = of.path(AttributePath.ROOT, index);
    if (!before.equals(after) && !label.isRoot()) {
      lines.add(indent + sign(before, after) + label + ":");
    }
    object(
        attribute.nested(),
        before,
        after,
        of.path(path, index),
        label.isRoot() ? indent : indent + "    ");
  }

  private static String place(AttributePath path) {
    return path.steps().stream()
        .flatMap(step -> step.attribute().or(step::key).stream())
        .collect(joining("."));
  }

  private void plain(
      String name, String place, Value before, Value after, String note, String indent) {
    String start = indent + sign(before, after) + name;
    String inner = indent + "    ";
    if (before.equals(after)) {
      return;
    }
    if (SecretPaths.hides(change.sensitive(), place, before)
        || SecretPaths.hides(change.sensitive(), place, after)) {
      lines.add(start + " = " + Redactor.MASK + note);
    } else if (unfolds(before, after, Value::hasEntries)) {
      lines.add(start + ":" + note);
      Stream.of(before, after)
          .filter(Value::hasEntries)
          .flatMap(map -> map.entries().keySet().stream())
          .distinct()
          .sorted()
          .forEach(
              key ->
                  plain(
                      Value.of(key).toString(),
                      SecretPaths.child(place, key),
                      before.get(key),
                      after.get(key),
                      "",
                      inner));
    } else if (unfolds(before, after, Value::hasElements) && !(isShort(before) && isShort(after))) {
      lines.add(start + ":" + note);
      elements(
          place,
          JsonValues.elements(before),
          JsonValues.elements(after),
          before.kind() == Type.Kind.SET || after.kind() == Type.Kind.SET,
          inner);
    } else if (after.isUnknown()
        && (before.hasEntries() || before.hasElements())
        && !isShort(before)) {
      lines.add(start + " = (known after apply)" + note);
    } else {
      lines.add(
          start
              + " = "
              + (before.isNull()
                  ? show(place, after)
                  : after.isNull()
                      ? show(place, before)
                      : show(place, before) + " -> " + show(place, after))
              + note);
    }
  }

  /** Returns whether a change is shown part by part. */
  private static boolean unfolds(Value before, Value after, Predicate<Value> hasParts) {
    return (hasParts.test(before) && hasParts.test(after))
        || (before.isNull() && hasParts.test(after) && !isShort(after))
        || (after.isNull() && hasParts.test(before) && !isShort(before));
  }

  private static boolean isShort(Value value) {
    return value.toString().length() <= LONGEST_ON_ONE_LINE;
  }

  /**
   * Elements are paired by position once those that both lists end with are set aside, so that one
   * insertion is one change.
   */
  private void elements(
      String place, List<Value> olds, List<Value> news, boolean set, String indent) {
    Value none = Value.nullOf(Type.DYNAMIC);
    if (set) {
      Set<Value> oldMembers = Set.copyOf(olds);
      Set<Value> newMembers = Set.copyOf(news);
      olds.stream()
          .filter(old -> !newMembers.contains(old))
          .forEach(old -> plain("[*]", place, old, none, "", indent));
      news.stream()
          .filter(added -> !oldMembers.contains(added))
          .forEach(added -> plain("[*]", place, none, added, "", indent));
      return;
    }
    int oldEnd = olds.size();
    int newEnd = news.size();
    while (oldEnd > 0 && newEnd > 0 && olds.get(oldEnd - 1).equals(news.get(newEnd - 1))) {
      oldEnd--;
      newEnd--;
    }
    for (int i = 0; i < Math.max(oldEnd, newEnd); i++) {
      plain(
          "[" + i + "]",
          place,
          i < oldEnd ? olds.get(i) : none,
          i < newEnd ? news.get(i) : none,
          "",
          indent);
    }
  }

  private static Set<Value> members(NestedObjects elements) {
    return IntStream.range(0, elements.size()).mapToObj(elements::get).collect(Collectors.toSet());
  }

  private static Value parsed(Attribute attribute, Value text) {
    try {
      return attribute.isJson() && Documents.isText(text) ? Json.parse(text.asString()) : text;
    } catch (IllegalArgumentException notJson) {
      return text;
    }
  }

  private static boolean isEmpty(Value value) {
    return value.isNull()
        || (value.hasElements() && value.elements().isEmpty())
        || (value.hasEntries() && value.entries().isEmpty());
  }

  private static String sign(Value before, Value after) {
    return before.isNull() ? "+ " : after.isNull() ? "- " : "~ ";
  }

  private String show(String place, Value value) {
    Value mask = Value.of(Redactor.MASK);
    String text =
        value.isUnknown()
            ? "(known after apply)"
            : Redactor.redact(
                SecretPaths.rewrite(change.sensitive(), place, value, secret -> mask)
                    .toString()
                    .replace(mask.toString(), Redactor.MASK),
                secrets);
    return text.length() <= LONGEST_VALUE
        ? text
        : text.substring(0, LONGEST_VALUE) + "... (" + text.length() + " characters)";
  }
}
