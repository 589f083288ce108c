package dev.loam.expressions.eval;

import static dev.loam.expressions.eval.Operands.open;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelErrorCode;
import dev.cel.common.CelOptions;
import dev.cel.common.CelSource;
import dev.cel.common.ast.CelExpr;
import dev.cel.extensions.CelExtensions;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelRuntimeFactory;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Has CEL's own library compute one function of strings, numbers or times, once the most that it
 * could cost has been paid. The library is loaded by the first such call.
 */
final class Library {
  static final int STEPS_PER_CALL = 10;

  private static final Pattern CLAUSE = Pattern.compile("%(?:\\.(\\d{0,9}))?(.)");
  private static final Map<Object, CelRuntime.Program> PROGRAMS = new ConcurrentHashMap<>();

  private static final class Loaded {
    static final CelOptions OPTIONS =
        CelOptions.current().enableHeterogeneousNumericComparisons(true).build();
    static final CelRuntime RUNTIME =
        CelRuntimeFactory.plannerRuntimeBuilder()
            .setOptions(OPTIONS)
            .addLibraries(
                CelExtensions.strings(),
                CelExtensions.math(),
                CelExtensions.encoders(OPTIONS),
                CelExtensions.regex())
            .build();
  }

  private final Budget budget;

  Library(Budget budget) {
    this.budget = budget;
  }

  /** Returns the type that a name such as {@code int} stands for. */
  static Object type(CelExpr identifier) {
    String name = identifier.ident().name();
    try {
      return program(name, () -> identifier).eval();
    } catch (CelEvaluationException e) {
      throw new IllegalArgumentException("there is no name " + name, e);
    }
  }

  Object call(String name, boolean isMethod, List<Object> given) {
    List<Object> arguments =
        switch (name) {
          case "type" ->
              given.stream()
                  .map(Operands::open)
                  .map(
                      each ->
                          each instanceof List
                              ? List.of()
                              : each instanceof Map
                                  ? Map.of()
                                  : each instanceof BigDecimal ? (Object) 0.5 : each)
                  .toList();
          case "join" ->
              given.stream()
                  .map(
                      each ->
                          open(each) instanceof List<?> list
                              ? list.stream().map(Library::asText).toList()
                              : each)
                  .toList();
          case "format" ->
              given.size() == 2
                      && open(given.get(0)) instanceof String text
                      && open(given.get(1)) instanceof List<?> values
                  ? List.of(text, forClauses(text, values))
                  : given;
          default -> given;
        };
    long size = Operands.weigh(arguments, budget);
    budget.spend(STEPS_PER_CALL);
    budget.scan(size);
    List<?> plain = (List<?>) plain(arguments, false);
    payForResult(name, plain, size);
    // An untyped variable is a string and 2.0 is a double, unless the function takes only a number
    // or an int.
    Object result = invoke(name, isMethod, plain);
    for (int i = plain.size() - 1; result == null && i >= 0; i--) {
      plain = withReadings(arguments, i);
      result = invoke(name, isMethod, plain);
    }
    if (result == null) {
      throw Operands.noOverload(name.replaceAll("[_@]", ""), given);
    }
    if (result instanceof List<?> list) {
      budget.elements(list.size());
    }
    budget.text(Operators.length(result));
    return result;
  }

  private static Object asText(Object operand) {
    return Operands.text(operand).map(Object.class::cast).orElse(operand);
  }

  /** A {@code %s} shows a value as interpolation does, and the other clauses take numbers. */
  private static List<Object> forClauses(String format, List<?> values) {
    Iterator<String> clauses =
        CLAUSE
            .matcher(format)
            .results()
            .map(clause -> clause.group(2))
            .filter(kind -> !kind.equals("%"))
            .iterator();
    List<Object> converted = new ArrayList<>();
    for (Object value : values) {
      String kind = clauses.hasNext() ? clauses.next() : "s";
      converted.add(
          kind.equals("s")
              ? asText(value)
              : "fe".contains(kind) && Operands.read(value) instanceof Number number
                  ? (Object) number.doubleValue()
                  : plain(value, !kind.equalsIgnoreCase("x")));
    }
    return converted;
  }

  private static List<?> withReadings(List<Object> arguments, int from) {
    return IntStream.range(0, arguments.size())
        .mapToObj(i -> plain(arguments.get(i), i >= from))
        .toList();
  }

