package dev.loam.testing;

import dev.loam.api.None;
import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Documents;
import dev.loam.engine.value.Json;
import dev.loam.launcher.Commands;
import dev.loam.launcher.Host;
import dev.loam.launcher.Invocation;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.io.File;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the drivers of one scenario share: the provider, scratch space, and whatever must be stopped
 * at the end.
 */
final class ScenarioFixture implements AutoCloseable {

  final Value settings;
  final Recorder recorder = new Recorder();
  final References references = new References();
  private final Deque<Runnable> endings = new ArrayDeque<>();
  private final Map<String, Background> commands = new HashMap<>();
  private volatile ProviderSource provider;
  private AuthorModels models;
  private int runningSteps;
  private boolean closed;

  /** The end of a command or a program. */
  record Result(int status, String out, String err) {
    Result orFail() {
      if (status != 0) {
        throw Failure.of("Exit status " + status, out + err);
      }
      return this;
    }

    List<Value> jsonLines() {
      return out.lines().filter(line -> line.startsWith("{")).map(Json::parse).toList();
    }
  }

  /** A command that runs until the scenario ends. */
  record Background(StringWriter output, Cancellation stop, CompletableFuture<Integer> status) {
    void checkAlive() {
      if (status.isDone()) {
        throw new AssertionError("The host has stopped.\n" + output);
      }
    }
  }

  /** Takes settings as a map, or in the provider's own model. */
  ScenarioFixture(ProviderDefinition definition, Object settings) {
    provider = recorder.around(definition);
    models = new AuthorModels(definition);
    this.settings =
        settings instanceof Map<?, ?> map
            ? Arguments.of(map)
            : models.arguments(Category.PROVIDER, definition.name(), settings);
  }

  ProviderSource provider() {
    return provider;
  }

  Schema schema(String type) {
    return provider.schema().resource(type).schema();
  }

  void replaceProvider(ProviderDefinition next) {
    stopCommands();
    provider = recorder.around(next);
    models = new AuthorModels(next);
  }

  AuthorModels models() {
    return models;
  }

  /** Runs one step of a test, or a part of one, whose errors then fail the test. */
  <T> T step(String what, Supplier<T> work) {
    requireOpen();
    if (runningSteps++ == 0) {
      recorder.forgetWarnings();
    }
    try {
      return work.get();
    } catch (Failure e) {
      throw new AssertionError("Cannot " + what + ":\n" + e.getMessage(), e);
    } finally {
      runningSteps--;
    }
  }

  void step(String what, Runnable work) {
    step(
        what,
        () -> {
          work.run();
          return None.NONE;
        });
  }

  /** Runs an apply that must fail with {@code text} in its message, and returns the message. */
  String expectError(String name, String text, Runnable apply) {
    return step(
        "apply " + name,
        () -> {
          try {
            apply.run();
          } catch (Failure e) {
            if (!e.getMessage().contains(text)) {
              throw new AssertionError(
                  "The error should say \"" + text + "\", but was:\n" + e.getMessage(), e);
            }
            return e.getMessage();
          }
          throw new AssertionError(
              "Applying " + name + " should fail with \"" + text + "\", but worked");
        });
  }

  void requireOpen() {
    if (closed) {
      throw new IllegalStateException("The scenario is closed, so nothing would clean up");
    }
  }

  Lifecycle start() {
    Lifecycle lifecycle = provider.start(System.getenv());
    Value config = Configs.conform(provider.schema().settings(), settings);
    lifecycle.validate(Category.PROVIDER, new Request(provider.name(), config), new Call());
    lifecycle.configure(config, new Call());
    return lifecycle;
  }

  /** Runs one of Loam's own commands in this JVM. */
  Result loam(String... arguments) {
    requireHost(arguments[0]);
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    return new Result(
        Commands.run(invocation(out, err, new Cancellation()), arguments),
        out.toString(),
        err.toString());
  }

