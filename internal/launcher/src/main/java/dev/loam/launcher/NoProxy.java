package dev.loam.launcher;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The hosts that are reached directly: this machine, and those that {@code NO_PROXY} lists. */
final class NoProxy {
  private static final String OCTET = "(25[0-5]|(2[0-4]|1\\d|[1-9])?\\d)";
  private static final Pattern IPV4 = Pattern.compile(OCTET + "(\\." + OCTET + "){3}");
  private static final Pattern RANGE = Pattern.compile("(.+)/(\\d{1,3})");
  private static final Pattern WITH_PORT = Pattern.compile("(\\[.*]|[^:]*):(\\d+)");

  private final List<String> entries;

  NoProxy(String list) {
    entries = List.of(list.toLowerCase(Locale.ROOT).strip().split("\\s*,\\s*"));
  }

  boolean covers(String host, int port) {
    String name = host.toLowerCase(Locale.ROOT);
    return name.equals("localhost")
        || address(name).filter(InetAddress::isLoopbackAddress).isPresent()
        || entries.stream().anyMatch(entry -> matches(entry, name, port));
  }

  private static boolean matches(String entry, String host, int port) {
    if (entry.equals("*")) {
      return true;
    }
    Matcher withPort = WITH_PORT.matcher(entry);
    if (withPort.matches()) {
      return withPort.group(2).equals(Integer.toString(port))
          && matches(withPort.group(1), host, port);
    }
    Optional<InetAddress> address = address(host);
    if (address.isPresent()) {
      Matcher range = RANGE.matcher(entry);
      return range.matches()
          ? address(range.group(1))
              .filter(network -> isIn(address.get(), network, Integer.parseInt(range.group(2))))
              .isPresent()
          : address.equals(address(entry));
    }
    // A leading dot leaves out the domain itself.
    String domain = entry.startsWith("*.") ? entry.substring(1) : entry;
    return !domain.isEmpty()
        && (domain.startsWith(".") ? host : "." + host)
            .endsWith(domain.startsWith(".") ? domain : "." + domain);
  }

  private static boolean isIn(InetAddress address, InetAddress network, int prefix) {
    byte[] bytes = network.getAddress();
    int free = bytes.length * Byte.SIZE - prefix;
    return free >= 0
        && address.getAddress().length == bytes.length
        && new BigInteger(1, bytes).xor(new BigInteger(1, address.getAddress())).bitLength()
            <= free;
  }

  /** Reads an IP address. Java is given only literals, so that it never asks a name server. */
  private static Optional<InetAddress> address(String text) {
    boolean six = text.contains(":");
    if (!six && !IPV4.matcher(text).matches()) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          InetAddress.getByName(six && !text.startsWith("[") ? "[" + text + "]" : text));
    } catch (UnknownHostException e) {
      return Optional.empty();
    }
  }
}
