package dev.loam.agent.command;

import dev.loam.agent.state.Inbox;
import dev.loam.agent.state.Instruction;
import dev.loam.agent.state.State;
import dev.loam.agent.store.Store;
import dev.loam.agent.store.WarmUp;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.launcher.Invocation;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What each of the agent's commands has: a way to print for people or for scripts. */
abstract class AgentCommand implements Callable<Integer> {
  enum Color {
    AUTO,
    ALWAYS,
    NEVER
  }

  final Invocation invocation;

  @Option(names = "--json", description = "Print JSON, one value on each line.")
  boolean json;

  @Option(
      names = "--color",
      paramLabel = "auto|always|never",
      description = "By default, only a terminal gets colour.")
  private Color color = Color.AUTO;

  AgentCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  abstract int run(Printer printer) throws InterruptedException;

  @Override
  @SuppressWarnings(
      "SystemConsoleNull") // The launcher picks the console that is null without a terminal.
  public final Integer call() throws InterruptedException {
    boolean terminal =
        System.console() != null
            && !invocation.environment().containsKey("NO_COLOR")
            && !invocation.environment().getOrDefault("TERM", "dumb").equals("dumb");
    Printer printer =
        new Printer(invocation, json, color == Color.ALWAYS || (color == Color.AUTO && terminal));
    try (WarmUp unused = this instanceof OnState command ? new WarmUp(command.store()) : null) {
      return run(printer);
    } catch (Failure failure) {
      failure
          .errors()
          .forEach(
              error ->
                  printer.problem(
                      Printer.Tone.BAD,
                      "Error: " + error,
                      Printer.event("error").put("message", error.toString())));
      return 1;
    }
  }

  /** A command that works on a state. */
  abstract static class OnState extends AgentCommand {
    @Option(
        names = "--state",
        required = true,
        paramLabel = "FILE|URL",
        description = "The state: a file, or postgresql://USER@HOST:PORT/DATABASE.")
    private String state;

    private @Nullable Store store;

    OnState(Invocation invocation) {
      super(invocation);
    }

    Store store() {
      if (store == null) {
        store = Store.of(state, invocation.environment());
      }
      return store;
    }

    /** Has the agent that is running carry out an instruction, and returns false if none is. */
    boolean instruct(Instruction.Verb verb, String address, String argument)
        throws InterruptedException {
      return Inbox.send(store(), verb, address, argument, invocation.stop());
    }

    /** Returns once a running agent has seen what this command has written. */
    void awaitAgent(Printer printer) throws InterruptedException {
      if (!instruct(Instruction.Verb.CATCH_UP, "", "") && store().holder().isPresent()) {
        printer.warning(
            "", "This is recorded, but the agent that has the lock has not answered yet.");
      }
    }

    /** Locks the state, which must exist. */
    State lockState() {
      return State.open(
          store()
              .lock(
                  () -> {
                    throw store().missing(".");
                  }));
    }

    static <T> T lookUp(Map<String, T> known, String name, String problem) {
      T found = known.get(name);
      if (found == null) {
        throw Failure.of(name, problem + Suggestion.among(known.keySet(), name));
      }
      return found;
    }
  }
}