  private static Object plain(Object operand, boolean read) {
    Object opened = read ? Operands.read(operand) : open(operand);
    if (opened instanceof Map<?, ?> map) {
      Map<Object, Object> entries = new LinkedHashMap<>();
      map.forEach((key, entry) -> entries.put(key, plain(entry, read)));
      return entries;
    }
    if (opened instanceof BigDecimal) {
      throw new IllegalArgumentException(
          "no matching overload: a number is too long to compute with");
    }
    return opened instanceof List<?> list
        ? list.stream().map(element -> plain(element, read)).toList()
        : read && opened instanceof Double real && real == real.longValue()
            ? (Object) real.longValue()
            : opened;
  }

  /** Refuses a call whose result, or whose search, could be much larger than its arguments. */
  private void payForResult(String name, List<?> arguments, long size) {
    IntFunction<String> text = i -> i < arguments.size() ? arguments.get(i).toString() : "";
    switch (name) {
      case "indexOf", "lastIndexOf" -> budget.scan(searching(text.apply(0), text.apply(1)));
      case "split" -> budget.elements(occurrences(text.apply(0), text.apply(1), arguments, 2));
      case "replace" ->
          budget.check(
              text.apply(0).length()
                  + occurrences(text.apply(0), text.apply(1), arguments, 3)
                      * (text.apply(2).length() - text.apply(1).length()));
      case "join" ->
          budget.check(
              size
                  + (arguments.get(0) instanceof List<?> list
                      ? (list.size() - 1L) * text.apply(1).length()
                      : 0));
      case "format" ->
          budget.check(
              size
                  + CLAUSE
                      .matcher(text.apply(0))
                      .results()
                      .map(clause -> clause.group(1))
                      .filter(digits -> digits != null && !digits.isEmpty())
                      .mapToLong(Long::parseLong)
                      .sum());
      case "regex.replace", "regex.extract", "regex.extractAll" ->
          budget.check(
              new Regex(text.apply(1), budget).lengthAfterReplacing(text.apply(0), text.apply(2)));
      default -> {}
    }
  }

  /**
   * Returns the most characters that a search could compare, at the speed at which it does that.
   */
  static long searching(String text, String part) {
    return text.length() + Math.max(0L, text.length() - part.length()) * (part.length() / 32);
  }

  private long occurrences(String text, String part, List<?> arguments, int limitAt) {
    budget.scan(searching(text, part));
    long count = part.isEmpty() ? text.length() + 1L : 0;
    for (int at = part.isEmpty() ? -1 : text.indexOf(part);
        at >= 0;
        at = text.indexOf(part, at + part.length())) {
      count++;
    }
    return limitAt < arguments.size() && arguments.get(limitAt) instanceof Long limit && limit >= 0
        ? Math.min(limit, count)
        : count;
  }

  /** Returns null if the function takes no such arguments. */
  private static @Nullable Object invoke(String name, boolean isMethod, List<?> arguments) {
    Map<String, Object> variables = new HashMap<>();
    arguments.forEach(argument -> variables.put("a" + variables.size(), argument));
    try {
      return program(
              List.of(name, isMethod, arguments.size()),
              () -> {
                ImmutableList<CelExpr> names =
                    IntStream.range(0, arguments.size())
                        .mapToObj(i -> CelExpr.ofIdent(i + 2L, "a" + i))
                        .collect(ImmutableList.toImmutableList());
                return isMethod
                    ? CelExpr.ofCall(
                        1, Optional.of(names.get(0)), name, names.subList(1, names.size()))
                    : CelExpr.ofCall(1, name, names);
              })
          .eval(variables);
    } catch (CelEvaluationException e) {
      if (e.getErrorCode() == CelErrorCode.OVERLOAD_NOT_FOUND) {
        return null;
      }
      Throwable cause = Throwables.getRootCause(e);
      throw new IllegalArgumentException(
          name.replaceAll("[_@]", "")
              + ": "
              + Ascii.truncate(
                  String.valueOf(cause.getMessage())
                      .replaceFirst("^evaluation error( at [^ ]+)?: ", ""),
                  200,
                  "..."),
          e);
    }
  }

  private static CelRuntime.Program program(Object key, Supplier<CelExpr> expression)
      throws CelEvaluationException {
    CelRuntime.Program program = PROGRAMS.get(key);
    if (program == null) {
      program =
          Loaded.RUNTIME.createProgram(
              CelAbstractSyntaxTree.newParsedAst(expression.get(), CelSource.newBuilder().build()));
      PROGRAMS.put(key, program);
    }
    return program;
  }
}
