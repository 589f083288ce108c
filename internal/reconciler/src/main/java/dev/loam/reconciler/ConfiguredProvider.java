package dev.loam.reconciler;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.plan.Defaults;
import dev.loam.reconciler.change.Digests;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.record.Target;
import dev.loam.schema.Attribute;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A provider with its settings, shared by the resources that use them. */
public final class ConfiguredProvider implements AutoCloseable {
  private static final Duration TARGET_ID_FRESH = Duration.ofSeconds(2);

  private final String name;
  private final ProviderSource source;
  private final Lifecycle lifecycle;
  private final Value settings;
  private final Value complete;
  private final Map<String, String> environment;
  private final String declaredTarget;
  private volatile Target target;
  private volatile Instant targetAsked = Instant.MIN;
  private final AtomicInteger users = new AtomicInteger(1);
  final InstantSource clock;
  final Supplier<UUID> uuids;
  final Breaker breaker = new Breaker(this);
  final GracePeriods gracePeriods = new GracePeriods();
  final ImportLookups importLookups = new ImportLookups(this);

  /**
   * Stands in for the target of a provider that declares none: all of its settings. Otherwise it is
   * empty.
   */
  private final String undeclaredTarget;

  ConfiguredProvider(
      String name,
      ProviderSource source,
      Value settings,
      Map<String, String> environment,
      InstantSource clock,
      Supplier<UUID> uuids,
      Call call) {
    this.name = name;
    this.clock = clock;
    this.uuids = uuids;
    this.source = source;
    this.settings = settings;
    this.environment = environment;
    Schema schema = source.schema().settings();
    complete = Defaults.fixed(schema, Defaults.fromEnvironment(schema, settings, environment));
    Value directory = Value.of(Path.of("").toAbsolutePath().toString());
    target = new Target(schema, complete, directory);
    declaredTarget = target.canonicalText();
    undeclaredTarget =
        schema.contains(Attribute::identifiesTarget) || !settings.isWhollyKnown()
            ? ""
            : Digests.ofConfig(
                "settings",
                source.declaresFilePaths() ? complete : Value.tuple(List.of(complete, directory)));
    lifecycle = source.start(environment);
    try {
      lifecycle.validate(Category.PROVIDER, new Request(source.name(), settings), call);
      lifecycle.configure(settings, call);
    } catch (Failure e) {
      lifecycle.close();
      throw e.map(error -> Diagnostic.of("Cannot configure provider " + name, error.detail()));
    }
  }

  /** Returns the name of this configuration. */
  public String name() {
    return name;
  }

  /** Returns whether it can connect, which in a plan it may not. */
  boolean hasKnownSettings() {
    return settings.isWhollyKnown();
  }

  /** Returns what its settings say of which system this is. */
  public String declaredTarget() {
    return declaredTarget;
  }

  /** Returns its settings, with the defaults and what the environment gives. */
  public Value completeSettings() {
    return complete;
  }

  /** Returns the running provider. */
  public Lifecycle lifecycle() {
    return lifecycle;
  }

  /**
   * Returns the target, with the id that the system gave a moment ago or, if {@code afresh}, gives
   * now.
   */
  Target target(Call call, boolean afresh) {
    Instant now = clock.instant();
    if (!settings.isWhollyKnown()
        || (!afresh && now.minus(TARGET_ID_FRESH).isBefore(targetAsked))) {
      return target;
    }
    Target asked = target.withId(lifecycle.targetId(call.aside().inBatch(null)));
    target = asked;
    targetAsked = now;
    return asked;
  }

  /**
   * Returns a digest that is the same for every configuration that is known to point at the same
   * system. If the provider has settings but none identifies the target, each configuration gets a
   * digest of its own.
   */
  public String digestInTarget(String text) {
    return Digests.of("target", (isKnownOnlyByName() ? name : target.canonicalText()) + text);
  }

  /**
   * Returns a text that identifies this system. An approval to use the system lapses when the text
   * changes.
   */
  String fingerprint(Target asked) {
    return Digests.of(name, asked.fingerprint() + undeclaredTarget);
  }

  /** Returns whether another configuration is known to point at the same system. */
  public boolean hasSameTarget(ConfiguredProvider other) {
    return target.hasIdOf(other.target) || digestInTarget("").equals(other.digestInTarget(""));
  }

  /** Returns whether a record's objects are known to be in the system that this points at. */
  public boolean reaches(ResourceRecord record) {
    return (record.origin().provider().equals(name)
            || !isKnownOnlyByName()
            || target.isConfirmedFor(record))
        && target.changesFrom(record, Set.of()).isEmpty();
  }

  private boolean isKnownOnlyByName() {
    Schema schema = lifecycle.schema().settings();
    return !schema.attributes().isEmpty() && !schema.contains(Attribute::identifiesTarget);
  }

  /** Returns the {@link ResourceRecord.Origin#settingsDigest} that a record should have. */
  String settingsDigest(ResourceRecord record) {
    return undeclaredTarget.isEmpty() ? "" : record.token(undeclaredTarget);
  }

  /**
   * Returns whether, since a record was written, any setting has changed that might select another
   * system.
   */
  boolean mayHaveMovedSince(ResourceRecord record) {
    return hasOtherSettingsThan(record) && !target.isConfirmedFor(record);
  }

  /** Returns whether its settings are known to differ from those that a record was written with. */
  public boolean hasOtherSettingsThan(ResourceRecord record) {
    String recorded = record.origin().settingsDigest();
    return !recorded.isEmpty()
        && !undeclaredTarget.isEmpty()
        && !recorded.equals(settingsDigest(record));
  }

  boolean has(
      ProviderSource otherSource, Value otherSettings, Map<String, String> otherEnvironment) {
    return source.equals(otherSource)
        && settings.equals(otherSettings)
        && environment.equals(otherEnvironment);
  }

  /** Adds a user, who must close this too. */
  ConfiguredProvider retain() {
    users.incrementAndGet();
    return this;
  }

  @Override
  public void close() {
    if (users.decrementAndGet() == 0) {
      lifecycle.close();
    }
  }
}
