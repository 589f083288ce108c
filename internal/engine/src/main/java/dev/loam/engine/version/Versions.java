package dev.loam.engine.version;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.loam.api.Provider;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Release numbers, of Loam and of providers. */
public final class Versions {
  /** The resource in which the API jar states its version. */
  public static final String SDK_RESOURCE = "META-INF/loam-sdk-version";

  private Versions() {}

  /** Returns the version of the running SDK. */
  public static String ofSdk() {
    return read(requireNonNull(Provider.class.getResource("/" + SDK_RESOURCE)));
  }

  /** Returns the version that a {@link #SDK_RESOURCE} states. */
  public static String read(URL resource) {
    try (InputStream in = resource.openStream()) {
      return new String(in.readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Returns whether one version's numbers are below another's. Suffixes are ignored, and an empty
   * version is never older or newer.
   */
  public static boolean isOlder(String version, String than) {
    return !version.isEmpty()
        && !than.isEmpty()
        && !version.equals(than)
        && compare(version, than) < 0;
  }

  /** Orders versions by their three numbers. */
  public static int compare(String a, String b) {
    return Arrays.compare(numbers(a), numbers(b));
  }

  static long[] numbers(String version) {
    Matcher parts =
        Pattern.compile("v?(\\d{1,18})(?:\\.(\\d{1,18}))?(?:\\.(\\d{1,18}))?").matcher(version);
    boolean numeric = parts.lookingAt();
    return IntStream.rangeClosed(1, 3)
        .mapToLong(i -> numeric && parts.group(i) != null ? Long.parseLong(parts.group(i)) : 0)
        .toArray();
  }
}
