package dev.loam.agent.command;

import dev.loam.agent.state.Approval;
import dev.loam.agent.state.Status;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.concurrent.Daemons;
import dev.loam.launcher.Invocation;
import dev.loam.reconciler.change.Phase;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Asks the person at a terminal, if there is one. */
final class Prompt {
  private final Invocation invocation;

  Prompt(Invocation invocation) {
    this.invocation = invocation;
  }

  /** Returns the approvals that would lift some holds, one for each. */
  static List<Approval> approvals(Map<String, Status> statuses) {
    return statuses.entrySet().stream()
        .filter(entry -> entry.getValue().canBeApproved() && entry.getValue().phase() == Phase.HELD)
        .map(entry -> new Approval(entry.getValue().token(), entry.getKey(), ""))
        .toList();
  }

  boolean canAsk() {
    return invocation.terminal().isPresent() && !invocation.stop().isCancelled();
  }

  /** Asks a question, and returns whether the answer is yes. */
  boolean agrees(String question) {
    PrintWriter out = invocation.out();
    out.print("\n" + question + " Only \"yes\" approves: ");
    out.flush();
    boolean agreed = answer(invocation.terminal().orElseThrow()).strip().equals("yes");
    if (!agreed) {
      out.println("Nothing was approved.");
    }
    return agreed;
  }

  /** A read of the terminal cannot be interrupted, and Ctrl-C must still end the command. */
  private String answer(BufferedReader terminal) {
    CompletableFuture<String> answer = new CompletableFuture<>();
    Daemons.named("loam-prompt")
        .newThread(
            () -> {
              try {
                answer.complete(Objects.toString(terminal.readLine(), ""));
              } catch (IOException closed) {
                answer.complete("");
              }
            })
        .start();
    try (Cancellation.Subscription unused =
        invocation.stop().subscribe(() -> answer.complete(""))) {
      return answer.join();
    }
  }
}
