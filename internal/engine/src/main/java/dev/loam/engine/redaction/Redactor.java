package dev.loam.engine.redaction;

import java.util.BitSet;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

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

  /**
   * Any sentence may have one of these, and a mask in its place would tell the reader the secret.
   * So they are masked only where they are quoted or assigned.
   */
  private static final Pattern COMMONPLACE =
      Pattern.compile(".|\\d\\d|true|false|yes|no|on|off", Pattern.CASE_INSENSITIVE);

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
  public static String redactAll(String text) {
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
    return redact(text, secrets, Set.of());
  }

  /**
   * Like {@link #redact(String, Collection)}, but leaves a secret that is only part of one of
   * {@code names}. An address is no secret, and a mask inside it would give the secret away.
   */
  public static String redact(String text, Collection<String> secrets, Collection<String> names) {
    BitSet spared = new BitSet();
    for (String name : names) {
      for (int at = text.indexOf(name);
          at >= 0 && !name.isEmpty();
          at = text.indexOf(name, at + 1)) {
        spared.set(at, at + name.length());
      }
    }
    // Marking first and replacing once leaves no fragment where secrets overlap.
    BitSet hidden = new BitSet();
    secrets.stream()
        .flatMap(Encodings::of)
        .filter(form -> !form.isBlank())
        .forEach(
            form -> {
              for (int at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + 1)) {
                if (spared.nextClearBit(at) < at + form.length()
                    && givesAway(text, at, at + form.length())) {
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

  private static boolean givesAway(String text, int start, int end) {
    if (COMMONPLACE.matcher(text).region(start, end).matches()) {
      boolean quoted =
          start > 0
              && end < text.length()
              && "\"'".indexOf(text.charAt(start - 1)) >= 0
              && text.charAt(end) == text.charAt(start - 1);
      return quoted || (text.startsWith("=", start - 1) && !isWordAt(text, end));
    }
    return end - start >= DISTINCTIVE || (!isWordAt(text, start - 1) && !isWordAt(text, end));
  }

  private static boolean isWordAt(String text, int index) {
    return index >= 0 && index < text.length() && Character.isLetterOrDigit(text.charAt(index));
  }

  @Override
  public void close() {
    OPEN.remove(this);
  }
}
