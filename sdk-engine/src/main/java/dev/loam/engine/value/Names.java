package dev.loam.engine.value;

import java.util.Locale;
import java.util.regex.Pattern;

/** The spellings of a name in Java, in schemas and in Kubernetes. */
public final class Names {
  private static final Pattern JAVA_WORD_START =
      Pattern.compile("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])");
  private static final Pattern SNAKE_WORD_START = Pattern.compile("(?<=[a-z0-9])_+([a-z0-9])");

  private Names() {}

  /**
   * Returns {@code content_sha256} for {@code contentSha256}, and {@code url_path} for {@code
   * URLPath}.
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
}
