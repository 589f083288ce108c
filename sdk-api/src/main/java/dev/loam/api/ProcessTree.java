package dev.loam.api;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Ends a process with all that it started. */
final class ProcessTree {
  private ProcessTree() {}

  /**
   * Asks the process to end, so that it can wind its children down, then asks those that it left,
   * and kills whatever outlasts the grace.
   */
  static void end(Process process, Duration grace, boolean leadsGroup) {
    Instant deadline = Instant.now().plus(grace);

    Set<ProcessHandle> tree = new HashSet<>(process.descendants().toList());
    process.toHandle().destroy();
    process.onExit().completeOnTimeout(process, grace.toMillis(), TimeUnit.MILLISECONDS).join();
    if (!process.isAlive()) {
      tree.forEach(ProcessHandle::destroy);
      await(tree, deadline);
    }
    tree.add(process.toHandle());
    tree.addAll(tree.stream().flatMap(ProcessHandle::descendants).toList());
    if (leadsGroup) {
      killGroup(process).ifPresent(killer -> killer.onExit().join());
    }
    tree.forEach(ProcessHandle::destroyForcibly);

    process.onExit().join();
  }

  /** Waits for processes to end. Java counts a zombie as alive, but a zombie has no command. */
  private static void await(Set<ProcessHandle> processes, Instant deadline) {
    while (Instant.now().isBefore(deadline)
        && processes.stream().anyMatch(process -> process.info().command().isPresent())) {
      new CompletableFuture<Boolean>().completeOnTimeout(true, 20, TimeUnit.MILLISECONDS).join();
    }
  }

  /** Java cannot signal a group. */
  private static Optional<Process> killGroup(Process leader) {
    try {
      return Optional.of(
          new ProcessBuilder("/bin/sh", "-c", "kill -s KILL -- -" + leader.pid()).start());
    } catch (IOException e) {
      System.getLogger(ProcessTree.class.getName())
          .log(System.Logger.Level.WARNING, "Cannot kill a process group", e);
      return Optional.empty();
    }
  }
}
