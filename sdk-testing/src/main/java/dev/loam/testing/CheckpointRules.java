package dev.loam.testing;

import static java.util.Objects.requireNonNull;

import dev.loam.api.Action;
import dev.loam.api.Context;
import dev.loam.api.DataSource;
import dev.loam.api.Ephemeral;
import dev.loam.api.Resource;
import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Holds a {@link TestContext}'s checkpoints to the hosts' rules. A test passes one context to any
 * method, so only the stack shows which operation is running.
 */
final class CheckpointRules {
  private static final Set<String> WRITES = Set.of("create", "update", "applyAll");
  private static final Map<Class<?>, Set<String>> OPERATIONS =
      Map.of(
          Resource.class,
              Set.of(
                  "create",
                  "update",
                  "applyAll",
                  "read",
                  "readAll",
                  "delete",
                  "load",
                  "find",
                  "list"),
          DataSource.class, Set.of("read"),
          Ephemeral.class, Set.of("open", "renew", "close"),
          Action.class, Set.of("run"));

  private CheckpointRules() {}

  static void check(Object made) {
    // The outermost operation counts, since a create may call read, and a read may call update.
    Optional<StackFrame> operation =
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
            .walk(frames -> frames.filter(CheckpointRules::isOperation).reduce((in, out) -> out));
    if (operation.isPresent() && !WRITES.contains(operation.get().getMethodName())) {
      throw new IllegalStateException("only create and update can make a checkpoint");
    }
    operation.ifPresent(frame -> AuthorModels.checkCheckpoint(frame.getDeclaringClass(), made));
    requireNonNull(made, "a checkpoint cannot be null");
  }

  private static boolean isOperation(StackFrame frame) {
    return OPERATIONS.entrySet().stream()
            .anyMatch(
                kind ->
                    kind.getKey().isAssignableFrom(frame.getDeclaringClass())
                        && kind.getValue().contains(frame.getMethodName()))
        && frame.getMethodType().parameterList().stream()
            .anyMatch(type -> type == Context.class || type == List.class);
  }
}
