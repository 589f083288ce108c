package dev.loam.engine.provider;

import static java.util.Objects.requireNonNull;

import dev.loam.api.None;
import dev.loam.api.Outcome;
import dev.loam.api.Versions;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.diagnostic.DiagnosticText;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.plan.Defaults;
import dev.loam.engine.plan.Validation;
import dev.loam.engine.redaction.Redactor;
import dev.loam.engine.value.Schemas;
import dev.loam.engine.value.Sensitivity;
import dev.loam.engine.version.LoamVersion;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One configuration of a provider: its settings, its client, and the instances made from that. */
final class Session {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);

  final Cancellation stopped = new Cancellation();
  volatile String terraformVersion = "";
  private final ProviderDefinition definition;
  private final Map<String, String> environment;
  private final Map<Declared, Object> instances = new ConcurrentHashMap<>();
  private final Redactor settingsRedactor = Redactor.open(Set.of());
  private final ReentrantLock connecting = new ReentrantLock();
  private volatile Set<String> secrets = Set.of();
  private volatile @Nullable Value settings;
  private volatile @Nullable Object client;

  Session(ProviderDefinition definition, Map<String, String> environment) {
    this.definition = definition;
    this.environment = environment;
  }

  void configure(Value config) {
    Schema schema = definition.schema().settings();
    Value complete = complete(schema, config);
    secrets = Sensitivity.secrets(schema, complete);
    settingsRedactor.addAll(secrets);
    settings = complete;
  }

  /**
   * Returns a configuration with its defaults filled in, and with what the environment gave
   * checked.
   */
  Value complete(Schema schema, Value config) {
    if (!Defaults.readEnvironment(schema)) {
      return Defaults.fixed(schema, config);
    }
    Value given = Defaults.fromEnvironment(schema, config, environment);
    return guard(
        "read the configuration",
        schema,
        List.of(given),
        new Call(),
        () -> {
          try {
            Validation.check(schema, given, new Call());
          } catch (Failure e) {
            // If a variable is to blame, this throws the error that names it.
            Defaults.checkEnvironment(schema, config, environment);
            throw e;
          }
          return Defaults.fixed(schema, given);
        });
  }

  Outcome outcomeOf(Throwable thrown) {
    return definition.declared.exceptions.of(thrown);
  }

  boolean settingsKnown() {
    Value current = settings;
    return current != null && current.isWhollyKnown();
  }

  Object client() throws Exception {
    Value current = settings;
    if (current == null || !current.isWhollyKnown()) {
      throw Failure.settingsUnknown(definition.name());
    }
    connecting.lockInterruptibly();
    try {
      if (client == null) {
        registerJdbcDrivers();
        client =
            definition.declared.connector.connect(
                definition.declared.settings.decode(current), versions());
      }
      return requireNonNull(client, "the provider's connect function returned null");
    } finally {
      connecting.unlock();
    }
  }

  private Versions versions() {
    return new Versions(
        Optional.of(definition.schema().version()).filter(version -> !version.isEmpty()),
        LoamVersion.get(),
        Optional.of(terraformVersion).filter(version -> !version.isEmpty()));
  }

  /**
   * DriverManager looks for drivers only once, and would miss those of each later provider's
   * loader.
   */
  private void registerJdbcDrivers() throws ClassNotFoundException {
    if (definition.classLoader.getResource("META-INF/services/java.sql.Driver") != null) {
      ServiceLoader.load(Class.forName("java.sql.Driver"), definition.classLoader)
          .forEach(driver -> LOG.trace("Loaded {}", driver.getClass()));
    }
  }

  Object instance(Declared declared) throws Exception {
    Object instance = instances.get(declared);
    if (instance != null) {
      return instance;
    }
    Object argument = declared.needsClient() ? client() : None.NONE;
    synchronized (instances) {
      if (!instances.containsKey(declared)) {
        instances.put(declared, declared.factory().create(argument));
      }
      return requireNonNull(instances.get(declared));
    }
  }

  /** Opens a redactor for this provider's secrets, the call's, and any more. */
  Redactor redactor(Call call, Collection<String> more) {
    Redactor redactor = Redactor.open(more);
    redactor.addAll(secrets);
    redactor.addAll(call.secrets());
    return redactor;
  }

  /**
   * Runs an author's code that changes nothing, turning whatever it throws into a redacted failure.
   */
  <T> T guard(String what, Schema schema, List<Value> values, Call call, Callable<T> body) {
    try (Redactor redactor = redactor(call, schema, values)) {
      try {
        return withAuthorsLoader(body);
      } catch (Exception | Error e) {
        throw Failures.of(
            what,
            e,
            outcomeOf(e),
            false,
            error -> shown(error, List.of(schema), redactor),
            redactor);
      }
    }
  }

  /** Passes on an author's warning about some values, without their secrets. */
  void warn(Diagnostic warning, Schema schema, List<Value> values, Call call) {
    try (Redactor redactor = redactor(call, schema, values)) {
      call.warn(shown(warning, List.of(schema), redactor));
    }
  }

  /**
   * Returns an author's diagnostic as users see it: with no secret, and pointing at an attribute
   * that exists.
   */
  Diagnostic shown(Diagnostic diagnostic, List<Schema> schemas, Redactor redactor) {
    List<Schema> all =
        Stream.concat(schemas.stream(), Stream.of(definition.schema().settings())).toList();
    return DiagnosticText.rewrite(Schemas.checkPath(diagnostic, all), redactor::redact);
  }

  private Redactor redactor(Call call, Schema schema, List<Value> values) {
    return redactor(
        call,
        values.stream().flatMap(value -> Sensitivity.secrets(schema, value).stream()).toList());
  }

  /** Libraries look for their services and resources through the thread's loader. */
  <T> T withAuthorsLoader(Callable<T> body) throws Exception {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(definition.classLoader);
    try {
      return body.call();
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  void close() {
    Object open = client;
    client = null;
    instances.clear();
    try (settingsRedactor) {
      if (open instanceof AutoCloseable closeable) {
        withAuthorsLoader(
            () -> {
              closeable.close();
              return None.NONE;
            });
      }
    } catch (Exception e) {
      LOG.warn(
          "Cannot close the client of provider {}: {}",
          definition.name(),
          Redactor.redact(e.toString(), secrets));
    }
  }
}
