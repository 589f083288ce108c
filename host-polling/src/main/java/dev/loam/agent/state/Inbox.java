package dev.loam.agent.state;

import dev.loam.agent.store.Database;
import dev.loam.agent.store.Store;
import dev.loam.agent.store.Table;
import dev.loam.agent.store.Write;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.diagnostic.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * The table through which a command reaches a running agent, and gets its answer. A row lasts only
 * as long as its command.
 */
public final class Inbox {
  private static final Duration LOOK_EVERY = Duration.ofMillis(100);
  private static final int LOOKS_UNTIL_TAKEN = 100;
  private static final int LOOKS_PER_SIGN_OF_LIFE = 10;

  private static final String UNANSWERED =
      "The agent ended before it answered. The audit command says whether it did this.";

  private Inbox() {}

  /**
   * Gives an instruction to a running agent, and waits until it has been carried out.
   *
   * @return false if no agent has taken it, as when the lock is that of an apply
   * @throws Failure if the agent refuses it, or ends first
   */
  public static boolean send(
      Store store, Instruction.Verb verb, String address, String argument, Cancellation stop)
      throws InterruptedException {
    if (store.holder().isEmpty()) {
      return false;
    }
    String id = UUID.randomUUID().toString();
    try (Database database = store.open()) {
      database.commit(List.of(Write.insert(Table.INBOX, id, verb.name(), address, argument, "0")));
      try {
        for (int looks = 1; !stop.await(LOOK_EVERY); looks++) {
          boolean ended = looks % LOOKS_PER_SIGN_OF_LIFE == 0 && store.holder().isEmpty();
          if (ended || looks == LOOKS_UNTIL_TAKEN) {
            database.commit(List.of(Write.delete(Table.INBOX, id).and("taken", "0")));
          }
          Map<String, String> row = rows(database).get(id);
          if (row == null || "".equals(row.get("answer"))) {
            return row != null;
          }
          if (row.containsKey("answer") || ended) {
            throw Failure.of(row.getOrDefault("answer", UNANSWERED), "");
          }
        }
        throw Failure.of("Cancelled", "The running agent may still do it.");
      } finally {
        database.commit(List.of(Write.delete(Table.INBOX, id)));
      }
    }
  }

  /**
   * Returns the new instructions with some verbs. One that its sender withdraws meanwhile is left
   * out.
   */
  static List<Instruction> take(Database database, Journal journal, Set<Instruction.Verb> verbs) {
    List<Instruction> waiting = new ArrayList<>();
    rows(database)
        .forEach(
            (id, row) ->
                verbs.stream()
                    .filter(
                        verb -> verb.name().equals(row.get("verb")) && "0".equals(row.get("taken")))
                    .forEach(
                        verb ->
                            waiting.add(
                                new Instruction(
                                    id,
                                    verb,
                                    StateView.text(row, "address"),
                                    StateView.text(row, "argument"),
                                    StateView.text(row, "who")))));
    if (!waiting.isEmpty()) {
      journal.write(
          waiting.stream()
              .map(each -> Write.update(Table.INBOX, each.id(), "taken", "1"))
              .toList());
      Set<String> left = rows(database).keySet();
      waiting.removeIf(each -> !left.contains(each.id()));
    }
    return waiting;
  }

  /**
   * Returns the writes that turn down what an earlier agent has left, so that no command is carried
   * out late.
   */
  static List<Write> reset(Database database) {
    List<Write> writes = new ArrayList<>();
    rows(database)
        .forEach(
            (id, row) ->
                writes.addAll(
                    row.containsKey("answer")
                        ? List.of(Write.delete(Table.INBOX, id))
                        : List.of(
                            Write.update(Table.INBOX, id, "taken", "1")
                                .and("answer", UNANSWERED))));
    return writes;
  }

  private static Map<String, Map<String, String>> rows(Database database) {
    Map<String, Map<String, String>> rows = new LinkedHashMap<>();
    database.read(Table.INBOX, row -> rows.put(StateView.text(row, "id"), row));
    return rows;
  }

  static Write answer(Instruction instruction, Optional<String> refusal) {
    return Write.update(Table.INBOX, instruction.id(), "answer", refusal.orElse(""));
  }
}
