package dev.loam.expressions.eval;

import static dev.loam.expressions.eval.Operands.open;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.cel.common.values.CelByteString;
import dev.cel.common.values.NullValue;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The operators, and the functions that pass values along or are too common to be slow. */
final class Functions {
  private final Budget budget;
  private final Operators operators;
  private final Optional<Path> directory;
  private final boolean isRule;

  Functions(Optional<Path> directory, boolean isRule, Budget budget) {
    this.isRule = isRule;
    this.directory = directory;
    this.budget = budget;
    operators = new Operators(budget, isRule);
  }

  /** Calls a function. A method's first argument is its receiver. */
  Object call(String name, boolean isMethod, List<Object> arguments) {
    Object result =
        switch (arguments.size()) {
          case 0 -> name.equals("optional.none") ? Optional.empty() : null;
          case 1 -> unary(name, arguments.get(0));
          case 2 -> binary(name, arguments.get(0), arguments.get(1));
          default -> null;
        };
    result =
        (result != null || arguments.isEmpty())
            ? result
            : ofCollection(name, open(arguments.get(0)), arguments);
    return result != null ? result : new Library(budget).call(name, isMethod, arguments);
  }

  private @Nullable Object unary(String name, Object argument) {
    return switch (name) {
      case "dyn" -> argument;
      case "!_" -> !truth(argument);
      case "-_" -> operators.arithmetic('*', argument, -1L);
      case "string" -> Operands.text(argument).orElse(null);
      case "size" -> size(open(argument));
      case "optional.of" -> Optional.of(argument);
      case "optional.ofNonZeroValue" ->
          Optional.of(argument).filter(any -> !isZero(open(argument)));
      case "hasValue" ->
          open(argument) instanceof Optional<?> optional ? optional.isPresent() : null;
      case "value" ->
          open(argument) instanceof Optional<?> optional
              ? optional
                  .map(Object.class::cast)
                  .orElseThrow(() -> new IllegalArgumentException("the optional has no value"))
              : null;
      case "lists.range" -> range(whole(argument));
      default -> new Encodings(directory, budget).apply(name, argument);
    };
  }

  private @Nullable Object binary(String name, Object left, Object right) {
    return switch (name) {
      case "_==_" -> operators.equal(left, right);
      case "_!=_" -> !operators.equal(left, right);
      case "_<_" -> operators.order("<", left, right) < 0;
      case "_<=_" -> operators.order("<=", left, right) <= 0;
      case "_>_" -> operators.order(">", left, right) > 0;
      case "_>=_" -> operators.order(">=", left, right) >= 0;
      case "_+_", "_-_", "_*_", "_/_", "_%_" -> operators.arithmetic(name.charAt(1), left, right);
      case "@in" -> operators.contains(right, left);
      case "_[_]" -> pick(left, right, false);
      case "_[?_]", "_?._" -> pick(left, right, true);
      case "startsWith", "endsWith", "contains", "matches" ->
          (open(left) instanceof String text && open(right) instanceof String part)
              ? search(name, text, part)
              : null;
      default -> null;
    };
  }

  private boolean search(String name, String text, String part) {
    if (name.equals("matches")) {
      return new Regex(part, budget).isIn(text);
    }
    budget.scan(name.equals("contains") ? Library.searching(text, part) : part.length());
    return name.equals("contains")
        ? text.contains(part)
        : name.equals("startsWith") ? text.startsWith(part) : text.endsWith(part);
  }

  private @Nullable Object ofCollection(String name, Object first, List<Object> arguments) {
    Object last = arguments.get(arguments.size() - 1);
    String signature = name + "/" + arguments.size();
    if (first instanceof Map<?, ?> map
        && signature.equals("merge/2")
        && open(last) instanceof Map<?, ?> more) {
      budget.elements((long) map.size() + more.size());
      Map<Object, Object> merged = new LinkedHashMap<>(map);
      merged.putAll(more);
      return merged;
    }
    if (first instanceof Map<?, ?> && name.equals("cel.@mapInsert")) {
      @SuppressWarnings("unchecked") // Only a macro calls this, on the map that it builds up.
      Map<Object, Object> built = (Map<Object, Object>) first;
      if (arguments.size() == 3) {
        insert(built, arguments.get(1), last);
      } else if (open(last) instanceof Map<?, ?> more) {
        more.forEach((key, value) -> insert(built, key, value));
      } else {
        throw Operands.noOverload("transformMapEntry", List.of(last));
      }
      return built;
    }
    if (!(first instanceof List<?> list)) {
      return null;
    }
    if (signature.equals("first/1") || signature.equals("last/1")) {
      return list.isEmpty()
          ? Optional.empty()
          : Optional.of(list.get(name.equals("first") ? 0 : list.size() - 1));
    }
    budget.elements(list.size());
    return switch (signature) {
      case "reverse/1" -> List.copyOf(Lists.reverse(list));
      case "slice/3" -> slice(list, whole(arguments.get(1)), whole(last));
      case "flatten/1", "flatten/2" ->
          flatten(list, arguments.size() == 1 ? 1 : whole(last), new ArrayList<>());
      case "sort/1" -> sorted(list, list);
      case "lists.@sortByAssociatedKeys/1" ->
          sorted(
              Lists.transform(list, pair -> pick(pair, 1L, false)),
              Lists.transform(list, pair -> pick(pair, 0L, false)));
      case "@sortByAssociatedKeys/2" ->
          open(last) instanceof List<?> keys ? sorted(list, keys) : null;
      case "distinct/1" -> {
        Set<Object> seen = new HashSet<>();
        yield list.stream().filter(element -> seen.add(operators.key(element))).toList();
      }
      case "optional.unwrap/1", "unwrapOpt/1" ->
          list.stream().allMatch(each -> open(each) instanceof Optional)
              ? list.stream().flatMap(each -> ((Optional<?>) each).stream()).toList()
              : null;
      case "sets.contains/2", "sets.equivalent/2", "sets.intersects/2" ->
          open(last) instanceof List<?> other ? compareSets(name, keys(list), keys(other)) : null;
      default -> null;
    };
  }

