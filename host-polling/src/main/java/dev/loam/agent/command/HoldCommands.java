package dev.loam.agent.command;

import static java.util.Objects.requireNonNull;

import dev.loam.agent.config.reference.Address;
import dev.loam.agent.state.Approval;
import dev.loam.agent.state.StateView;
import dev.loam.agent.state.Status;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.launcher.Invocation;
import dev.loam.reconciler.change.Phase;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that answer what the agent has held. A running agent acts on them at once. */
final class HoldCommands {
  private static final Duration LONGEST_LIFE = Duration.ofDays(366);

  private HoldCommands() {}

  static List<AgentCommand> all(Invocation invocation) {
    return List.of(
        new Approve(invocation),
        new ListApprovals(invocation),
        new Withdraw(invocation),
        new Resolve(invocation));
  }

  @Command(
      name = "approve",
      description =
          "Approve held changes, or the edit that a plan has shown. The status command shows what"
              + " each would do.")
  private static final class Approve extends AgentCommand.OnState {
    @Parameters(
        arity = "0..*",
        paramLabel = "TOKEN|ADDRESS",
        description =
            "The token that a hold or a plan has printed, or a resource that a hold covers.")
    private List<String> named = new ArrayList<>();

    @Option(names = "--all", description = "Approve everything that is waiting for approval.")
    private boolean all;

    @Option(
        names = "--expires",
        paramLabel = "DURATION",
        description = "How long the approval lasts. Default: 168h, which is a week.")
    private Duration life = Approval.DEFAULT_LIFE;

    Approve(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) {
      if (all != named.isEmpty()) {
        throw Failure.of("Nothing approved", "Give either tokens, addresses or --all.");
      }
      if (life.isZero() || life.compareTo(LONGEST_LIFE) > 0) {
        throw Failure.of(
            "Nothing approved", "--expires must be more than zero, and a year at most.");
      }
      try (StateView state = new StateView(store())) {
        Map<String, Status> statuses = state.statuses();
        statuses.values().removeIf(status -> !status.canBeApproved());
        Set<String> tokens =
            named.stream().map(each -> token(each, statuses)).collect(Collectors.toSet());
        List<Approval> held =
            Prompt.approvals(statuses).stream()
                .filter(each -> all || tokens.contains(each.token()))
                .toList();
        List<Approval> approvals =
            Stream.concat(
                    held.stream(),
                    tokens.stream()
                        .filter(
                            token ->
                                Approval.isTokenOfEdit(token)
                                    && held.stream().noneMatch(each -> each.token().equals(token)))
                        .map(token -> new Approval(token, "", "")))
                .toList();
        if (approvals.isEmpty()) {
          say(printer, "Nothing is waiting for approval.");
          return 0;
        }
        // Whoever gives a token has read its hold. An address may be held for something else by
        // now.
        if (!tokens.containsAll(named) || all) {
          held.forEach(
              each ->
                  say(
                      printer,
                      each.address()
                          + ": "
                          + requireNonNull(statuses.get(each.address())).message()));
          Prompt prompt = new Prompt(invocation);
          if (!json && prompt.canAsk() && !prompt.agrees("Approve this?")) {
            return 1;
          }
        }
        Instant expires = state.requests().approve(approvals, life).truncatedTo(ChronoUnit.SECONDS);
        approvals.forEach(
            approval ->
                printer.print(
                    Printer.Tone.GOOD,
                    approval.address().isEmpty()
                        ? approval.token()
                            + ": approved until "
                            + expires
                            + ". An agent with --approval manual applies that edit when it gets it."
                        : approval.address() + ": approved",
                    Printer.event("approved")
                        .put("address", approval.address())
                        .put("token", approval.token())
                        .put("expires", expires.toString())));
        if (!json && !held.isEmpty() && store().holder().isEmpty()) {
          say(printer, "No agent is running, so run apply to go on.");
        }
      }
      return 0;
    }

    private static String token(String typed, Map<String, Status> held) {
      if (typed.contains(".")) {
        return lookUp(
                held,
                Address.normalize(typed),
                "It is not waiting for approval. The status command says what it needs.")
            .token();
      }
      if (!Approval.isTokenOfEdit(typed)
          && held.values().stream().noneMatch(status -> status.token().equals(typed))) {
        throw Failure.of(
            "Nothing approved",
            "No hold has the token "
                + typed
                + ". What it stood for may have changed since: the status command shows what is"
                + " held now.");
      }
      return typed;
    }

