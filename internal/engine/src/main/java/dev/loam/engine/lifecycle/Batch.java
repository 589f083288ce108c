package dev.loam.engine.lifecycle;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * A meeting point for the passes of several objects of one type, each on its own thread. Once every
 * pass is waiting for the provider, those at the earliest stage are served in one call. So a pass
 * reads the same whether or not it is batched.
 */
public final class Batch {
  private final NavigableMap<Integer, Group> waiting = new TreeMap<>();

  /** A batch counts as one against each limit, so its members send what is not batched in turn. */
  final Semaphore turn = new Semaphore(1, true);

  private int running;

  private static final class Group {
    final List<Object> items = new ArrayList<>();
    final Semaphore served = new Semaphore(0);
    boolean released;
    boolean taken;
  }

  /** Starts a batch of this many passes. Each must {@link #leave} when it ends. */
  public Batch(int members) {
    running = members;
  }

  /**
   * Returns when {@code item} has been served, by the {@code serve} of one member of its stage.
   *
   * @throws InterruptedException if it was interrupted before it was served
   */
  @SuppressWarnings("unchecked") // The members of a stage all bring the same kind of item.
  public <T> void join(int stage, T item, Consumer<List<T>> serve) throws InterruptedException {
    Group group;
    boolean leads;
    synchronized (this) {
      group = waiting.computeIfAbsent(stage, any -> new Group());
      group.items.add(item);
      leave();
      awaitRelease(stage, group, item);
      leads = !group.taken;
      group.taken = true;
    }
    if (!leads) {
      group.served.acquireUninterruptibly();
      return;
    }
    try {
      serve.accept((List<T>) group.items);
    } finally {
      group.served.release(group.items.size());
    }
  }

  private synchronized void awaitRelease(int stage, Group group, Object item)
      throws InterruptedException {
    try {
      while (!group.released) {
        wait();
      }
    } catch (InterruptedException e) {
      if (group.released) {
        Thread.currentThread().interrupt();
        return;
      }
      running++;
      group.items.remove(item);
      if (group.items.isEmpty()) {
        waiting.remove(stage);
      }
      throw e;
    }
  }

  /** Says that one pass will bring no more, so that the others need not wait for it. */
  public synchronized void leave() {
    if (--running == 0 && !waiting.isEmpty()) {
      Group next = waiting.pollFirstEntry().getValue();
      next.released = true;
      running = next.items.size();
      notifyAll();
    }
  }
}