  private Set<Object> keys(List<?> list) {
    return list.stream().map(operators::key).collect(Collectors.toSet());
  }

  private static boolean compareSets(String name, Set<Object> one, Set<Object> other) {
    return name.equals("sets.contains")
        ? one.containsAll(other)
        : name.equals("sets.equivalent") ? one.equals(other) : !Collections.disjoint(one, other);
  }

  private List<?> sorted(List<?> elements, List<?> keys) {
    return IntStream.range(0, elements.size())
        .boxed()
        .sorted((i, j) -> operators.order("sort", keys.get(i), keys.get(j)))
        .map(elements::get)
        .toList();
  }

  private static List<?> slice(List<?> list, long from, long to) {
    if (from < 0 || to < from || to > list.size()) {
      throw new IllegalArgumentException(
          "a list of " + list.size() + " has no slice from " + from + " to " + to);
    }
    return List.copyOf(list.subList((int) from, (int) to));
  }

  private List<Object> flatten(List<?> list, long depth, List<Object> into) {
    if (depth < 0) {
      throw new IllegalArgumentException("flatten takes a depth of 0 or more");
    }
    for (Object element : list) {
      budget.grow(into.size(), 1);
      // An unknown string is no list, whatever it turns out to be.
      boolean isScalar =
          element instanceof Value value
              && List.of(Type.Kind.STRING, Type.Kind.NUMBER, Type.Kind.BOOL).contains(value.kind());
      if (depth > 0 && !isScalar && open(element) instanceof List<?> inner) {
        flatten(inner, Math.min(depth, Value.MAX_DEPTH) - 1, into);
      } else {
        into.add(element);
      }
    }
    return into;
  }

  private List<Long> range(long end) {
    budget.elements(end);
    return LongStream.range(0, end).boxed().toList();
  }

  private @Nullable Long size(Object opened) {
    if (opened instanceof String text) {
      budget.scan(text.length());
      return (long) text.codePointCount(0, text.length());
    }
    return opened instanceof Map<?, ?> map
        ? Long.valueOf(map.size())
        : opened instanceof List<?> list ? Long.valueOf(list.size()) : null;
  }

  private static boolean isZero(Object opened) {
    return opened instanceof Number number
        ? number.doubleValue() == 0
        : List.of(
                NullValue.NULL_VALUE,
                false,
                "",
                List.of(),
                Map.of(),
                CelByteString.EMPTY,
                Duration.ZERO,
                Instant.EPOCH)
            .contains(opened);
  }

  boolean truth(Object operand) {
    if (Operands.read(operand) instanceof Boolean truth) {
      return truth;
    }
    throw new IllegalArgumentException(
        "no matching overload: a condition must be a bool, not " + Operands.typeName(operand));
  }

  private static long whole(Object operand) {
    if (Operands.read(operand) instanceof Number number
        && number.doubleValue() == number.longValue()) {
      return number.longValue();
    }
    throw new IllegalArgumentException(
        "no matching overload: a whole number is wanted, not this " + Operands.typeName(operand));
  }

  /** Adds an entry to a map that is being made. */
  void insert(Map<Object, Object> map, Object key, Object value) {
    budget.grow(map.size(), 1);
    Object opened = open(key);
    budget.scan(Operators.length(opened));
    // A key that was typed as 1.10 is the string that it was typed as.
    Object usable =
        opened instanceof Double || opened instanceof BigDecimal
            ? Operands.text(key).orElse("")
            : opened;
    if (!(usable instanceof String || usable instanceof Number || usable instanceof Boolean)) {
      throw new IllegalArgumentException("a map's key cannot be " + Operands.typeName(key));
    }
    if (Operands.lookUp(map, usable) != null) {
      throw new IllegalArgumentException("a map has the key " + usable + " twice");
    }
    map.put(usable, value);
  }

  /**
   * Returns an element or an entry. From an optional, or if that is asked for, it is an optional.
   */
  Object pick(Object from, Object key, boolean optionally) {
    Object opened = open(from);
    if (opened instanceof Optional<?> optional) {
      return optional.isEmpty() ? optional : pick(optional.get(), key, true);
    }
    Object found;
    if (opened instanceof Map<?, ?> map) {
      found = Operands.lookUp(map, key);
      found = found != null ? found : Operands.text(key).map(map::get).orElse(null);
    } else if (opened instanceof List<?> list && Operands.read(key) instanceof Number) {
      long index = whole(key);
      found = index >= 0 && index < list.size() ? list.get((int) index) : null;
    } else if (opened instanceof NullValue && optionally) {
      found = null;
    } else {
      throw new IllegalArgumentException(
          "what comes before "
              + open(key)
              + " is "
              + Operands.typeName(from)
              + ", which has no such part");
    }
    if (isRule && optionally && found instanceof Value value && !value.isPresent()) {
      if (value.isUnknown()) {
        throw new Operands.NotKnown();
      }
      return Optional.empty();
    }
    if (found == null && !optionally) {
      throw new IllegalArgumentException(
          "there is no " + (opened instanceof Map ? "key " : "element ") + open(key));
    }
    return optionally ? Optional.ofNullable(found) : requireNonNull(found);
  }
}
