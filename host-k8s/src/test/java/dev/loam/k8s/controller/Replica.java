package dev.loam.k8s.controller;

import dev.loam.engine.concurrent.Daemons;
import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.engine.value.JsonObject;
import dev.loam.k8s.cluster.ObjectKey;
import dev.loam.k8s.cluster.Scope;
import dev.loam.k8s.kind.Kind;
import dev.loam.monitoring.Monitor;
import dev.loam.reconciler.schedule.Scheduler;
import dev.loam.schema.Value;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.awaitility.Awaitility;

/**
 * One controller with its own caches, which does nothing until a test says so. Its watches lag
 * until they are given events. Its pass can pause at any request or provider call while other
 * things happen, and only one thread ever runs.
 */
final class Replica implements Controller.Driver, InMemoryHttp.Server, AutoCloseable {
  static final Duration POLL = Duration.ofMinutes(1);

  private final class Watch {
    final String plural;
    final Consumer<String> events;
    int seen;

    Watch(String plural, int seen, Consumer<String> events) {
      this.plural = plural;
      this.seen = seen;
      this.events = events;
    }

    void deliver(int most) {
      for (int left = most; left > 0 && seen < world.server.log.size(); ) {
        FakeApiServer.Event event = world.server.log.get(seen++);
        if (event.plural().equals(plural)) {
          left--;
          send(event.type(), event.object());
        }
      }
    }

    void send(String type, Value object) {
      events.accept(new JsonObject().put("type", type).put("object", object).toString());
    }
  }

  /** Is asked at each point where a pass could pause. */
  BooleanSupplier pauses = () -> false;

  /** Is asked whether a request fails, before it takes effect and after. */
  BooleanSupplier fails = () -> false;

  /** Counts all requests but those of its watches. */
  int requests;

  private final World world;
  private final String name;
  private final Controller controller;
  private final Scheduler<ObjectKey> scheduler;
  private final Map<String, Watch> watches = new ConcurrentSkipListMap<>();
  private final Deque<Runnable> due = new ArrayDeque<>();
  private final Semaphore stopped = new Semaphore(0);
  private final Semaphore resumed = new Semaphore(0);
  private boolean leading;
  private boolean paused;

  Replica(World world, String name) {
    this.name = name;
    this.world = world;
    scheduler =
        new Scheduler<>(() -> Duration.between(World.START, world.now).toNanos(), new Random(0));
    List<Kind> kinds =
        Kind.of(
            List.of(new ProviderDefinition(new Boxes(world.store, this::pausePoint), "")),
            Kind.GROUP_SUFFIX,
            List.of());
    controller =
        new Controller(
            InMemoryHttp.client(this),
            new Scope(kinds, "home", List.of(), Map.of(), "all"),
            new ControllerSettings(
                POLL, 1, 1e9, Duration.ofSeconds(15), Duration.ZERO, Map.of(), Optional.empty()),
            new Monitor(),
            this,
            () -> world.now);
    controller.caches.start();
  }

  void setLeading(boolean leads) {
    leading = leads;
    if (leads) {
      controller.elected();
    }
  }

  boolean isPaused() {
    return paused;
  }

  /**
   * Goes on with the paused pass or starts the next, until that ends or pauses. Returns false if
   * none is due.
   */
  boolean work() {
    if (paused) {
      paused = false;
      resumed.release();
    } else {
      scheduler.start().stream()
          .flatMap(List::stream)
          .forEach(
              key ->
                  due.add(
                      () -> {
                        controller.pass(key);
                        scheduler.finish(key);
                      }));
      Runnable next = due.poll();
      if (next == null) {
        return false;
      }
      Daemons.named("replica")
          .newThread(
              () -> {
                try {
                  next.run();
                } finally {
                  stopped.release();
                }
              })
          .start();
    }
    stopped.acquireUninterruptibly();
    return true;
  }

  private void pausePoint() {
    if (pauses.getAsBoolean()) {
      paused = true;
      stopped.release();
      resumed.acquireUninterruptibly();
    }
  }

  /** Gives each watch up to so many of the events that it has not seen. */
  void deliver(int most) {
    watches.values().forEach(watch -> watch.deliver(most));
  }

  void deliver(String plural, int most) {
    watches.get(plural).deliver(most);
  }

  /** Loses the events that a watch has not seen. The client then lists and watches again. */
  void expire(String plural) {
    watches.remove(plural).send("ERROR", FakeApiServer.refusal(410).body());
    Awaitility.await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(1))
        .until(() -> watches.containsKey(plural));
  }

  @Override
  public FakeApiServer.Answer answer(String method, URI uri, Value body) {
    if (FakeApiServer.isList(method, uri)
        && FakeApiServer.parameter(uri, "labelSelector").isEmpty()) {
      return world.server.answer(method, uri, body);
    }
    requests++;
    pausePoint();
    if (fails.getAsBoolean()) {
      return FakeApiServer.refusal(503);
    }
    FakeApiServer.Answer answer = world.server.answer(method, uri, body);
    Value about = answer.body().get("metadata").get("annotations").get("loam.dev/object");
    world.story.add(
        "    %s: %s %s: %d"
            .formatted(
                name,
                method,
                about.isPresent()
                    ? "state of " + about
                    : uri.getPath().replaceFirst(".*/(shop|home)/", ""),
                answer.code()));
    pausePoint();
    return fails.getAsBoolean() ? FakeApiServer.refusal(504) : answer;
  }

  @Override
  public void watch(URI uri, Consumer<String> events) {
    String plural = FakeApiServer.plural(uri);
    watches.put(
        plural,
        new Watch(
            plural,
            Integer.parseInt(FakeApiServer.parameter(uri, "resourceVersion").orElseThrow()),
            events));
  }

  @Override
  public boolean isLeading() {
    return leading;
  }

  @Override
  public void schedule(Consumer<Scheduler<ObjectKey>> request) {
    request.accept(scheduler);
  }

  @Override
  public void inBackground(Runnable work) {
    due.add(work);
  }

  /** Lets a paused pass end first, so that its thread does. */
  @Override
  public void close() {
    pauses = () -> false;
    fails = () -> false;
    if (paused) {
      work();
    }
    controller.close();
    controller.cluster.client.close();
  }
}
