package dev.loam.agent.state;

import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.diagnostic.Failure;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The table through which a command reaches a running agent, and gets its answer. A row lasts only
 * as long as its command.
 */
public final class Inbox {
  static final Database.Write CREATE =
      Database.Write.of(
          "CREATE TABLE IF NOT EXISTS inbox (id INTEGER PRIMARY KEY, verb TEXT NOT NULL, address"
              + " TEXT NOT NULL, argument TEXT NOT NULL, taken INTEGER NOT NULL, answer TEXT)");
  private static final Duration LOOK_EVERY = Duration.ofMillis(100);
  private static final int LOOKS_UNTIL_TAKEN = 100;

  private Inbox() {}

  /**
   * Gives an instruction to a running agent, and waits until it has been carried out.
   *
   * @return false if no agent has taken it, as when the lock is that of an apply
   * @throws Failure if the agent refuses it, or ends first
   */
  public static boolean send(
      Path stateFile, Instruction.Verb verb, String address, String argument, Cancellation stop)
      throws InterruptedException {
    long id = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE);
    try (Database database = Database.open(stateFile)) {
      database.commit(
          List.of(
              CREATE,
              Database.Write.of(
                  "INSERT INTO inbox VALUES (?, ?, ?, ?, 0, NULL)",
                  id,
                  verb.name(),
                  address,
                  argument)));
      try {
        for (int looks = 1; !stop.await(LOOK_EVERY); looks++) {
          if (looks == LOOKS_UNTIL_TAKEN) {
            database.commit(
                List.of(Database.Write.of("DELETE FROM inbox WHERE id = ? AND NOT taken", id)));
          }
          boolean ended = !StateLock.isHeld(stateFile);
          List<Optional<String>> answers = new ArrayList<>();
          database.query(
              "SELECT answer FROM inbox WHERE id = " + id,
              row -> answers.add(Optional.ofNullable(row.getString(1))));
          if (answers.isEmpty() || answers.get(0).equals(Optional.of(""))) {
            return !answers.isEmpty();
          }
          if (answers.get(0).isPresent() || ended) {
            throw Failure.of(
                answers
                    .get(0)
                    .orElse(
                        "The agent ended before it answered. The audit command says whether it did"
                            + " this."),
                "");
          }
        }
        throw Failure.of("Cancelled", "The running agent may still do it.");
      } finally {
        database.commit(List.of(Database.Write.of("DELETE FROM inbox WHERE id = ?", id)));
      }
    }
  }

  /** Returns the new instructions. One that its sender withdraws meanwhile is left out. */
  static List<Instruction> take(Database database) {
    List<Instruction> waiting = read(database, "NOT taken");
    if (waiting.isEmpty()) {
      return waiting;
    }
    database.commit(
        waiting.stream()
            .map(each -> Database.Write.of("UPDATE inbox SET taken = 1 WHERE id = ?", each.id()))
            .toList());
    return read(database, "taken").stream().filter(waiting::contains).toList();
  }

  private static List<Instruction> read(Database database, String condition) {
    List<Instruction> found = new ArrayList<>();
    database.query(
        "SELECT id, verb, address, argument FROM inbox WHERE " + condition,
        row ->
            found.add(
                new Instruction(
                    row.getLong(1),
                    Instruction.Verb.valueOf(row.getString(2)),
                    row.getString(3),
                    row.getString(4))));
    return found;
  }

  static Database.Write answer(Instruction instruction, Optional<String> refusal) {
    return Database.Write.of(
        "UPDATE inbox SET answer = ? WHERE id = ?", refusal.orElse(""), instruction.id());
  }
}
