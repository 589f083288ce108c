package dev.loam.k8s.state;

import dev.loam.engine.concurrent.Backoff;
import dev.loam.engine.concurrent.Daemons;
import dev.loam.engine.concurrent.Futures;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.k8s.cluster.Cluster;
import dev.loam.k8s.cluster.ObjectKey;
import dev.loam.k8s.object.ManagedObject;
import dev.loam.reconciler.change.Held;
import dev.loam.reconciler.record.LateOutcome;
import dev.loam.reconciler.record.RecordStore;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.record.StoredObject;
import dev.loam.schema.Diagnostic;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One object's record, in a Secret in the controller's namespace. Each write is a compare-and-swap,
 * since a Lease does not stop a leader that was only frozen.
 */
public final class StateSecret implements RecordStore {
  public static final String TYPE = "loam.dev/state";

  private static final Logger LOG = LoggerFactory.getLogger(StateSecret.class);
  private static final String WRITER_ANNOTATION = "loam.dev/written-by";
  private static final String CREATOR_ANNOTATION = "loam.dev/claimed-by";
  private static final String CLAIM_TIME_ANNOTATION = "loam.dev/claimed-at";
  static final String UID_ANNOTATION = "loam.dev/object-uid";
  static final String ADOPTED_ANNOTATION = "loam.dev/adopted";

  private static final Backoff PAUSES = new Backoff(Duration.ofMillis(200), Duration.ofSeconds(3));
  private static final Executor ELSEWHERE =
      Executors.newCachedThreadPool(Daemons.named("loam-state"));

  public final StateIndex others;
  private final Cluster cluster;
  private final Secrets secrets;
  private final boolean deleting;
  private final RecordData data;
  private final String uid;
  private final String home;
  private final ObjectKey key;
  private final String self;
  private final InstantSource clock;
  private Optional<Secret> secret = Optional.empty();
  private @Nullable ResourceRecord parsed;
  private Function<ResourceRecord, Set<String>> owns = record -> Set.of();
  private Predicate<ResourceRecord> exclusive = record -> false;
  private final Map<String, String> notes = new HashMap<>();
  private boolean claimed;
  private boolean lost;

  /**
   * Unless {@code fresh}, the state may be from the cache. No change is made on an old one, since
   * its claim fails.
   */
  public StateSecret(
      Cluster cluster,
      Secrets secrets,
      String home,
      String self,
      InstantSource clock,
      ManagedObject managed,
      boolean fresh) {
    this.clock = clock;
    this.cluster = cluster;
    deleting = managed.object.isMarkedForDeletion();
    this.secrets = secrets;
    data = new RecordData(secrets);
    this.home = home;
    key = managed.key;
    this.self = self;
    uid = managed.object.getMetadata().getUid();
    others = new StateIndex(secrets, home, name());
    // Nothing would catch a wrong "there is none" for an object that is deleted, or that had state.
    boolean expected = managed.hadState() || deleting;
    hold(secrets.get(home, name(), fresh && expected));
    // The cache may also still have the state of an earlier object of this name.
    if (secret.isEmpty()
        ? expected && !fresh
        : annotation(UID_ANNOTATION).filter(owner -> !owner.equals(uid)).isPresent()) {
      fetch();
    }
    if (secret.isEmpty()
        || annotation(UID_ANNOTATION).map(uid::equals).orElse(managed.hadState())) {
      bind();
    }
  }

  private String name() {
    return "loam-state-" + ObjectKey.digest(key.toString());
  }

  private void fetch() {
    hold(secrets.get(home, name(), true));
  }

  private void hold(Optional<Secret> version) {
    secret = version;
    parsed = null;
  }

  @Override
  public Optional<ResourceRecord> load() {
    if (parsed == null) {
      parsed = secret.map(data::read).orElse(null);
    }
    return Optional.ofNullable(parsed);
  }

  /**
   * Returns whether the state is known to be this object's, and not that of an earlier one with its
   * name.
   */
  public boolean isBound() {
    return notes.containsKey(UID_ANNOTATION);
  }

  /** Has each write say that the state is this object's. */
  void bind() {
    notes.put(UID_ANNOTATION, uid);
  }

  /**
   * Has each write say which external objects this record owns.
   *
   * @param alone whether a claim must fail if another record owns one of them
   */
  void owning(Function<ResourceRecord, Set<String>> identities, Predicate<ResourceRecord> alone) {
    owns = identities;
    exclusive = alone;
  }

