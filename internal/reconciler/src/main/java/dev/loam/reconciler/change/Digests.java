package dev.loam.reconciler.change;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.schema.Value;
import dev.loam.schema.json.Canonical;
import dev.loam.schema.json.JsonValues;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Keyed digests, which tell whether a value has changed without giving it away. */
public final class Digests {

  private Digests() {}

  /** Returns 32 hexadecimal digits. */
  public static String of(String key, String text) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key.getBytes(UTF_8), mac.getAlgorithm()));
      return HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)), 0, 16);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has HmacSHA256", e);
    }
  }

  /** Returns the short name by which a person approves some facts, and no others. */
  public static String token(String key, List<String> facts) {
    return of(key, facts.toString()).substring(0, 12);
  }

  /** Returns a digest that a new optional attribute in a provider's schema does not change. */
  public static String ofConfig(String key, Value config) {
    return of(key, Canonical.text(withoutAbsent(config)));
  }

  /** Returns a digest of each argument that a configuration sets. */
  public static Map<String, String> ofArguments(String key, Value config) {
    return withoutAbsent(config).entries().entrySet().stream()
        .collect(
            Collectors.toUnmodifiableMap(
                Map.Entry::getKey,
                argument ->
                    of(key, argument.getKey() + "=" + Canonical.text(argument.getValue()))
                        .substring(0, 16)));
  }

  private static Value withoutAbsent(Value value) {
    if (!value.hasEntries()) {
      return JsonValues.each(value, Digests::withoutAbsent);
    }
    Map<String, Value> entries = new HashMap<>();
    value
        .entries()
        .forEach(
            (name, entry) -> {
              if (!entry.isNull() && !(entry.hasElements() && entry.elements().isEmpty())) {
                entries.put(name, withoutAbsent(entry));
              }
            });
    return Value.object(entries);
  }
}
