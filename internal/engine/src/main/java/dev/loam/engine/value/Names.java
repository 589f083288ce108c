package dev.loam.engine.value;

import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The spellings of a name in Java, in schemas and in Kubernetes. */
public final class Names {
  private static final Pattern JAVA_WORD_START =
      Pattern.compile("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])(?!.s(?![a-z])|.v\\d)");
  private static final Pattern SNAKE_WORD_START = Pattern.compile("(?<=[a-z0-9])_+([a-z0-9])");

  private static final int LONGEST_KIND = 63;

  private Names() {}

  /**
   * Returns {@code content_sha256} for {@code contentSha256}, and {@code url_path} for {@code
   * URLPath}. A plural or a version stays with its acronym, as in {@code IDs} and {@code IPv6}.
   */
  public static String snakeCase(String name) {
    return JAVA_WORD_START.matcher(name).replaceAll("_").toLowerCase(Locale.ROOT);
  }

  /** Returns {@code apiId} for {@code api_id}. */
  public static String camelCase(String name) {
    return SNAKE_WORD_START
        .matcher(name)
        .replaceAll(match -> match.group(1).toUpperCase(Locale.ROOT));
  }

  /** Returns {@code ApiId} for {@code api_id}. */
  public static String pascalCase(String name) {
    return Character.toUpperCase(name.charAt(0)) + camelCase(name).substring(1);
  }

  /** Returns the kind that stands for a resource type. */
  public static String kind(String typePrefix, String type) {
    return fitted(pascalCase(type.replaceFirst("^" + Pattern.quote(typePrefix + "_"), "")), "List");
  }

  /** Cuts a name that would pass Kubernetes' limit with a suffix. A hash keeps it distinct. */
  public static String fitted(String name, String suffix) {
    int room = LONGEST_KIND - suffix.length();
    String hash = HexFormat.of().toHexDigits(name.hashCode());
    return name.length() <= room ? name : name.substring(0, room - hash.length()) + hash;
  }

  /**
   * Returns a value with the attributes of its object types in camel case. The keys of maps and
   * dynamic values are data, and stay.
   */
  public static Value toFields(Type type, Value value) {
    return rename(type, value, true);
  }

  /** Undoes {@link #toFields}. */
  public static Value fromFields(Type type, Value value) {
    return rename(type, value, false);
  }

  private static Value rename(Type type, Value value, boolean toFields) {
    if (type.kind() != Type.Kind.OBJECT || !value.hasEntries()) {
      return type.isCollection()
          ? JsonValues.each(value, element -> rename(type.element(), element, toFields))
          : value;
    }
    Map<String, Value> renamed = new HashMap<>(value.entries());
    type.attributes()
        .forEach(
            (name, of) -> {
              Value member = renamed.remove(toFields ? name : camelCase(name));
              if (member != null) {
                renamed.put(toFields ? camelCase(name) : name, rename(of, member, toFields));
              }
            });
    return Value.object(renamed);
  }
}