    private static void say(Printer printer, String message) {
      printer.notice(Printer.Tone.NOTABLE, message);
    }
  }

  @Command(
      name = "approvals",
      description = "List the approvals that have not been used up, and have not expired.")
  private static final class ListApprovals extends AgentCommand.OnState {
    ListApprovals(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) {
      try (StateView state = new StateView(store())) {
        state
            .approvals()
            .values()
            .forEach(
                approval -> {
                  String expires =
                      approval.expires().equals(Instant.MAX)
                          ? "it is used"
                          : approval.expires().truncatedTo(ChronoUnit.SECONDS).toString();
                  printer.print(
                      Printer.Tone.PLAIN,
                      approval.token()
                          + "  "
                          + (Approval.isTokenOfEdit(approval.token())
                              ? "an edit"
                              : approval.address())
                          + "  approved"
                          + (approval.who().isEmpty() ? "" : " by " + approval.who())
                          + " until "
                          + expires,
                      Printer.event("approval")
                          .put("token", approval.token())
                          .put("address", approval.address())
                          .put("who", approval.who())
                          .put("expires", approval.expires().equals(Instant.MAX) ? null : expires));
                });
      }
      return 0;
    }
  }

  @Command(
      name = "withdraw",
      description = "Take back an approval. Changes that have begun are finished.")
  private static final class Withdraw extends AgentCommand.OnState {
    @Parameters(paramLabel = "TOKEN", description = "A token that the approvals command lists.")
    private String token;

    Withdraw(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) throws InterruptedException {
      try (StateView state = new StateView(store())) {
        state
            .requests()
            .withdraw(
                lookUp(
                    state.approvals(),
                    token,
                    "It is not approved, or has been used. The audit command says which."));
      }
      awaitAgent(printer);
      printer.print(
          Printer.Tone.GOOD, token + ": withdrawn", Printer.event("withdrawn").put("token", token));
      return 0;
    }
  }

  @Command(
      name = "resolve",
      description =
          "After a create whose outcome is unknown, tell the agent whether the object exists.")
  private static final class Resolve extends AgentCommand.OnState {
    @Parameters(paramLabel = "ADDRESS", description = "A resource, such as postgres_role.app.")
    private String address;

    @Option(
        names = "--id",
        paramLabel = "ID",
        description = "The object exists, and has this import id.")
    private String id = "";

    @Option(
        names = "--not-created",
        description = "The object does not exist. The agent will create it.")
    private boolean notCreated;

    Resolve(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Printer printer) {
      address = Address.normalize(address);
      if (notCreated != id.isEmpty()) {
        throw Failure.of("Nothing resolved", "Give either --id or --not-created.");
      }
      try (StateView state = new StateView(store())) {
        // A create that is still running looks like one with an unknown outcome. An answer given
        // now would wrongly apply if it later failed.
        boolean running =
            Optional.ofNullable(state.statuses().get(address))
                .filter(status -> status.phase() == Phase.CHANGING)
                .isPresent();
        Map<String, Optional<String>> tokens = new TreeMap<>();
        state.statuses().keySet().forEach(known -> tokens.put(known, Optional.empty()));
        state.summaries().forEach((known, record) -> tokens.put(known, record.outcomeToken()));
        String token =
            lookUp(tokens, address, "It is not in the state.")
                .filter(any -> !running)
                .orElseThrow(
                    () ->
                        Failure.of(
                            address,
                            running
                                ? "Its create may still be running. If the agent has died, run"
                                    + " apply first, which looks for the object and holds the"
                                    + " resource if it cannot tell."
                                : "It has no create whose outcome is unknown."));
        var unused =
            state
                .requests()
                .approve(List.of(new Approval(token, address, id)), Approval.DEFAULT_LIFE);
      }
      printer.print(
          Printer.Tone.GOOD,
          address
              + ": a running agent, or the next apply, will "
              + (notCreated ? "create it." : "import " + id + "."),
          Printer.event("resolved").put("address", address));
      return 0;
    }
  }
}