  /** Returns those that the last write said. */
  Set<String> owned() {
    return secret.stream()
        .flatMap(stored -> stored.getMetadata().getLabels().keySet().stream())
        .filter(label -> label.startsWith(StateIndex.OWNS_PREFIX))
        .map(label -> label.substring(StateIndex.OWNS_PREFIX.length()))
        .collect(Collectors.toSet());
  }

  /** Gives the finalizer to a state that lacks it. */
  public void guard() {
    if (secret
        .filter(it -> !it.hasFinalizer(Secrets.FINALIZER) && !it.isMarkedForDeletion())
        .isPresent()) {
      save(load().orElseThrow(), "");
    }
  }

  public boolean isHalfMade() {
    return load().flatMap(ResourceRecord::current).filter(StoredObject::tainted).isPresent();
  }

  public boolean exists() {
    return secret.isPresent();
  }

  /** Returns when the last change was begun, or an empty text. */
  public String lastClaim() {
    return annotation(CLAIM_TIME_ANNOTATION).orElse("");
  }

  /**
   * Returns whether the last change was begun by another controller, recently enough to be running
   * still.
   */
  public boolean anotherMayBeAtWork(Duration timeout) {
    return annotation(CREATOR_ANNOTATION).filter(creator -> !creator.equals(self)).isPresent()
        && annotation(CLAIM_TIME_ANNOTATION)
            .filter(at -> clock.instant().isBefore(Instant.parse(at).plus(timeout)))
            .isPresent();
  }

  /** Returns the external name that was last acted on, or an empty one. */
  public String adopted() {
    return annotation(ADOPTED_ANNOTATION).orElse("");
  }

  /** Has the next write say that an external name has been acted on. */
  public void adopting(String externalName) {
    notes.put(ADOPTED_ANNOTATION, externalName);
  }

  private Optional<String> annotation(String name) {
    return secret.map(stored -> stored.getMetadata().getAnnotations().get(name));
  }

  @Override
  public void claim(ResourceRecord record, String event) {
    uninterruptibly(
        () -> {
          Optional<ResourceRecord> before = load();
          Set<String> held = owned();
          String adopted = adopted();
          if (!swap(record, true, Map.of())) {
            throw overtaken();
          }
          if (before.isEmpty() && !objectIsAsRead()) {
            delete("");
            throw overtaken();
          }
          // Two may have checked at once. Each has now written, so at least one sees the other.
          if (exclusive.test(record)
              && owned().stream()
                  .anyMatch(
                      identity ->
                          !held.contains(identity)
                              && !others.otherOwners(identity, true).isEmpty())) {
            owns = any -> held;
            adopting(adopted);
            swap(before.orElseGet(() -> record.withCurrent(Optional.empty())), true, Map.of());
            throw Held.waiting(
                "Another object is claiming the same external object.",
                Duration.ofMillis(ThreadLocalRandom.current().nextInt(500, 3000)));
          }
          claimed = true;
        });
  }

  /**
   * A first write has no version to compare, so it succeeds even if another leader has meanwhile
   * let the object go. A deletion that begins after this check finds the state.
   */
  private boolean objectIsAsRead() {
    return cluster
        .get(key)
        .filter(object -> object.getMetadata().getUid().equals(uid))
        .filter(object -> deleting || !object.isMarkedForDeletion())
        .isPresent();
  }

  @Override
  public void save(ResourceRecord record, String event) {
    uninterruptibly(
        () -> {
          Optional<ResourceRecord> base = load();
          for (int failures = 1; ; failures++) {
            try {
              if (swap(record, false, Map.of())) {
                return;
              }
              merge(base, record);
            } catch (KubernetesClientException e) {
              if (!claimed || e.getCode() == 413 || e.getCode() == 422) {
                throw e;
              }
              // This is the only copy of what was just done, so it waits out an outage of any
              // length.
              LOG.warn("Cannot save the outcome for {} yet: {}", key, Cluster.describe(e));
              CompletableFuture.runAsync(
                      () -> {},
                      CompletableFuture.delayedExecutor(
                          PAUSES.after(failures).toMillis(), TimeUnit.MILLISECONDS, ELSEWHERE))
                  .join();
            }
          }
        });
  }

