package dev.loam.reconciler;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.reconciler.change.Held;
import dev.loam.reconciler.record.DesiredState;
import dev.loam.reconciler.record.ResourceRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One seeded story of a few resources under the {@link Reconciler}, with no thread, process or real
 * clock. After each step it checks that no object is lost, and the {@link Referee} sees each
 * change.
 */
final class Simulation {
  private static final int STEPS = 40;

  /** Objects that nobody touches, and by whose absence the other system can be told. */
  private static final int BYSTANDERS = 6;

  private static final List<String> TYPES = List.of(Cloud.NAMED, Cloud.KEYED, Cloud.OPAQUE);
  private static final Set<Held.Reason> ABOUT_THE_SYSTEM =
      Set.of(Held.Reason.TARGET_CHANGED, Held.Reason.MASS_DISAPPEARANCE);

  private final long seed;
  private final Faults faults;
  private final Random random;
  private final Cloud cloud;
  private final List<Entry> all = new ArrayList<>();
  private final List<Entry> active = new ArrayList<>();
  private final Set<Held.Reason> waived;
  private Leader leader;
  private String endpoint = "right";
  private int names;

  /** Prepares a story in which the holds for some reasons are lifted behind the referee's back. */
  Simulation(long seed, Set<Held.Reason> waived) {
    this.seed = seed;
    this.waived = waived;
    faults = new Faults(seed);
    random = faults.random;
    cloud = new Cloud(faults);
    leader = new Leader(faults, cloud, all);
  }

  /** Tells a story of edits alone, in which nothing may be held and each pass must converge. */
  List<String> withEditsOnly() {
    return told(
        () -> {
          for (int step = 0; step < STEPS / 2; step++) {
            Entry entry = any();
            edit(entry);
            if (random.nextInt(3) > 0) {
              pass(entry);
              Referee.require(entry.held == null, "held an edit", entry.held);
              Referee.require(hasConverged(entry), "did not converge", entry.address);
            }
          }
        });
  }

  /** Tells a story with every kind of fault, and then lets it come to rest. */
  List<String> withFaults() {
    return told(
        () -> {
          for (int step = 0; step < STEPS; step++) {
            faults.percent = List.of(0, 0, 10, 30, 80).get(random.nextInt(5));
            step(any());
            faults.interruptNever();
            checkNothingIsLost();
          }
          faults.percent = 0;
          swap(false, "right");
          active.forEach(this::comeToRest);
          checkNothingIsLost();
        });
  }

