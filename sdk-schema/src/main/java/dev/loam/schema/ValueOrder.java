package dev.loam.schema;

import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.Map;

/**
 * A total order that agrees with equality, which gives each set one form and makes it cheap to
 * build.
 */
final class ValueOrder {
  private ValueOrder() {}

  static int compare(Value a, Value b) {
    if (!a.isPresent() || !b.isPresent()) {
      return Integer.compare(rank(a), rank(b));
    }
    if (a.kind() != b.kind()) {
      return a.kind().compareTo(b.kind());
    }
    return switch (a.kind()) {
      case STRING -> a.asString().compareTo(b.asString());
      case BOOL -> Boolean.compare(a.asBoolean(), b.asBoolean());
      case NUMBER ->
          a.isInfinite() || b.isInfinite()
              ? Double.compare(infinity(a), infinity(b))
              : a.asNumber().compareTo(b.asNumber());
      case MAP, OBJECT ->
          compare(a.entries().entrySet(), b.entries().entrySet(), ValueOrder::compareEntries);
      default -> compare(a.elements(), b.elements(), ValueOrder::compare);
    };
  }

  private static <T> int compare(Collection<T> a, Collection<T> b, Comparator<T> order) {
    Iterator<T> left = a.iterator();
    Iterator<T> right = b.iterator();
    while (left.hasNext() && right.hasNext()) {
      int difference = order.compare(left.next(), right.next());
      if (difference != 0) {
        return difference;
      }
    }
    return Integer.compare(a.size(), b.size());
  }

  private static int compareEntries(Map.Entry<String, Value> a, Map.Entry<String, Value> b) {
    int keys = a.getKey().compareTo(b.getKey());
    return keys != 0 ? keys : compare(a.getValue(), b.getValue());
  }

  private static double infinity(Value number) {
    return number.isInfinite() ? number.asDouble() : 0;
  }

  private static int rank(Value value) {
    return value.isPresent() ? 0 : value.isNull() ? 1 : 2;
  }
}
