package dev.loam.agent.command;

import dev.loam.agent.state.StateView;
import dev.loam.agent.state.Status;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.concurrent.Daemons;
import dev.loam.launcher.Invocation;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Asks the person at a terminal whether to approve what an apply has just shown as held. */
final class Prompt {
  private final Invocation invocation;
  private final Path stateFile;

  Prompt(Invocation invocation, Path stateFile) {
    this.invocation = invocation;
    this.stateFile = stateFile;
  }

  /** Returns whether anything was approved. With no terminal, nothing is. */
  boolean approves(Map<String, Status> statuses) {
    List<StateView.Approval> approvals =
        statuses.entrySet().stream()
            .filter(entry -> entry.getValue().canBeApproved())
            .map(entry -> new StateView.Approval(entry.getValue().token(), entry.getKey(), ""))
            .toList();
    if (approvals.isEmpty() || invocation.terminal().isEmpty() || invocation.stop().isCancelled()) {
      return false;
    }
    PrintWriter out = invocation.out();
    out.println("\nHeld, for the reasons above:");
    approvals.forEach(approval -> out.println("  " + approval.address()));
    out.print(
        "Approve "
            + (approvals.size() == 1 ? "it" : "all of them")
            + " and go on? Only \"yes\" approves: ");
    out.flush();
    if (!answer(invocation.terminal().get()).strip().equals("yes")) {
      out.println("Nothing was approved.");
      return false;
    }
    try (StateView state = new StateView(stateFile)) {
      state.approve(approvals);
    }
    return true;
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
