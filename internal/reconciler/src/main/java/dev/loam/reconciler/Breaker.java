package dev.loam.reconciler;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.reconciler.gate.Evidence;
import dev.loam.reconciler.record.ObjectIds;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.record.StoredObject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Stops changes under one provider configuration that may no longer reach the system that has its
 * objects. It goes by a sample of those objects, which passes share until it grows old or an
 * ordinary read finds an object gone.
 */
final class Breaker {
  /** This many objects may be gone at once without casting doubt on the system. */
  private static final int TOLERATED = 5;

  private static final int SAMPLE = 24;
  private static final Duration FRESH = Duration.ofSeconds(2);

  /** A slow provider's sample lasts longer, so that it takes at most a tenth of the time. */
  private static final int FRESH_PER_READ = 10;

  /** Why the system may be another, as the start of a sentence. */
  record Doubt(Evidence.Fact fact, String finding) {}

  /** What a step would do to another's object if the system were the wrong one, least first. */
  enum Risk {
    /** It has found no object, or exactly the stored one. */
    LOW,
    OVERWRITES,
    DESTROYS
  }

  private enum Presence {
    PRESENT,
    ABSENT,
    CANNOT_TELL
  }

  private final ConfiguredProvider provider;
  private final AtomicLong begun = new AtomicLong();
  private final AtomicLong distrusted = new AtomicLong();
  private final Map<String, Sample> samples = new HashMap<>();

  Breaker(ConfiguredProvider provider) {
    this.provider = provider;
  }

  long samplesBegun() {
    return begun.get();
  }

  /**
   * Notes that a pass has found its object gone or changed, so a sample taken before that pass may
   * no longer clear a change.
   */
  void distrustSamplesBefore(PassContext pass) {
    distrusted.accumulateAndGet(pass.samplesBefore, Math::max);
  }

  /** Returns why a pass should not trust the system, if there is a reason. */
  synchronized Optional<Doubt> doubt(PassContext pass, Risk risk) {
    boolean destroys = risk == Risk.DESTROYS;
    ResourceRecord own = pass.record();
    // If the resource has switched provider configurations, the old one's objects are sampled
    // through the new one.
    String origin = own.holdsAnything() ? own.origin().provider() : provider.name();
    Sample sample = samples.get(origin);
    if (sample != null && pass.now().isBefore(sample.freshUntil)) {
      Optional<Doubt> doubt = sample.doubt(pass, destroys);
      // The system may have been swapped since a less risky step took its sample.
      if (doubt.isPresent()
          || (sample.number > distrusted.get() && sample.takenFor.compareTo(risk) >= 0)) {
        return doubt;
      }
    }
    sample = new Sample(origin, pass, risk);
    samples.put(origin, sample);
    return sample.doubt(pass, destroys);
  }

  private final class Sample {
    final long number = begun.incrementAndGet();
    final Risk takenFor;
    Instant freshUntil;
    private final String origin;
    private final Optional<Doubt> elsewhere;
    private final List<ResourceRecord> witnesses;
    private final IdentityHashMap<ResourceRecord, Presence> found = new IdentityHashMap<>();
    private final boolean settingsChanged;

    Sample(String origin, PassContext pass, Risk takenFor) {
      this.takenFor = takenFor;
      this.origin = origin;
      freshUntil = pass.now().plus(FRESH);
      List<ResourceRecord> records = pass.host.records(origin);
      elsewhere = elsewhere(spread(records, record -> record.current().isPresent()), pass);
      witnesses = new ArrayList<>(spread(records, record -> shouldBeThere(record, pass.now())));
      witnesses.removeIf(record -> !pass.target().changesFrom(record, Set.of()).isEmpty());
      settingsChanged = witnesses.stream().anyMatch(provider::mayHaveMovedSince);
    }

    Optional<Doubt> doubt(PassContext pass, boolean destroys) {
      if (elsewhere.isPresent()) {
        return elsewhere;
      }
      BooleanSupplier mostAreThere =
          () -> !isMass(witnesses.size() - count(witnesses, Presence.PRESENT));
      if (!readUntil(pass, mostAreThere)) {
        return Optional.of(describe(witnesses, ""));
      }
      // A delete could hit an object of the same name in another system, so at least one other
      // object must be found first.
      Supplier<List<ResourceRecord>> others =
          () ->
              witnesses.stream()
                  .filter(each -> !each.digestKey().equals(pass.record().digestKey()))
                  .toList();
      return !destroys
              || readUntil(
                  pass, () -> others.get().size() < 2 || count(others.get(), Presence.PRESENT) > 0)
          ? Optional.empty()
          : Optional.of(describe(others.get(), "other "));
    }

