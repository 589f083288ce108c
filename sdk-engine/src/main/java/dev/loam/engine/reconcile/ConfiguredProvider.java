package dev.loam.engine.reconcile;

import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Diagnostic;
import dev.loam.engine.lifecycle.Failure;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.plan.Defaults;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** A provider with its settings, shared by the resources that use them. */
public final class ConfiguredProvider implements AutoCloseable {
  private final String name;
  private final ProviderSource source;
  private final Lifecycle lifecycle;
  private final Value settings;
  private final Map<String, String> environment;
  final Target target;
  private final AtomicInteger users = new AtomicInteger(1);
  private final Disappearance disappearance = new Disappearance(this);

  ConfiguredProvider(
      String name,
      ProviderSource source,
      Value settings,
      Map<String, String> environment,
      Call call) {
    this.name = name;
    this.source = source;
    this.settings = settings;
    this.environment = environment;
    Schema schema = source.schema().settings();
    target =
        new Target(
            schema,
            Defaults.fixed(schema, Defaults.fromEnvironment(schema, settings, environment)));
    lifecycle = source.start(environment);
    try {
      lifecycle.validate(Category.PROVIDER, new Request(source.name(), settings), call);
      lifecycle.configure(settings, call);
    } catch (Failure e) {
      lifecycle.close();
      throw e.map(
          error ->
              Diagnostic.error(
                  "Cannot configure provider " + name, error.detail(), AttributePath.ROOT));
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

  /**
   * Returns a digest that is the same for every configuration that is known to point at the same
   * system. Where there are settings and none says which, that is this configuration alone.
   */
  public String digestInTarget(String text) {
    Schema schema = lifecycle.schema().settings();
    boolean unsaid =
        !schema.attributes().isEmpty() && !schema.contains(Attribute::identifiesTarget);
    return Digests.of("target", (unsaid ? name : target.recorded("target", Set.of())) + text);
  }

  Disappearance disappearance() {
    return disappearance;
  }

  boolean has(
      ProviderSource otherSource, Value otherSettings, Map<String, String> otherEnvironment) {
    return source.equals(otherSource)
        && settings.equals(otherSettings)
        && environment.equals(otherEnvironment);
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
