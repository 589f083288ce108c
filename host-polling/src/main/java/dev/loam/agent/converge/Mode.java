package dev.loam.agent.converge;

/** How far an agent goes. */
public enum Mode {
  PLAN,
  APPLY,
  RUN
}