  private List<String> told(Runnable story) {
    try {
      for (int i = 0; i < BYSTANDERS + 3; i++) {
        String type = TYPES.get(random.nextInt(TYPES.size()));
        boolean isActive = i >= BYSTANDERS;
        Entry entry =
            new Entry(
                "r" + i,
                type,
                !type.equals(Cloud.NAMED) && random.nextBoolean(),
                isActive && random.nextInt(6) == 0);
        all.add(entry);
        if (isActive) {
          active.add(entry);
        }
        if (!isActive || random.nextBoolean()) {
          pass(entry);
        }
      }
      faults.advance(Cloud.CREATE_TIMEOUT);
      story.run();
      return faults.trace;
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          "Seed "
              + seed
              + " fails; -Dloam.seed="
              + seed
              + " runs it alone. "
              + e.getMessage()
              + "\n"
              + String.join("\n", faults.trace),
          e);
    }
  }

  private Entry any() {
    return active.get(random.nextInt(active.size()));
  }

  private void note(Entry entry, Object what) {
    faults.trace.add(entry.address + " (" + entry.type + "): " + what);
  }

  private void step(Entry entry) {
    faults.advance(Duration.ofSeconds(random.nextInt(8) == 0 ? 70 : 3));
    switch (random.nextInt(14)) {
      case 0, 1, 2, 3 -> edit(entry);
      case 4, 5 -> drift(entry);
      case 6, 7 -> importSomething(entry);
      case 8, 9 -> answer(entry);
      case 10 ->
          swap(!cloud.swapped && random.nextBoolean(), random.nextBoolean() ? "right" : "other");
      case 11 -> entry.protect = !entry.removed && !entry.protect && random.nextInt(3) == 0;
      case 12 -> faults.jump(Duration.ofHours(random.nextBoolean() ? 1 : -1));
      default -> {}
    }
    switch (random.nextInt(6)) {
      case 0 ->
          faults.interruptSoon(
              () -> {
                throw new Faults.Crash();
              });
      case 1 -> faults.interruptSoon(() -> secondLeader(entry));
      default -> {}
    }
    if (random.nextInt(5) > 0) {
      pass(entry);
    }
  }

  private void secondLeader(Entry entry) {
    Leader frozen = leader;
    leader = new Leader(faults, cloud, all);
    note(entry, "a second leader takes over");
    pass(entry);
    note(entry, "the first leader wakes");
    leader = frozen;
  }

  private void edit(Entry entry) {
    // Whoever edits a resource after a plugin's error has first looked at what that left.
    if (entry.intent().filter(ResourceRecord.Intent::failed).isPresent()
        && made(entry).isPresent()) {
      return;
    }
    switch (random.nextInt(8)) {
      case 0, 1 -> entry.removed = !entry.removed && !entry.protect;
      case 2 -> entry.wanted = entry.wanted.named(entry.address + "-" + ++names);
      case 3 ->
          current(entry)
              .filter(thing -> thing.ours)
              .ifPresent(
                  thing -> {
                    thing.condemned = true;
                    entry.record = entry.record.toBeReplaced();
                  });
      default -> entry.wanted = entry.wanted.changed(random);
    }
    note(entry, entry.removed ? "is removed" : "wants " + entry.wanted);
  }

  private void drift(Entry entry) {
    Optional<Thing> thing = current(entry).filter(any -> !cloud.swapped);
    if (thing.isPresent() && random.nextInt(4) == 0) {
      cloud.right.remove(thing.get().id);
      note(entry, "is deleted by hand");
    } else if (thing.isPresent()) {
      thing.get().arguments = thing.get().arguments.changed(random);
      note(entry, "drifts to " + thing.get());
    }
  }

  /** Imports the right object, a similar one, a wrong one or another resource's. */
  private void importSomething(Entry entry) {
    if (cloud.swapped || entry.removed || (entry.record != null && entry.record.holdsAnything())) {
      return;
    }
    Arguments found =
        switch (random.nextInt(4)) {
          case 0 -> entry.wanted;
          case 1 -> entry.wanted.named("theirs-" + ++names);
          default -> entry.wanted.changed(random);
        };
    Thing stranger = cloud.newThing(entry.type, found);
    cloud.right.putIfAbsent(stranger.id, stranger);
    Entry neighbour = all.get(random.nextInt(all.size()));
    Thing thing =
        current(neighbour)
            .filter(any -> neighbour.type.equals(entry.type))
            .orElse(cloud.right.get(stranger.id));
    adopt(entry, thing, random.nextInt(3) > 0);
  }

  private void adopt(Entry entry, Thing thing, boolean compares) {
    note(entry, "imports " + thing);
    attempt(
        entry,
        reconciler -> {
          Adoption adoption = reconciler.adoption();
          DesiredState desired = entry.desired();
          adoption.adopt(
              adoption.lookUp(thing.id),
              desired.policy(),
              Optional.of(desired).filter(any -> compares));
        });
    if (entry.holds(thing)) {
      Referee.require(
          thing.owner == null || thing.owner == entry, "gave an object a second owner", thing);
      thing.owner = entry;
      noteMatch(entry);
    }
  }

  /** Has a person who knows the truth answer the last hold. */
  private void answer(Entry entry) {
    Held held = entry.held;
    if (held == null
        || held.token().isEmpty()
        || cloud.swapped
        || ABOUT_THE_SYSTEM.contains(held.reason())) {
      return;
    }
    Optional<Thing> made = made(entry);
    if (held.reason() == Held.Reason.OUTCOME_UNKNOWN && made.isPresent()) {
      adopt(entry, made.get(), true);
      return;
    }
    note(entry, "is approved: " + held.reason());
    entry.approvals.add(held.token().get());
    if (Stream.of("The cause is drift", "has not matched").anyMatch(held.getMessage()::contains)) {
      current(entry).ifPresent(thing -> thing.approved = true);
    }
  }

  /** Points the provider at the right system, or at one that has objects of the same names. */
  private void swap(boolean wrong, String wrongEndpoint) {
    cloud.swapped = wrong;
    endpoint = wrong ? wrongEndpoint : "right";
    faults.trace.add(
        "the provider reaches the " + (wrong ? "other" : "right") + " system at " + endpoint);
    cloud.other.clear();
    active.stream()
        .flatMap(cloud::thingsOf)
        .filter(any -> random.nextBoolean())
        .forEach(thing -> cloud.other.put(thing.id, new Thing(thing.id, thing.arguments)));
  }

  private Optional<Thing> current(Entry entry) {
    return cloud.thingsOf(entry).filter(entry::isCurrent).findFirst();
  }

  /** Returns what the create that has no recorded outcome has made. */
  private Optional<Thing> made(Entry entry) {
    return cloud
        .thingsOf(entry)
        .filter(
            thing -> entry.intent().filter(intent -> intent.key().equals(thing.key)).isPresent())
        .findFirst();
  }

  private void pass(Entry entry) {
    note(entry, "has a pass");
    noteMatch(entry);
    boolean converged =
        attempt(
            entry,
            reconciler -> {
              if (entry.removed) {
                reconciler.follow(entry.desired().policy());
                reconciler.remove();
              } else {
                reconciler.converge(entry.desired());
                reconciler.deleteDeposed();
              }
            });
    noteMatch(entry);
    if (converged && !cloud.swapped) {
      entry.approvals.clear();
      current(entry)
          .ifPresent(
              thing -> {
                thing.approved = false;
                thing.applied.retainAll(Set.of(entry.wanted));
              });
    }
  }

  private void noteMatch(Entry entry) {
    current(entry)
        .filter(thing -> thing.arguments.equals(entry.wanted))
        .ifPresent(
            thing -> {
              thing.ours = true;
              thing.applied.add(entry.wanted);
            });
  }

  /** Runs some work in a pass, and returns whether it came to its end. */
  private boolean attempt(Entry entry, Consumer<Reconciler> work) {
    entry.held = null;
    try {
      leader.pass(entry, endpoint, work);
      return true;
    } catch (Held held) {
      faults.trace.add("  held: " + held.reason() + " " + held.getMessage());
      entry.held = held;
      return waived.contains(held.reason())
          && held.token().filter(entry.approvals::add).isPresent()
          && attempt(entry, work);
    } catch (Failure failure) {
      faults.trace.add("  failed: " + failure.getMessage());
    } catch (Faults.Crash crash) {
      leader = new Leader(faults, cloud, all);
    } finally {
      noteMatch(entry);
    }
    return false;
  }

  private void checkNothingIsLost() {
    for (Thing thing : cloud.right.values()) {
      Referee.require(
          thing.owner == null
              || thing.owner.holds(thing)
              || made(thing.owner).equals(Optional.of(thing)),
          "lost an object",
          thing);
    }
  }

  /**
   * Checks that a resource converges or is held, and converges once each hold has been answered.
   */
  private void comeToRest(Entry entry) {
    for (int round = 0; round < 10; round++) {
      faults.advance(Cloud.CREATE_TIMEOUT.plusSeconds(1));
      pass(entry);
      if (entry.held == null
          ? hasConverged(entry)
          : entry.held.token().isEmpty() && entry.held.reason() != Held.Reason.WAITING) {
        return;
      }
      answer(entry);
    }
    Referee.require(false, "neither converged nor gave a reason", entry.address);
  }

  private boolean hasConverged(Entry entry) {
    return cloud
        .thingsOf(entry)
        .map(thing -> thing.arguments)
        .toList()
        .equals(entry.removed ? List.of() : List.of(entry.wanted));
  }
}
