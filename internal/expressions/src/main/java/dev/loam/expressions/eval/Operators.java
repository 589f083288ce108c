package dev.loam.expressions.eval;

import static dev.loam.expressions.eval.Operands.open;

import dev.cel.common.values.CelByteString;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CEL's equality, order and arithmetic. Numbers of different kinds mix, by their values. */
final class Operators {
  private final Budget budget;
  private final boolean strict;

  /**
   * Takes whether to refuse {@code true != "true"}, which would let a policy's rule pass by
   * accident.
   */
  Operators(Budget budget, boolean strict) {
    this.strict = strict;
    this.budget = budget;
  }

  /** Opens an operand, which if it is an untyped variable takes the type of the one beside it. */
  private static Object beside(Object operand, Object other) {
    Object neighbour = open(other);
    return neighbour instanceof Number || neighbour instanceof Boolean
        ? Operands.read(operand)
        : open(operand);
  }

  boolean equal(Object one, Object other) {
    budget.spend(1);
    Object left = beside(one, other);
    Object right = beside(other, one);
    if (left instanceof Number a && right instanceof Number b) {
      return !Double.isNaN(a.doubleValue()) && compare(a, b) == 0;
    }
    if (left instanceof List<?> a && right instanceof List<?> b) {
      return a.size() == b.size()
          && !any(IntStream.range(0, a.size()).boxed().toList(), i -> !equal(a.get(i), b.get(i)));
    }
    if (left instanceof Map<?, ?> a && right instanceof Map<?, ?> b) {
      return a.size() == b.size()
          && !any(
              a.entrySet(),
              entry -> {
                Object counterpart = Operands.lookUp(b, entry.getKey());
                return counterpart == null || !equal(entry.getValue(), counterpart);
              });
    }
    if (left instanceof Optional<?> a
        && right instanceof Optional<?> b
        && a.isPresent()
        && b.isPresent()) {
      return equal(a.get(), b.get());
    }
    if (strict && isScalar(left) && isScalar(right) && left.getClass() != right.getClass()) {
      throw new IllegalArgumentException(
          "it compares "
              + Operands.typeName(left)
              + " with "
              + Operands.typeName(right)
              + ", which are never equal");
    }
    budget.scan(length(left));
    return left.equals(right);
  }

  private static boolean isScalar(Object opened) {
    return opened instanceof String || opened instanceof Boolean || opened instanceof Number;
  }

  /** One element that passes is enough, whatever else is unknown. */
  private static <T> boolean any(Iterable<T> elements, Predicate<T> test) {
    boolean undecided = false;
    for (T element : elements) {
      try {
        if (test.test(element)) {
          return true;
        }
      } catch (Operands.NotKnown e) {
        undecided = true;
      }
    }
    if (undecided) {
      throw new Operands.NotKnown();
    }
    return false;
  }

  boolean contains(Object collection, Object element) {
    Object opened = open(collection);
    if (opened instanceof List<?> list) {
      return any(list, each -> equal(each, element));
    }
    if (opened instanceof Map<?, ?> map) {
      return Operands.lookUp(map, element) != null;
    }
    throw Operands.noOverload("in", List.of(element, collection));
  }

  /** Returns something that is equal, with the same hash, for operands that are equal. */
  Object key(Object operand) {
    budget.spend(1);
    Object opened = open(operand);
    budget.scan(length(opened));
    if (opened instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .collect(Collectors.toMap(entry -> key(entry.getKey()), entry -> key(entry.getValue())));
    }
    return opened instanceof List<?> list
        ? list.stream().map(this::key).toList()
        : opened instanceof Optional<?> optional
            ? optional.map(this::key)
            : opened instanceof Number number && Operands.isFinite(number)
                ? Operands.exact(number).stripTrailingZeros()
                : opened;
  }

  int order(String operator, Object one, Object other) {
    refuseAmbiguity(operator, one, other);
    Object left = beside(one, other);
    Object right = beside(other, one);
    budget.spend(1);
    budget.scan(length(left));
    if (left instanceof Number a
        && right instanceof Number b
        && !Double.isNaN(a.doubleValue())
        && !Double.isNaN(b.doubleValue())) {
      return compare(a, b);
    }
    if (left instanceof String a && right instanceof String b) {
      return a.compareTo(b);
    }
    if (left instanceof Boolean a && right instanceof Boolean b) {
      return a.compareTo(b);
    }
    if (left instanceof Instant a && right instanceof Instant b) {
      return a.compareTo(b);
    }
    if (left instanceof Duration a && right instanceof Duration b) {
      return a.compareTo(b);
    }
    if (left instanceof CelByteString a && right instanceof CelByteString b) {
      return Arrays.compareUnsigned(a.toByteArray(), b.toByteArray());
    }
    throw Operands.noOverload(operator, List.of(one, other));
  }

  private static int compare(Number a, Number b) {
    return a instanceof Long x && b instanceof Long y
        ? x.compareTo(y)
        : Operands.isFinite(a) && Operands.isFinite(b)
            ? Operands.exact(a).compareTo(Operands.exact(b))
            : Double.compare(a.doubleValue(), b.doubleValue());
  }

  private static void refuseAmbiguity(String operator, Object one, Object other) {
    if (Stream.of(one, other)
        .allMatch(each -> Operands.isUntyped(each) && Operands.read(each) instanceof Number)) {
      throw new IllegalArgumentException(
          "both sides of "
              + operator
              + " are variables with no type, which could be numbers or strings. Give one of them a"
              + " type");
    }
  }

  /**
   * Returns the result of one of {@code + - * / %}, or null if that is for CEL's library to
   * compute.
   */
  @Nullable Object arithmetic(char operator, Object one, Object other) {
    if (operator == '+') {
      refuseAmbiguity("+", one, other);
    }
    Object left = operator == '+' ? beside(one, other) : Operands.read(one);
    Object right = operator == '+' ? beside(other, one) : Operands.read(other);
    if (operator == '+' && left instanceof List<?> a && right instanceof List<?> b) {
      budget.elements((long) a.size() + b.size());
      return Stream.concat(a.stream(), b.stream()).toList();
    }
    if (operator == '+' && left instanceof String a && right instanceof String b) {
      budget.text((long) a.length() + b.length());
      return a + b;
    }
    if (left instanceof Long a && right instanceof Long b) {
      return whole(operator, a, b);
    }
    if (Stream.of(left, right).allMatch(each -> each instanceof Long || each instanceof Double)) {
      double a = ((Number) left).doubleValue();
      double b = ((Number) right).doubleValue();
      return switch (operator) {
        case '+' -> a + b;
        case '-' -> a - b;
        case '*' -> a * b;
        default -> {
          if (b == 0) {
            throw new IllegalArgumentException("division by zero");
          }
          yield operator == '/' ? a / b : a % b;
        }
      };
    }
    return null;
  }

  private static long whole(char operator, long a, long b) {
    if (b == 0 && (operator == '/' || operator == '%')) {
      throw new IllegalArgumentException("division by zero");
    }
    try {
      return switch (operator) {
        case '+' -> Math.addExact(a, b);
        case '-' -> Math.subtractExact(a, b);
        case '*' -> Math.multiplyExact(a, b);
        case '/' -> b == -1 ? Math.negateExact(a) : a / b;
        default -> a % b;
      };
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException("the result is too large for an int", e);
    }
  }

  static long length(Object opened) {
    return opened instanceof String text
        ? text.length()
        : opened instanceof CelByteString bytes ? bytes.size() : 0;
  }
}
