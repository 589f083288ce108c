package dev.loam.reconciler;

import dev.loam.engine.redaction.Redactor;
import dev.loam.engine.value.Documents;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Shows a change as Terraform shows a plan, without its secrets. */
public final class ChangeText {
  private static final int LONGEST_VALUE = 2000;

  private final Change change;
  private final List<String> lines = new ArrayList<>();

  private ChangeText(Change change) {
    this.change = change;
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
          || (path.isRoot() && change.sensitive().contains(attribute.name()))) {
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
        lines.add(indent + sign(from, to) + attribute.name() + " = " + show(to) + note);
      } else {
        plain(attribute.name(), parsed(attribute, from), parsed(attribute, to), note, indent);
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

  private void plain(String name, Value before, Value after, String note, String indent) {
    if (before.hasEntries() && after.hasEntries() && !before.equals(after)) {
      lines.add(indent + "~ " + name + ":" + note);
      Stream.concat(before.entries().keySet().stream(), after.entries().keySet().stream())
          .distinct()
          .sorted()
          .filter(key -> !before.get(key).equals(after.get(key)))
          .forEach(
              key ->
                  plain(
                      Value.of(key).toString(),
                      before.get(key),
                      after.get(key),
                      "",
                      indent + "    "));
    } else {
      lines.add(
          indent
              + sign(before, after)
              + name
              + " = "
              + (before.isNull()
                  ? show(after)
                  : after.isNull() ? show(before) : show(before) + " -> " + show(after))
              + note);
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

  private static String show(Value value) {
    String text = value.isUnknown() ? "(known after apply)" : value.toString();
    return text.length() <= LONGEST_VALUE
        ? text
        : text.substring(0, LONGEST_VALUE) + "... (" + text.length() + " characters)";
  }
}
