package dev.loam.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.api.Provider;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.launcher.Commands;
import dev.loam.launcher.Invocation;
import java.io.PrintWriter;
import java.util.List;

/**
 * Serves a provider from an IDE, so that breakpoints work under real Terraform. It needs {@code
 * loam-host-terraform} on the class path.
 */
public final class Debug {
  private Debug() {}

  /**
   * Prints the {@code TF_REATTACH_PROVIDERS} to export, and serves until the JVM ends. It listens
   * on a Unix socket that only this user can reach.
   *
   * @param source the source in {@code required_providers}, such as "example.com/me/kafka"
   */
  public static void serve(Provider provider, String source) {
    PrintWriter console = new PrintWriter(System.out, true, UTF_8);
    List<ProviderSource> providers = List.of(new ProviderDefinition(provider, ""));
    Commands.run(
        new Invocation(
            "loam", () -> providers, System.getenv(), console, console, new Cancellation()),
        "terraform",
        "debug",
        source);
  }
}
