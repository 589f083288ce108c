package dev.loam.engine.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.value.Json;
import dev.loam.schema.Value;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.BitSet;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * A set of secrets to take out of text. While it is open, they are taken out of the process's log
 * too.
 */
public final class Redactor implements AutoCloseable {
  /** What stands in a secret's place. */
  public static final String MASK = "(sensitive)";

  /**
   * Shorter secrets occur inside ordinary words, so they are masked only where they stand alone.
   */
  private static final int DISTINCTIVE = 4;

  private static final Set<Redactor> OPEN = ConcurrentHashMap.newKeySet();

  private final Set<String> secrets = ConcurrentHashMap.newKeySet();

  private Redactor() {}

  /** Opens a redactor. */
  public static Redactor open(Collection<String> secrets) {
    Redactor redactor = new Redactor();
    redactor.addAll(secrets);
    OPEN.add(redactor);
    return redactor;
  }

  /** Returns text without the secrets of any open redactor. */
  static String redactAll(String text) {
    return redact(text, OPEN.stream().flatMap(redactor -> redactor.secrets.stream()).toList());
  }

  /** Adds secrets. */
  public void addAll(Collection<String> more) {
    for (String secret : more) {
      if (!secret.isBlank()) {
        secrets.add(secret);
      }
    }
  }

  /** Returns the secrets. */
  public Set<String> secrets() {
    return Set.copyOf(secrets);
  }

  /** Returns text without these secrets. */
  public String redact(String text) {
    return redact(text, secrets);
  }

  /** Returns text without the given secrets, in any of the forms in which libraries quote them. */
  public static String redact(String text, Collection<String> secrets) {
    // Marking first and replacing once leaves no fragment where secrets overlap.
    BitSet hidden = new BitSet();
    secrets.stream()
        .flatMap(Redactor::forms)
        .filter(form -> !form.isBlank())
        .forEach(
            form -> {
              for (int at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + 1)) {
                if (form.length() >= DISTINCTIVE
                    || (!isWordAt(text, at - 1) && !isWordAt(text, at + form.length()))) {
                  hidden.set(at, at + form.length());
                }
              }
            });
    StringBuilder result = new StringBuilder();
    int from = 0;
    for (int at = hidden.nextSetBit(0); at >= 0; at = hidden.nextSetBit(from)) {
      result.append(text, from, at).append(MASK);
      from = hidden.nextClearBit(at);
    }
    return result.append(text, from, text.length()).toString();
  }

  private static Stream<String> forms(String secret) {
    String json = Json.print(Value.of(secret));
    String url = URLEncoder.encode(secret, UTF_8);
    Stream<String> whole =
        Stream.of(
            secret,
            secret.strip(),
            json.substring(1, json.length() - 1),
            url,
            url.replace("+", "%20"),
            secret.replace("'", "''"),
            Base64.getEncoder().encodeToString(secret.getBytes(UTF_8)));
    // Output is logged a line at a time, so a key of many lines must be known by each of them.
    return Stream.concat(
            whole,
            secret.lines().map(String::strip).filter(line -> line.length() >= 2 * DISTINCTIVE))
        .distinct();
  }

  private static boolean isWordAt(String text, int index) {
    return index >= 0 && index < text.length() && Character.isLetterOrDigit(text.charAt(index));
  }

  @Override
  public void close() {
    OPEN.remove(this);
  }
}