    private boolean isMass(long missing) {
      return settingsChanged
          ? missing > 0 && missing * 2 >= witnesses.size()
          : missing > TOLERATED && missing * 2 > witnesses.size();
    }

    private long count(List<ResourceRecord> among, Presence presence) {
      return among.stream().filter(each -> found.get(each) == presence).count();
    }

    /**
     * Reads sampled objects until a condition holds or none is left, and returns whether it holds.
     */
    private boolean readUntil(PassContext pass, BooleanSupplier enough) {
      Instant start = pass.now();
      boolean missed = false;
      for (ResourceRecord witness : witnesses) {
        if (!found.containsKey(witness) && !enough.getAsBoolean()) {
          found.put(witness, read(witness, pass.call.aside().inBatch(null)));
          missed |= found.get(witness) != Presence.PRESENT;
        }
      }
      freshUntil =
          freshUntil.plus(Duration.between(start, pass.now()).multipliedBy(FRESH_PER_READ));
      if (missed) {
        // Another pass may have changed or deleted an object since its record was sampled.
        Set<String> unchanged =
            pass.host.records(origin).stream()
                .flatMap(record -> record.current().stream())
                .filter(object -> !object.is(StoredObject.Mark.CHANGING))
                .map(StoredObject::state)
                .collect(Collectors.toSet());
        witnesses.removeIf(
            each ->
                found.get(each) != Presence.PRESENT
                    && !unchanged.contains(each.current().orElseThrow().state()));
      }
      return enough.getAsBoolean();
    }

    private Doubt describe(List<ResourceRecord> checked, String which) {
      long unread = count(checked, Presence.CANNOT_TELL);
      return new Doubt(
          settingsChanged ? Evidence.Fact.OTHER_TARGET : Evidence.Fact.MANY_GONE,
          count(checked, Presence.ABSENT)
              + " of "
              + checked.size()
              + " "
              + which
              + "objects checked under provider "
              + provider.name()
              + " are gone"
              + (unread == 0 ? "" : ", and " + unread + " could not be read")
              + (settingsChanged
                  ? " since its settings or the working directory changed, so this may be the wrong"
                      + " system"
                  : ""));
    }
  }

  /**
   * Doubts the system if most records name another target. A few may always do so, such as those of
   * objects that are only observed.
   */
  private Optional<Doubt> elsewhere(List<ResourceRecord> placed, PassContext pass) {
    List<String> moved =
        placed.stream()
            .map(
                record -> String.join(", ", pass.target().changesFrom(record, pass.call.secrets())))
            .filter(changes -> !changes.isEmpty())
            .toList();
    return moved.stream()
        .findFirst()
        .filter(any -> moved.size() * 2 >= placed.size())
        .map(
            changes ->
                new Doubt(
                    Evidence.Fact.OTHER_TARGET,
                    "Provider "
                        + provider.name()
                        + " now points at another system than most of its objects are in: "
                        + changes));
  }

  /** Returns up to {@link #SAMPLE} of the records that pass a test, evenly spaced. */
  private static List<ResourceRecord> spread(
      List<ResourceRecord> all, Predicate<ResourceRecord> test) {
    List<ResourceRecord> fit = all.stream().filter(test).toList();
    int size = Math.min(SAMPLE, fit.size());
    return IntStream.range(0, size)
        .mapToObj(i -> fit.get((int) ((long) i * fit.size() / size)))
        .toList();
  }

  /** Returns whether the absence of a record's object would say anything about the system. */
  private boolean shouldBeThere(ResourceRecord record, Instant now) {
    ResourceType type = provider.lifecycle().schema().resources().get(record.type());
    return type != null
        && (!record.isSafeToMakeAgain(type) || provider.mayHaveMovedSince(record))
        && record
            .current()
            .filter(object -> !object.tainted() && !object.is(StoredObject.Mark.CHANGING))
            .filter(object -> !object.mayBeInvisible(type, now))
            .isPresent();
  }

  private Presence read(ResourceRecord record, Call call) {
    Lifecycle lifecycle = provider.lifecycle();
    try {
      Instance last = record.current().orElseThrow().open(lifecycle, record.type(), call);
      ResourceType type = lifecycle.schema().resource(record.type());
      return lifecycle
              .read(last, call)
              .filter(
                  seen ->
                      !provider.mayHaveMovedSince(record)
                          || !ObjectIds.isNamesake(type, last, seen))
              .isPresent()
          ? Presence.PRESENT
          : Presence.ABSENT;
    } catch (Failure e) {
      // The provider's settings can be unknown only during a plan, which then trusts the stored
      // state.
      return e.effect() == Failure.Effect.SETTINGS_UNKNOWN
          ? Presence.PRESENT
          : Presence.CANNOT_TELL;
    }
  }
}
