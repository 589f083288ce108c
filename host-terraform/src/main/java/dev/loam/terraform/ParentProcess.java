package dev.loam.terraform;

import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Terraform that this process serves. */
final class ParentProcess {
  private final Optional<ProcessHandle> process;
  private final boolean hadCommand;
  private final boolean hidden;

  /**
   * Takes its id from the launch script. The launcher on Windows gives none, and may have run
   * itself again as a child.
   */
  ParentProcess(@Nullable Long pid) {
    process =
        pid != null
            ? ProcessHandle.of(pid)
            : Stream.iterate(
                    ProcessHandle.current().parent(),
                    Optional::isPresent,
                    each -> each.flatMap(ProcessHandle::parent))
                .map(Optional::orElseThrow)
                .filter(
                    ancestor ->
                        !ancestor.info().command().equals(ProcessHandle.current().info().command()))
                .findFirst();
    hadCommand = hasCommand();
    hidden = pid == null && process.isEmpty();
  }

  /**
   * Returns whether it is running, or cannot be seen at all. One that has died and is not reaped
   * yet counts as alive to Java, but has no command.
   */
  boolean isAlive() {
    return hidden
        || (process.filter(ProcessHandle::isAlive).isPresent() && (!hadCommand || hasCommand()));
  }

  private boolean hasCommand() {
    return process.flatMap(handle -> handle.info().command()).isPresent();
  }
}
