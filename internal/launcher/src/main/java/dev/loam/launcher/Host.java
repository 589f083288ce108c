package dev.loam.launcher;

import java.util.List;
import java.util.ServiceLoader;

/** A way of running providers that has commands. It is found through {@link ServiceLoader}. */
public interface Host {
  /** Returns the name of its command. */
  String name();

  /** Returns a picocli command, which becomes a subcommand of the launcher. */
  Object command(Invocation invocation);

  /** Returns the picocli commands under that one. */
  default List<?> subcommands(Invocation invocation) {
    return List.of();
  }
}
