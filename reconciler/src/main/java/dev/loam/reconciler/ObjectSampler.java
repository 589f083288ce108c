package dev.loam.reconciler;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ResourceType;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Reads a sample of one provider configuration's objects, to tell whether it still reaches the
 * system that has them. Passes that run together share the reads.
 */
final class ObjectSampler {
  /** This many objects may be gone at once without casting doubt on the system. */
  private static final int TOLERATED = 5;

  private static final int SAMPLE = 24;
  private static final Duration FRESH = Duration.ofSeconds(2);

  /** A slow provider's sample lasts longer, so that it takes at most a tenth of the time. */
  private static final int FRESH_PER_READ = 10;

  /** Why the system may be another, as the start of a sentence. */
  record Doubt(Held.Reason reason, String finding) {}

  private enum Evidence {
    NOT_READ,
    PRESENT,
    ABSENT,
    CANNOT_TELL
  }

  private final ConfiguredProvider provider;
  private final AtomicLong begun = new AtomicLong();
  private final Map<String, Sample> samples = new HashMap<>();

  ObjectSampler(ConfiguredProvider provider) {
    this.provider = provider;
  }

  long begun() {
    return begun.get();
  }

  /**
   * Returns why a pass should not trust the system, if there is a reason.
   *
   * @param destroys whether the pass would destroy an object that it has found there
   * @param surprised whether it found its object gone or changed, which no older sample explains
   */
  synchronized Optional<Doubt> judge(PassContext pass, boolean destroys, boolean surprised) {
    ResourceRecord own = pass.record();
    // Objects that move to this configuration from another are looked for under this one.
    String origin = own.holdsAnything() ? own.origin().provider() : provider.name();
    Sample sample = samples.get(origin);
    if (sample != null && pass.now().isBefore(sample.freshUntil)) {
      Optional<Doubt> doubt = sample.judge(pass, destroys);
      if (doubt.isPresent() || !surprised || sample.number > pass.samplesBefore) {
        return doubt;
      }
    }
    sample = new Sample(origin, pass);
    samples.put(origin, sample);
    return sample.judge(pass, destroys);
  }

  private static final class Witness {
    final ResourceRecord record;
    Evidence evidence = Evidence.NOT_READ;

    Witness(ResourceRecord record) {
      this.record = record;
    }
  }

  private final class Sample {
    final long number = begun.incrementAndGet();
    Instant freshUntil;
    private final String origin;
    private final List<Witness> witnesses;
    private final Optional<Doubt> elsewhere;
    private final boolean settingsChanged;

    Sample(String origin, PassContext pass) {
      this.origin = origin;
      freshUntil = pass.now().plus(FRESH);
      List<ResourceRecord> records = pass.host.records(origin);
      List<ResourceRecord> placed = spread(records, record -> record.current().isPresent());
      List<String> moved =
          placed.stream()
              .map(
                  record ->
                      String.join(", ", pass.target().changesFrom(record, pass.call.secrets())))
              .filter(changes -> !changes.isEmpty())
              .toList();
      // A few records may stay behind for good, such as those of objects that are only observed.
      elsewhere =
          moved.stream()
              .findFirst()
              .filter(any -> moved.size() * 2 >= placed.size())
              .map(
                  changes ->
                      new Doubt(
                          Held.Reason.TARGET_CHANGED,
                          "Provider "
                              + provider.name()
                              + " now points at another system than most of its objects are in: "
                              + pass.target().forMessage(changes)));
      witnesses =
          spread(records, record -> shouldBeThere(record, pass.now())).stream()
              .filter(record -> pass.target().changesFrom(record, Set.of()).isEmpty())
              .map(Witness::new)
              .collect(Collectors.toCollection(ArrayList::new));
      settingsChanged =
          witnesses.stream().anyMatch(each -> provider.mayHaveMovedSince(each.record));
    }

    Optional<Doubt> judge(PassContext pass, boolean destroys) {
      if (elsewhere.isPresent()) {
        return elsewhere;
      }
      Predicate<Witness> isOther =
          each -> !each.record.digestKey().equals(pass.record().digestKey());
      readUntil(pass, () -> !isMass(witnesses.size() - count(Evidence.PRESENT)));
      if (isMass(witnesses.size() - count(Evidence.PRESENT))) {
        return Optional.of(describe(witnesses, ""));
      }
      // Another system may have an object of the same name, however few there are.
      BooleanSupplier vouchedFor =
          () ->
              witnesses.stream().filter(isOther).count() < 2
                  || witnesses.stream()
                      .filter(isOther)
                      .anyMatch(each -> each.evidence == Evidence.PRESENT);
      if (destroys) {
        readUntil(pass, vouchedFor);
      }
      return !destroys || vouchedFor.getAsBoolean()
          ? Optional.empty()
          : Optional.of(describe(witnesses.stream().filter(isOther).toList(), "other "));
    }

    private boolean isMass(long missing) {
      return settingsChanged
          ? missing > 0 && missing * 2 >= witnesses.size()
          : missing > TOLERATED && missing * 2 > witnesses.size();
    }

    private long count(Evidence evidence) {
      return witnesses.stream().filter(each -> each.evidence == evidence).count();
    }

    private void readUntil(PassContext pass, BooleanSupplier enough) {
      Instant start = pass.now();
      boolean missed = false;
      for (Witness witness : witnesses) {
        if (witness.evidence == Evidence.NOT_READ && !enough.getAsBoolean()) {
          witness.evidence = read(witness.record, pass.call.aside().inBatch(null));
          missed |= witness.evidence != Evidence.PRESENT;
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
                each.evidence != Evidence.PRESENT
                    && !unchanged.contains(each.record.current().orElseThrow().state()));
      }
    }

    private Doubt describe(List<Witness> checked, String which) {
      long gone = checked.stream().filter(each -> each.evidence == Evidence.ABSENT).count();
      long unread = checked.stream().filter(each -> each.evidence == Evidence.CANNOT_TELL).count();
      return new Doubt(
          settingsChanged ? Held.Reason.TARGET_CHANGED : Held.Reason.MASS_DISAPPEARANCE,
          gone
              + " of "
              + checked.size()
              + " "
              + which
              + "objects checked under provider "
              + provider.name()
              + " are gone"
              + (unread == 0 ? "" : ", and " + unread + " could not be read")
              + (settingsChanged ? ", since its settings or the working directory changed" : ""));
    }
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

  private Evidence read(ResourceRecord record, Call call) {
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
          ? Evidence.PRESENT
          : Evidence.ABSENT;
    } catch (Failure e) {
      // Only a plan can have unknown settings, and it goes by what is stored.
      return e.effect() == Failure.Effect.SETTINGS_UNKNOWN
          ? Evidence.PRESENT
          : Evidence.CANNOT_TELL;
    }
  }
}
