package dev.loam.wire;

import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How Terraform tells a plugin that it launched it, and how the plugin says where it listens. */
public final class Handshake {
  /** The variable that Terraform sets for each plugin. */
  public static final String COOKIE_VARIABLE = "TF_PLUGIN_MAGIC_COOKIE";

  /** The value of {@link #COOKIE_VARIABLE}. It is not a secret. */
  public static final String COOKIE =
      "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

  /** The variable with the launcher's certificate, which turns mutual TLS on. */
  public static final String CERTIFICATE_VARIABLE = "PLUGIN_CLIENT_CERT";

  private static final Pattern LINE =
      Pattern.compile("1\\|([56])\\|(unix|tcp)\\|([^|]+)\\|grpc\\|([A-Za-z0-9+/]{50,})(?:\\|.*)?");

  /**
   * Where a plugin listens.
   *
   * @param certificate its certificate in Base64
   */
  public record Listening(int protocol, boolean isUnix, String address, String certificate) {}

  private Handshake() {}

  /** Reads a plugin's first line, if it offers protocol 5 or 6 over mutual TLS. */
  public static Optional<Listening> parse(String line) {
    Matcher parts = LINE.matcher(line.strip());
    return parts.matches()
        ? Optional.of(
            new Listening(
                Integer.parseInt(parts.group(1)),
                parts.group(2).equals("unix"),
                parts.group(3),
                parts.group(4)))
        : Optional.empty();
  }

  /** Returns the line that a protocol 6 plugin prints first, given its certificate or no bytes. */
  public static String line(InetSocketAddress address, byte[] certificate) {
    return "1|6|tcp|"
        + text(address)
        + "|grpc|"
        + Base64.getEncoder().withoutPadding().encodeToString(certificate);
  }

  /** Returns an address as Go writes it. */
  public static String text(InetSocketAddress address) {
    String host = address.getAddress().getHostAddress();
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
  }
}