  /**
   * Deals with another controller's write since {@code base}. It returns only if ours should simply
   * be tried again.
   */
  private void merge(Optional<ResourceRecord> base, ResourceRecord ours) {
    if (!claimed) {
      throw overtaken();
    }
    Optional<ResourceRecord> theirs = load();
    LateOutcome.Fate fate =
        new LateOutcome(base, ours)
            .fate(theirs, !annotation(CREATOR_ANNOTATION).equals(Optional.of(self)));
    if (fate == LateOutcome.Fate.RECORD) {
      return;
    }
    if (fate == LateOutcome.Fate.KEEP_APART) {
      String entry =
          "unmatched-" + base.flatMap(ResourceRecord::intent).orElseThrow().key() + ".json.gz";
      if (!swap(theirs.orElseThrow(), false, Map.of(entry, ours))) {
        merge(base, ours);
        return;
      }
      LOG.error(
          "Another controller settled {} while this one was creating it. What this one made is in"
              + " {} of Secret {}/{}; check for a duplicate.",
          key,
          entry,
          home,
          name());
    }
    throw overtaken();
  }

  /** Returns whether the record was written. If it was not, this now has the other's version. */
  private boolean swap(ResourceRecord record, boolean claiming, Map<String, ResourceRecord> extra) {
    if (lost) {
      throw overtaken();
    }
    SecretBuilder next =
        secret
            .map(SecretBuilder::new)
            .orElseGet(
                () ->
                    new SecretBuilder()
                        .withType(TYPE)
                        .withNewMetadata()
                        .withNamespace(home)
                        .withName(name())
                        .endMetadata());
    String write = UUID.randomUUID().toString();
    Map<String, String> annotations =
        new HashMap<>(
            Map.of(StateIndex.OBJECT_ANNOTATION, key.toString(), WRITER_ANNOTATION, write));
    annotations.putAll(notes);
    if (claiming) {
      annotations.putAll(
          Map.of(CREATOR_ANNOTATION, self, CLAIM_TIME_ANNOTATION, clock.instant().toString()));
    }
    Map<String, String> labels =
        new HashMap<>(
            Map.of(StateIndex.CONFIG_LABEL, ObjectKey.digest(record.origin().provider())));
    owns.apply(record).forEach(identity -> labels.put(StateIndex.OWNS_PREFIX + identity, ""));
    owned()
        .forEach(
            identity ->
                next.editMetadata()
                    .removeFromLabels(StateIndex.OWNS_PREFIX + identity)
                    .endMetadata());
    Secret draft =
        next.editMetadata().addToAnnotations(annotations).addToLabels(labels).endMetadata().build();
    draft.setData(new HashMap<>(draft.getData()));
    if (!draft.isMarkedForDeletion()) {
      draft.addFinalizer(Secrets.FINALIZER);
    }
    data.put(draft, RecordData.KEY, record);
    extra.forEach((name, other) -> data.put(draft, name, other));
    Optional<Secret> before = secret;
    try {
      hold(Optional.of(secrets.write(draft)));
      parsed = record;
      before.ifPresent(old -> data.dropParts(old, secret));
      return true;
    } catch (KubernetesClientException e) {
      if (e.getCode() != Cluster.CONFLICT
          && (e.getCode() != Cluster.NOT_FOUND || secret.isEmpty())) {
        throw e;
      }
      fetch();
      data.dropParts(draft, secret);
      // The client repeats a write whose answer was lost, and then conflicts with itself.
      return secret
          .filter(
              stored -> write.equals(stored.getMetadata().getAnnotations().get(WRITER_ANNOTATION)))
          .isPresent();
    }
  }

  @Override
  public void delete(String event) {
    secret.ifPresent(
        stored -> {
          secrets.delete(stored);
          if (RecordData.parts(stored).findAny().isPresent()) {
            secrets
                .list(home, RecordData.PART_LABEL + "=" + name(), Integer.MAX_VALUE)
                .forEach(secrets::delete);
          }
        });
    hold(Optional.empty());
  }

  /**
   * From here on this pass writes nothing: it now holds the other's version, so a swap would
   * wrongly succeed.
   */
  private Failure overtaken() {
    lost = true;
    return new Failure(
        List.of(
            Diagnostic.of(
                "Overtaken",
                "Another controller wrote this object's state first. This one reads it again, so"
                    + " nothing needs doing.")),
        Failure.Effect.RETRYABLE,
        Duration.ZERO);
  }

  /** A checkpoint comes on the operation's thread, which a cancellation interrupts. */
  private static void uninterruptibly(Runnable write) {
    try {
      Futures.join(CompletableFuture.runAsync(write, ELSEWHERE));
    } catch (KubernetesClientException e) {
      throw Failure.of("Cannot write the state", Cluster.describe(e));
    }
  }
}
