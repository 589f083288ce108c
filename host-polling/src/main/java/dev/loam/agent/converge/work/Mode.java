package dev.loam.agent.converge.work;

/** How far an agent goes. */
public enum Mode {
  PLAN,
  APPLY,
  RUN
}
