package dev.loam.export;

import dev.loam.launcher.Host;
import dev.loam.launcher.Invocation;

/** Adds the {@code export} command to the launcher. */
public final class ExportHost implements Host {
  @Override
  public String name() {
    return "export";
  }

  @Override
  public Object command(Invocation invocation) {
    return new ExportCommand(invocation);
  }
}
