package dev.loam.agent.state;

/**
 * A command for the agent that has the state's lock.
 *
 * @param argument the id of an import
 */
public record Instruction(long id, Verb verb, String address, String argument) {
  /** What is asked. The state holds these names. */
  public enum Verb {
    IMPORT,
    FORGET,
    REPLACE,
    UNTAINT,
    CHECK
  }
}
