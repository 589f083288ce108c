package dev.loam.agent.config.reference;

import dev.loam.engine.value.Json;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The addresses of instances, such as {@code local_file.f["a"]} and {@code local_file.f[0]}. */
public final class Address {
  private static final Pattern KEYED =
      Pattern.compile("(?s)([^\\[]+)\\[\\s*(?:(\\d{1,9})|'(.*)'|(\".*\")|([^\"'*]+))\\s*]");

  private Address() {}

  /** Returns the address of the instance with a key, which is a string or a number. */
  public static String of(String resource, Value key) {
    return resource + "[" + Json.print(key) + "]";
  }

  /** Returns an address without its key. */
  public static String resource(String address) {
    int bracket = address.indexOf('[');
    return bracket < 0 ? address : address.substring(0, bracket);
  }

  /** Returns the key of an address that Loam has written, if it has one. */
  public static Optional<Value> key(String address) {
    return Optional.of(address.substring(resource(address).length()))
        .filter(key -> !key.isEmpty())
        .map(key -> Json.parse(key.substring(1, key.length() - 1)));
  }

  /** Returns the key of a typed address as text, if it has a sound one. */
  public static Optional<String> keyText(String address) {
    try {
      return key(address).map(JsonValues::bare);
    } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
      return Optional.empty();
    }
  }

  /**
   * Returns an address as Loam writes it. A key may have either quotes, or none, as after a shell
   * has taken them.
   */
  public static String normalize(String typed) {
    Matcher parts = KEYED.matcher(typed.strip());
    if (!parts.matches()) {
      return typed.strip();
    }
    try {
      return of(
          parts.group(1),
          parts.group(2) != null
              ? Value.of(Long.parseLong(parts.group(2)))
              : parts.group(4) != null
                  ? Json.parse(parts.group(4))
                  : Value.of(Objects.requireNonNullElse(parts.group(3), parts.group(5))));
    } catch (IllegalArgumentException notJson) {
      return typed.strip();
    }
  }

  /**
   * Returns the address at which the graph evaluates a resource's {@code for_each} or {@code
   * count}.
   */
  public static String collection(String resource) {
    return resource + "[*]";
  }

  /** Returns whether an address is one that {@link #collection} gives. */
  public static boolean isCollection(String address) {
    return address.endsWith("[*]");
  }

  /**
   * Returns the address that stands for all instances of a resource. With it, two resources of many
   * instances need an edge for each instance, and not for each pair.
   */
  public static String all(String address) {
    return resource(address) + "[all]";
  }

  /** Returns whether an address is one that {@link #all} gives. */
  public static boolean isAll(String address) {
    return address.endsWith("[all]");
  }

  /** Returns whether an address has brackets at its end, as that of an instance has. */
  public static boolean isKeyed(String address) {
    return address.endsWith("]");
  }
}
