package dev.loam.terraform;

import dev.loam.engine.concurrent.Daemons;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * The threads of a server. Handing work from thread to thread costs more than a small call does, so
 * a call is handed over once, and the thread that answers it also writes the reply.
 */
final class Threads {
  private static final Executor POOL = Executors.newCachedThreadPool(Daemons.named("loam-call"));
  private static final ThreadLocal<List<Runnable>> HELD = new ThreadLocal<>();

  private Threads() {}

  /** Runs a call's handler, which may block, off the thread that reads the connection. */
  static void answer(Runnable handler) {
    POOL.execute(handler);
  }

  /** Runs a task of the transport, which reads or writes a connection. */
  static void transport(Runnable task) {
    List<Runnable> held = HELD.get();
    if (held == null) {
      POOL.execute(task);
    } else {
      held.add(task);
    }
  }

  /** Sends a reply's headers, message and status in one write, where each would have its own. */
  static void inOneWrite(Runnable replying) {
    List<Runnable> held = new ArrayList<>(1);
    HELD.set(held);
    try {
      replying.run();
    } finally {
      HELD.remove();
      // The transport would take an interrupt that an author's code left behind for a broken
      // connection.
      Thread.interrupted();
      held.forEach(Runnable::run);
    }
  }
}
