package dev.loam.engine.reconcile;

import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Diagnostic;
import dev.loam.engine.lifecycle.Failure;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.plan.Defaults;
import dev.loam.engine.plan.Meaning;
import dev.loam.engine.value.Elements;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;

/** A provider with its settings, shared by the resources that use them. */
public final class ConfiguredProvider implements AutoCloseable {
  private final String name;
  private final Lifecycle lifecycle;
  private final Value settings;
  private final Map<String, String> environment;
  private final Value complete;
  private final AtomicInteger users = new AtomicInteger(1);
  private final Disappearance disappearance = new Disappearance(this);

  ConfiguredProvider(
      String name,
      ProviderSource source,
      Value settings,
      Map<String, String> environment,
      Call call) {
    this.name = name;
    this.settings = settings;
    this.environment = environment;
    Schema schema = source.schema().settings();
    complete = Defaults.fixed(schema, Defaults.fromEnvironment(schema, settings, environment));
    lifecycle = source.start(environment);
    try {
      lifecycle.validate(Category.PROVIDER, new Request(source.name(), settings), call);
      lifecycle.configure(settings, call);
    } catch (Failure e) {
      lifecycle.close();
      throw Failure.of(
          e.errors().stream()
              .map(
                  error ->
                      Diagnostic.error(
                          "Cannot configure provider " + name, error.detail(), AttributePath.ROOT))
              .toList());
    }
  }

  /** Returns the name of this configuration. */
  public String name() {
    return name;
  }

  /** Returns the running provider. */
  public Lifecycle lifecycle() {
    return lifecycle;
  }

  /** Returns a digest that is the same for every configuration that points at the same system. */
  public String digestInTarget(String text) {
    return Digests.of("target", new TreeMap<>(target("target")) + text);
  }

  Disappearance disappearance() {
    return disappearance;
  }

  boolean has(Value otherSettings, Map<String, String> otherEnvironment) {
    return settings.equals(otherSettings) && environment.equals(otherEnvironment);
  }

  /**
   * Returns the known settings that identify the target, with a keyed digest in place of each
   * secret one.
   */
  Map<String, String> target(String digestKey) {
    Map<String, String> target = new HashMap<>();
    collectTarget(lifecycle.schema().settings(), complete, "", false, digestKey, target);
    return Map.copyOf(target);
  }

  private static void collectTarget(
      Schema schema,
      Value object,
      String prefix,
      boolean secret,
      String key,
      Map<String, String> target) {
    for (Attribute attribute : schema.attributes()) {
      Value value = object.get(attribute.name());
      if (attribute.identifiesTarget() && value.isWhollyKnown()) {
        String text = Meaning.of(attribute, value).toString();
        target.put(
            prefix + attribute.name(),
            secret || Sensitivity.holdsSecret(attribute)
                ? "(sensitive " + Digests.of(key, text).substring(0, 12) + ")"
                : text);
      } else if (attribute.isNested()
          && attribute.nested().contains(Attribute::identifiesTarget)
          && !value.isUnknown()) {
        Elements elements = Elements.of(attribute, value);
        // An absent object still has a target, its members' nulls, so that adding it is a change.
        for (int i = 0; i < Math.max(1, elements.size()); i++) {
          collectTarget(
              attribute.nested(),
              i < elements.size() ? elements.get(i) : Value.nullOf(attribute.nested().type()),
              prefix + attribute.name() + (i == 0 ? "." : "[" + i + "]."),
              secret || Sensitivity.isSecret(attribute),
              key,
              target);
        }
      }
    }
  }

  /** Adds a user, who must close this too. */
  public ConfiguredProvider retain() {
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
