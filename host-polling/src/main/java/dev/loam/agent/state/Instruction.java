package dev.loam.agent.state;

/**
 * A command for the agent that has the state's lock.
 *
 * @param argument the id of an import
 * @param who the database role or the user that gave it
 */
public record Instruction(String id, Verb verb, String address, String argument, String who) {
  /** What is asked. The state holds these names. */
  public enum Verb {
    IMPORT,
    FORGET,
    REPLACE,
    UNTAINT,
    CHECK,
    /** Asks only that the agent has seen the latest pauses and approvals. */
    CATCH_UP
  }
}
