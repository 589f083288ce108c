package dev.loam.export.shape;

import dev.loam.engine.redaction.Redactor;
import dev.loam.engine.value.Documents;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Puts one object's arguments where its API has them. Unknown values are placed like any other. */
final class Placement {
  private static final Value NOTHING = Value.nullOf(Type.DYNAMIC);

  /** These are Terraform's own, in every type. */
  private static final Set<String> NEVER_SENT = Set.of("id", "timeouts");

  /** Each argument that has a value but no place, and whether its shape says so. */
  final Map<String, Boolean> unplaced = new TreeMap<>();

  private final Shape shape;
  private final Links links;

  Placement(Shape shape, Links links) {
    this.shape = shape;
    this.links = links;
  }

  Value data() {
    return adding(shape.extra(), block("", links.arguments(), shape.root()), links.arguments());
  }

  /** An argument on its way, with the block that it is in. */
  private record Argument(String path, Move move, Value block) {}

  private Value block(String prefix, Value block, ApiType type) {
    Set<String> names =
        new TreeSet<>(
            Comparator.<String>comparingInt(name -> shape.move(prefix, name).order())
                .thenComparing(Comparator.naturalOrder()));
    names.addAll(block.entries().keySet());
    names.addAll(shape.movesIn(prefix).keySet());
    Value placed = Value.object(Map.of());
    for (String name : names) {
      Argument argument = new Argument(prefix + name, shape.move(prefix, name), block);
      Value value = orDefault(argument, block.get(name));
      if (isEmpty(value) || NEVER_SENT.contains(argument.path())) {
        continue;
      }
      Optional<List<String>> route = shape.route(prefix, name, type);
      if (route.isPresent()) {
        Value keyed =
            argument.move().entry().map(key -> Value.object(Map.of(key, value))).orElse(value);
        placed =
            Unknowns.merge(
                placed,
                inside(route.get(), convert(argument, keyed, type.at(route.get()).orElseThrow())));
      } else if (!value.isUnknown() && !(prefix.isEmpty() && shape.isInName(name))) {
        unplaced.put(argument.path(), argument.move().noPlace());
      }
    }
    return placed;
  }

  /** Whether an unknown value was just left out is known only at the top level. */
  private Value orDefault(Argument argument, Value value) {
    boolean leftOut =
        value.isUnknown()
            ? !argument.path().contains(".") && !links.isWritten().test(argument.path())
            : isEmpty(value);
    Value fallback = leftOut ? filled(argument.move().fallback(), argument.block()) : NOTHING;
    return fallback.isNull() ? value : fallback;
  }

  private static boolean isEmpty(Value value) {
    return value.isNull()
        || value.equals(Value.of(""))
        || (value.hasElements() && value.elements().isEmpty())
        || (value.hasEntries() && value.entries().isEmpty());
  }

  private Value convert(Argument argument, Value value, ApiType type) {
    if (Documents.isText(value) && value.asString().contains(Redactor.MASK)) {
      return NOTHING;
    }
    if (!value.isPresent() || type.kind().equals("any")) {
      return value;
    }
    if (type.isArray()) {
      return array(argument, value, type.element());
    }
    if (type.isMap()) {
      return map(argument, value, type.element());
    }
    return type.kind().equals("object")
        ? object(argument, value, type)
        : scalar(argument, value, type);
  }

  private Value array(Argument argument, Value value, ApiType element) {
    if (value.hasEntries() && element.fields().equals(Set.of("key", "value"))) {
      return Value.tuple(
          new TreeMap<>(value.entries())
              .entrySet().stream()
                  .map(
                      entry ->
                          Value.object(
                              Map.of(
                                  "key",
                                  Value.of(entry.getKey()),
                                  "value",
                                  convert(
                                      argument,
                                      entry.getValue(),
                                      element.at(List.of("value")).orElseThrow()))))
                  .toList());
    }
    return Value.tuple(
        (value.hasElements() ? value.elements() : List.of(value))
            .stream()
                .map(each -> convert(argument, orEmptyBlock(each, element), element))
                .filter(each -> !each.isNull())
                .toList());
  }

  private Value map(Argument argument, Value value, ApiType element) {
    if (value.hasEntries()) {
      return JsonValues.each(value, each -> convert(argument, each, element));
    }
    Optional<String> key = argument.move().key();
    if (key.isEmpty() || !value.hasElements()) {
      return misfit(argument);
    }
    Value entries = Value.object(Map.of());
    for (Value block : value.elements()) {
      Value name = block.hasEntries() ? block.get(key.get()) : block;
      entries =
          Unknowns.merge(
              entries,
              Documents.isText(name) && block.hasEntries()
                  ? inside(
                      List.of(name.asString()),
                      convert(argument, block.with(key.get(), NOTHING), element))
                  : Value.unknown(Type.DYNAMIC));
    }
    return entries;
  }

  private Value object(Argument argument, Value value, ApiType type) {
    // Terraform's providers write one nested object as a list of one block.
    boolean listed = value.hasElements() && value.elements().size() == 1;
    Value block = listed ? orEmptyBlock(value.elements().get(0), type) : value;
    List<String> fields = List.copyOf(type.fields());
    Optional<ApiType> only = fields.size() == 1 ? type.at(fields) : Optional.empty();
    if (block.isUnknown()) {
      return block;
    }
    if (block.hasEntries() && (listed || only.filter(ApiType::isMap).isEmpty())) {
      return adding(argument.move().set(), block(argument.path() + ".", block, type), block);
    }
    return only.map(inner -> inside(fields, convert(argument, value, inner)))
        .orElseGet(() -> misfit(argument));
  }

  /** The legacy SDK may plan a null for a block with nothing in it. */
  private static Value orEmptyBlock(Value element, ApiType type) {
    return element.isNull() && type.kind().equals("object") ? Value.object(Map.of()) : element;
  }

  private Value scalar(Argument argument, Value given, ApiType type) {
    if (given.hasEntries() || given.hasElements()) {
      return misfit(argument);
    }
    Value value = argument.move().values().getOrDefault(JsonValues.bare(given), given);
    if (value.isNull()) {
      return NOTHING;
    }
    String text = JsonValues.bare(value);
    if (type.kind().equals("boolean")) {
      return text.matches("(?i)true|false|0|1")
          ? Value.of(text.matches("(?i)true|1"))
          : misfit(argument);
    }
    if (!type.kind().equals("string") || (type.isInt64() && shape.int64AsNumber())) {
      return text.matches("-?\\d+(\\.\\d+)?") ? Value.of(new BigDecimal(text)) : misfit(argument);
    }
    return Value.of(
        argument
            .move()
            .link()
            .map(template -> links.link(template, text, argument.block()))
            .orElse(text));
  }

  private Value misfit(Argument argument) {
    unplaced.put(argument.path(), false);
    return NOTHING;
  }

  /** Adds fields that no argument gives. */
  private Value adding(Map<String, Value> fields, Value object, Value block) {
    Value all = object;
    for (Map.Entry<String, Value> field : fields.entrySet()) {
      all =
          Unknowns.merge(all, inside(Move.steps(field.getKey()), filled(field.getValue(), block)));
    }
    return all;
  }

  private Value filled(Value constant, Value block) {
    return Documents.isText(constant)
        ? links.fill(constant.asString(), block).map(Value::of).orElse(NOTHING)
        : constant;
  }

  private static Value inside(List<String> fields, Value value) {
    Value nested = value;
    for (int i = fields.size() - 1; i >= 0 && !value.isNull(); i--) {
      nested = Value.object(Map.of(fields.get(i), nested));
    }
    return nested;
  }
}
