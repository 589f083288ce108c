package dev.loam.monitoring;

import dev.loam.engine.diagnostic.Failure;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that turns the endpoints on. */
public final class ListenOption {
  private static final Pattern ADDRESS = Pattern.compile("(?:(.*):)?(\\d{1,5})");

  @Option(
      names = "--listen",
      paramLabel = "[HOST:]PORT",
      description = "Serve /healthz, /readyz and /metrics, on loopback unless a host is given.")
  private @Nullable String address;

  /** Returns a monitor, which listens only if the option was given. */
  public Monitor open() {
    if (address == null) {
      return new Monitor();
    }
    Matcher parts = ADDRESS.matcher(address);
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > 0xffff) {
      throw Failure.of(
          "Invalid --listen",
          "Write a port, such as 9090, or a host and a port, such as 0.0.0.0:9090.");
    }
    String host = parts.group(1) == null || parts.group(1).isEmpty() ? "127.0.0.1" : parts.group(1);
    try {
      return new Monitor(new InetSocketAddress(host, Integer.parseInt(parts.group(2))));
    } catch (IOException e) {
      throw Failure.of("Cannot listen on " + address, String.valueOf(e.getMessage()));
    }
  }
}
