package dev.loam.openapi;

import dev.loam.launcher.Host;
import dev.loam.launcher.Invocation;
import java.util.List;
import picocli.CommandLine.Command;

/** Adds the {@code openapi} command to the launcher. */
public final class OpenApiHost implements Host {
  @Command(description = "Generate a provider from an OpenAPI document.")
  private static final class Parent {}

  @Override
  public String name() {
    return "openapi";
  }

  @Override
  public Object command(Invocation invocation) {
    return new Parent();
  }

  @Override
  public List<?> subcommands(Invocation invocation) {
    return List.of(new InitCommand(invocation), new DiscoverCommand(invocation));
  }
}
