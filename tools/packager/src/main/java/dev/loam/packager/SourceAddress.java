package dev.loam.packager;

import dev.loam.engine.diagnostic.Failure;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spells a provider's address as Terraform does when it looks for the provider in a mirror. */
final class SourceAddress {
  /** Dashes in the third and fourth places are reserved for international names. */
  private static final String LABEL = "(?![a-z0-9-]{2}--)[a-z0-9](?:[a-z0-9-]*[a-z0-9])?";

  private static final Pattern HOST =
      Pattern.compile("(" + LABEL + "(?:\\." + LABEL + ")*)(?::(\\d{1,5}))?");
  private static final Pattern NAMESPACE = Pattern.compile("[a-z0-9]+(-[a-z0-9]+)*");
  private static final int DEFAULT_PORT = 443;

  private SourceAddress() {}

  static String of(String hostname, String namespace, String name) {
    Matcher host = HOST.matcher(hostname.toLowerCase(Locale.ROOT));
    boolean wellFormed = host.matches();
    int port = wellFormed && host.group(2) != null ? Integer.parseInt(host.group(2)) : DEFAULT_PORT;
    if (!wellFormed || port > 65535) {
      throw Failure.of(
          "Invalid provider address",
          "\"" + hostname + "\" is not a host name such as example.com or example.com:8443.");
    }
    String folded = namespace.toLowerCase(Locale.ROOT);
    if (!NAMESPACE.matcher(folded).matches()) {
      throw Failure.of(
          "Invalid provider address",
          "The namespace \""
              + namespace
              + "\" must be letters and digits, with only single dashes between them.");
    }
    return host.group(1) + (port == DEFAULT_PORT ? "" : ":" + port) + "/" + folded + "/" + name;
  }
}