  /** Returns a running command, which is started unless it has been. */
  Background keepRunning(String... arguments) {
    requireHost(arguments[0]);
    return commands.computeIfAbsent(
        String.join(" ", arguments),
        any -> {
          StringWriter output = new StringWriter();
          Cancellation stop = new Cancellation();
          return new Background(
              output,
              stop,
              CompletableFuture.supplyAsync(
                  () -> Commands.run(invocation(output, output, stop), arguments),
                  task -> new Thread(task, "loam-test-host").start()));
        });
  }

  private static void requireHost(String name) {
    if (ServiceLoader.load(Host.class).stream().noneMatch(host -> host.get().name().equals(name))) {
      throw new AssertionError(
          "This host needs the dependency dev.loam:loam-host-"
              + (name.equals("agent") ? "polling" : name)
              + " in test scope");
    }
  }

  private Invocation invocation(StringWriter out, StringWriter err, Cancellation stop) {
    return new Invocation(
        "loam",
        () -> List.of(provider),
        System.getenv(),
        new PrintWriter(out, true),
        new PrintWriter(err, true),
        stop);
  }

  static Result program(Path directory, Map<String, String> environment, List<String> command) {
    return io(
        () -> {
          ProcessBuilder builder =
              new ProcessBuilder(command)
                  .directory(directory.toFile())
                  .redirectOutput(directory.resolve("out").toFile())
                  .redirectError(directory.resolve("err").toFile());
          builder.environment().putAll(environment);
          Process process = builder.start();
          process.getOutputStream().close();
          try {
            process.waitFor();
          } catch (InterruptedException e) {
            // A test has timed out. Terraform must save and unlock its state before the clean-up.
            process.destroy();
            process.onExit().join();
            throw e;
          }
          return new Result(
              process.exitValue(),
              Files.readString(directory.resolve("out")),
              Files.readString(directory.resolve("err")));
        });
  }

  Path newDirectory() {
    Path directory = io(() -> Files.createTempDirectory("loam-test-"));
    atEnd(
        () ->
            io(
                () -> {
                  try (Stream<Path> files = Files.walk(directory)) {
                    return files
                        .sorted(Comparator.reverseOrder())
                        .map(Path::toFile)
                        .filter(File::delete)
                        .count();
                  }
                }));
    return directory;
  }

  static Path write(Path file, Object content) {
    return io(() -> Files.writeString(file, content.toString()));
  }

  /**
   * Returns a value with each string and key rewritten, so that a host takes none of it for a
   * reference.
   */
  static Value escaped(Value value, UnaryOperator<String> text, UnaryOperator<String> key) {
    if (value.hasEntries()) {
      return Value.object(
          value.entries().entrySet().stream()
              .collect(
                  Collectors.toMap(
                      entry -> key.apply(entry.getKey()),
                      entry -> escaped(entry.getValue(), text, key))));
    }
    return Documents.isText(value)
        ? Value.of(text.apply(value.asString()))
        : JsonValues.each(value, element -> escaped(element, text, key));
  }

  static <T> T await(String what, Supplier<Optional<T>> check) {
    return io(
        () -> {
          for (Instant end = Instant.now().plus(Duration.ofMinutes(5));
              Instant.now().isBefore(end);
              Thread.sleep(20)) {
            Optional<T> result = check.get();
            if (result.isPresent()) {
              return result.get();
            }
          }
          throw new AssertionError("Gave up waiting for " + what);
        });
  }

  static <T> T io(Callable<T> work) {
    try {
      return work.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  void atEnd(Runnable ending) {
    endings.push(ending);
  }

  private void stopCommands() {
    commands.values().forEach(command -> command.stop().cancel());
    commands.values().forEach(command -> command.status().join());
    commands.clear();
  }

  @Override
  public void close() {
    closed = true;
    stopCommands();
    endings.forEach(Runnable::run);
    endings.clear();
  }
}
