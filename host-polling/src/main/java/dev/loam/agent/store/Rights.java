package dev.loam.agent.store;

/** What a database role other than the agent's may do with a state. */
public enum Rights {
  /** Reads everything, secrets too, as a plan must. It writes nothing. */
  READER,
  /** Sees statuses and the audit log, approves and gives commands. It reads no secret. */
  OPERATOR
}
