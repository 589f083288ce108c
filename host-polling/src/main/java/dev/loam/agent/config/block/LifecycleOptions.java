package dev.loam.agent.config.block;

import dev.loam.agent.config.reference.Compiler;
import dev.loam.agent.config.reference.ReferenceText;
import dev.loam.expressions.yaml.Scalars;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.expressions.yaml.Syntax;
import dev.loam.reconciler.record.Policy;
import dev.loam.reconciler.schedule.Scheduler;
import dev.loam.schema.Schema;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The {@code lifecycle} of a resource or a data source.
 *
 * @param retry how many times a failed pass is repeated; -1 for no end
 * @param replaceOnDrift empty where the provider's lifecycle decides
 */
public record LifecycleOptions(
    Optional<Duration> poll,
    int retry,
    Duration retryDelay,
    Optional<Duration> timeout,
    boolean noop,
    List<Scheduler.Limit> semaphores,
    List<List<String>> ignoreChanges,
    boolean preventDestroy,
    Optional<Boolean> replaceOnDrift,
    boolean createBeforeDestroy,
    Policy.OnRemove onRemove,
    boolean autoEdges,
    boolean batch) {

  public static final List<String> FOR_DATA =
      List.of("poll", "retry", "retry_delay", "timeout", "semaphores");
  public static final List<String> FOR_RESOURCES =
      Stream.concat(
              FOR_DATA.stream(),
              Stream.of(
                  "noop",
                  "ignore_changes",
                  "replace_triggered_by",
                  "prevent_destroy",
                  "replace_on_drift",
                  "create_before_destroy",
                  "on_remove",
                  "auto_edges",
                  "batch"))
          .toList();
  private static final Pattern SEMAPHORE = Pattern.compile("([^:]+)(?::([1-9]\\d{0,5}))?");

  /** The options of a block that gives none. */
  public static final LifecycleOptions DEFAULT =
      read(
          new Syntax.Mapping(Map.of(), new SourceLocation("", 0)), Schema.builder().build(), false);

  static LifecycleOptions read(Syntax.Mapping given, Schema schema, boolean data) {
    for (String key : List.of("depends_on", "provider")) {
      if (given.entries().containsKey(key)) {
        throw given
            .entries()
            .get(key)
            .place()
            .mistake(key + " goes beside lifecycle, not inside it");
      }
    }
    given.allowing(data ? FOR_DATA : FOR_RESOURCES, "lifecycle");
    return new LifecycleOptions(
        given.get("poll").map(poll -> Scalars.duration(poll, "poll")),
        given.get("retry").map(retry -> Scalars.count(retry, "retry", -1)).orElse(0),
        given
            .get("retry_delay")
            .map(delay -> Scalars.duration(delay, "retry_delay"))
            .orElse(Duration.ofSeconds(1)),
        given.get("timeout").map(timeout -> Scalars.duration(timeout, "timeout")),
        flag(given, "noop", false),
        given.get("semaphores").stream()
            .flatMap(names -> names.oneOrMany().stream())
            .map(LifecycleOptions::semaphore)
            .distinct()
            .toList(),
        given.get("ignore_changes").stream()
            .flatMap(paths -> paths.oneOrMany().stream())
            .flatMap(path -> ignored(path, schema))
            .toList(),
        flag(given, "prevent_destroy", false),
        replaceOnDrift(given),
        flag(given, "create_before_destroy", false),
        given.get("on_remove").map(LifecycleOptions::onRemove).orElse(Policy.OnRemove.DESTROY),
        flag(given, "auto_edges", true),
        flag(given, "batch", true));
  }

  LifecycleOptions creatingFirst() {
    return new LifecycleOptions(
        poll,
        retry,
        retryDelay,
        timeout,
        noop,
        semaphores,
        ignoreChanges,
        preventDestroy,
        replaceOnDrift,
        true,
        onRemove,
        autoEdges,
        batch);
  }

  static Optional<Boolean> replaceOnDrift(Syntax.Mapping lifecycle) {
    return lifecycle.get("replace_on_drift").map(flag -> Scalars.bool(flag, "replace_on_drift"));
  }

  private static boolean flag(Syntax.Mapping given, String name, boolean fallback) {
    return given.get(name).map(flag -> Scalars.bool(flag, name)).orElse(fallback);
  }

  private static Scheduler.Limit semaphore(Syntax syntax) {
    Matcher parts = SEMAPHORE.matcher(syntax.scalar("a semaphore"));
    if (!parts.matches()) {
      throw syntax.place().mistake("a semaphore is a name, or a name and a count as in disk:2");
    }
    return new Scheduler.Limit(
        "semaphore " + parts.group(1),
        parts.group(2) == null ? 1 : Integer.parseInt(parts.group(2)));
  }

  private static Stream<List<String>> ignored(Syntax syntax, Schema schema) {
    String path = syntax.scalar("each of ignore_changes");
    if (path.equals("all") && schema.attribute(path).isEmpty()) {
      return schema.attributes().stream().map(attribute -> List.of(attribute.name()));
    }
    List<String> steps = ReferenceText.steps(path, syntax.place());
    Compiler.checkSteps(schema.type(), steps, "the resource", syntax.place());
    return Stream.of(steps);
  }

  private static Policy.OnRemove onRemove(Syntax syntax) {
    return Arrays.stream(Policy.OnRemove.values())
        .filter(choice -> choice.name().equalsIgnoreCase(syntax.scalar("on_remove")))
        .findFirst()
        .orElseThrow(() -> syntax.place().mistake("on_remove must be destroy, keep or restore"));
  }
}
