package dev.loam.api;

import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Ends a process with all that it started. */
final class ProcessTree {
  private ProcessTree() {}

  /**
   * Asks the process alone to end, so that it can wind its children down, and then kills whatever
   * is left.
   */
  static void end(Process process, Duration grace, boolean leadsGroup) {
    Set<ProcessHandle> tree = new HashSet<>(process.descendants().toList());
    process.toHandle().destroy();
    process.onExit().completeOnTimeout(process, grace.toMillis(), TimeUnit.MILLISECONDS).join();
    tree.add(process.toHandle());
    tree.addAll(tree.stream().flatMap(ProcessHandle::descendants).toList());
    if (leadsGroup) {
      try {
        // Java cannot signal a group.
        new ProcessBuilder("/bin/sh", "-c", "kill -s KILL -- -" + process.pid())
            .start()
            .onExit()
            .join();
      } catch (IOException e) {
        System.getLogger(ProcessTree.class.getName())
            .log(System.Logger.Level.WARNING, "Cannot kill a process group", e);
      }
    }
    tree.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }
}
