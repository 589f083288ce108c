package dev.loam.agent.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.loam.agent.config.Config;
import dev.loam.agent.config.variable.Inputs;
import dev.loam.agent.converge.Job;
import dev.loam.agent.converge.work.PlanOptions;
import dev.loam.agent.state.StateView;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.plan.WriteOnlyValues;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.JsonObject;
import dev.loam.engine.value.LimitedFile;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.OwnerOnly;
import dev.loam.reconciler.change.Cause;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.Digests;
import dev.loam.schema.Attribute;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.Canonical;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;

/**
 * The file that {@code plan --out} writes: where the configuration is, and digests of it, of the
 * state and of each change. It has no value of any object.
 *
 * @param json what follows the file's first line
 */
record SavedPlan(Path file, Value json) {
  private static final String MARK = "Loam plan, format ";
  private static final String FIRST_LINE = MARK + "2\n";
  private static final int MAX_MEBIBYTES = 256;

  /**
   * All that a plan has found: its changes by address, and a line for each other thing that an
   * apply would do.
   */
  static final class Contents {
    final Map<String, Change> changes = new ConcurrentHashMap<>();
    final Map<String, Change> held = new ConcurrentHashMap<>();
    final Set<String> others = new ConcurrentSkipListSet<>();
    final Set<String> targets = new ConcurrentSkipListSet<>();

    /** Returns whether a step is one of the changes, or the rest of one. */
    boolean includes(String address, Change step) {
      String label = ProgressPrinter.label(address, step);
      Change shown = changes.getOrDefault(label, held.get(label));
      return shown != null && step.isWithin(shown);
    }
  }

  static boolean isOne(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return Files.isRegularFile(file)
          && new String(in.readNBytes(MARK.length()), UTF_8).equals(MARK);
    } catch (IOException notAFile) {
      return false;
    }
  }

  static SavedPlan read(Path file) {
    try {
      String text = new String(LimitedFile.read(file, MAX_MEBIBYTES), UTF_8);
      // Format 1 is the same, without a policy.
      if (!text.startsWith(FIRST_LINE) && !text.startsWith(MARK + "1\n")) {
        throw new IllegalArgumentException("it has another format than this Loam writes");
      }
      Value json = Json.parse(text.substring(FIRST_LINE.length()));
      if (!json.hasEntries() || !signed(json).equals(json)) {
        throw new IllegalArgumentException("it has been changed since it was saved");
      }
      return new SavedPlan(file, json);
    } catch (IOException | IllegalArgumentException e) {
      throw Failure.of("Cannot read the plan " + file, e.getMessage() + ". Plan again.");
    }
  }

  /**
   * Saves a plan. A sensitive variable that was given as a flag is left out, and must be given
   * again.
   */
  static void write(
      Path file, Job job, List<String> providers, PlanOptions options, Contents contents) {
    Inputs inputs = job.inputs();
    Set<String> secrets =
        inputs.variables().isEmpty()
            ? Set.of()
            : Config.readOffline(inputs, job.providers()).secrets();
    Map<String, String> variables = new HashMap<>(inputs.variables());
    variables.values().removeIf(value -> secrets.stream().anyMatch(value::contains));
    String salt = UUID.randomUUID().toString();
    Value json =
        new JsonObject()
            .put("salt", salt)
            .put("configuration", inputs.path().toString())
            .put("providers", providers)
            .put("variables", variables)
            .put("variable_files", inputs.variableFiles().stream().map(Path::toString).toList())
            .put("policy", inputs.policy().map(Path::toString).orElse(null))
            .put("destroy", options.destroy())
            .put("targets", options.targets())
            .put("refresh", options.refresh())
            .put("sources", sources(salt, job))
            .put("others", Digests.of(salt, contents.others.toString()))
            .put("systems", Digests.of(salt, contents.targets.toString()))
            .put("changes", changes(salt, contents))
            .build();
    OwnerOnly.write(file, FIRST_LINE + Json.printIndented(signed(json)));
  }

  private static Value signed(Value json) {
    Map<String, Value> entries = new HashMap<>(json.entries());
    entries.remove("checksum");
    entries.put("checksum", Value.of(Digests.of(MARK, Json.print(Value.object(entries)))));
    return Value.object(entries);
  }

  /** Returns the configuration's inputs, in which the variables that are given now win. */
  Inputs inputs(Inputs given) {
    Map<String, String> variables = new HashMap<>();
    json.get("variables").entries().forEach((name, value) -> variables.put(name, value.asString()));
    variables.putAll(given.variables());
    return new Inputs(
        Path.of(json.get("configuration").asString()),
        variables,
        given.variableFiles().isEmpty()
            ? texts("variable_files").stream().map(Path::of).toList()
            : given.variableFiles(),
        given.environment(),
        given
            .policy()
            .or(
                () ->
                    Optional.of(json.get("policy"))
                        .filter(Value::isPresent)
                        .map(path -> Path.of(path.asString()))));
  }

  List<String> providers() {
    return texts("providers");
  }

  private List<String> texts(String field) {
    return json.get(field).elements().stream().map(Value::asString).toList();
  }

  PlanOptions options() {
    return new PlanOptions(
        json.get("destroy").asBoolean(), texts("targets"), json.get("refresh").asBoolean());
  }

  /** Refuses the plan if the configuration or the state is not as it was. */
  void checkSources(Job job) {
    sources(salt(), job)
        .forEach(
            (what, digest) -> {
              if (!json.get("sources").get(what).equals(Value.of(digest))) {
                throw stale(
                    "The "
                        + what
                        + " has changed since it was made"
                        + (what.equals("state")
                            ? "."
                            : ", or a sensitive --var has not been given again."));
              }
            });
  }

  /** Refuses the plan if planning again has found anything else. */
  void checkSame(Contents now) {
    if (!json.get("systems").equals(Value.of(Digests.of(salt(), now.targets.toString())))) {
      throw stale("A provider points at another system than it did.");
    }
    Map<String, Value> latest = changes(salt(), now);
    List<String> moved =
        Stream.concat(latest.keySet().stream(), json.get("changes").entries().keySet().stream())
            .distinct()
            .sorted()
            .filter(address -> !json.get("changes").get(address).equals(latest.get(address)))
            .toList();
    if (!moved.isEmpty()
        || !json.get("others").equals(Value.of(Digests.of(salt(), now.others.toString())))) {
      throw stale(
          "Planning again gives another result"
              + (moved.isEmpty()
                  ? "."
                  : " for " + moved.stream().limit(20).collect(joining(", ")) + "."));
    }
  }

  /** Returns whether a change is the saved one, a step of it, or less than it. */
  boolean includes(String address, Change change) {
    Value saved =
        json.get("changes")
            .get(
                change.action() == Change.Action.RETIRE
                    ? address
                    : ProgressPrinter.label(address, change));
    String planned = saved.isNull() ? "" : saved.get("action").asString();
    boolean included =
        switch (change.action()) {
          case RETIRE ->
              List.of("replace", "delete", "restore").contains(planned)
                  || json.get("changes").get(ProgressPrinter.label(address, change)).isPresent();
          case CREATE, RECREATE ->
              List.of("create", "recreate", "replace").contains(planned)
                  || change.cause() == Cause.UNFINISHED_CHANGE;
          case UPDATE ->
              planned.equals("replace")
                  || (planned.equals("update")
                      && (!change.isDestructive()
                          || saved.get("before").equals(Value.of(before(salt(), change)))));
          default -> planned.equals(change.action().verb());
        };
    // What the plan knew of an argument must still hold.
    if (included
        && saved.isPresent()
        && (planned.equals(change.action().verb()) || change.action() == Change.Action.CREATE)
        && !planned.equals("restore")) {
      included =
          arguments(salt(), change, change.after()).entrySet().stream()
              .allMatch(
                  argument ->
                      saved.get("after").get(argument.getKey()).isNull()
                          || saved
                              .get("after")
                              .get(argument.getKey())
                              .equals(Value.of(argument.getValue())));
    }
    return included;
  }

  private Failure stale(String why) {
    return Failure.of("The plan " + file + " is stale", why + " Nothing was changed. Plan again.");
  }

  private String salt() {
    return json.get("salt").asString();
  }

  private static Map<String, String> sources(String salt, Job job) {
    StringBuilder records = new StringBuilder();
    if (job.store().exists()) {
      try (StateView state = new StateView(job.store())) {
        state.storedRecords((address, text) -> records.append(Digests.of(salt, address + text)));
      }
    }
    return new TreeMap<>(
        Map.of(
            "configuration",
            Digests.of(salt, job.inputs().content()),
            "state",
            Digests.of(salt, records.toString())));
  }

  private static Map<String, Value> changes(String salt, Contents contents) {
    Map<String, Value> changes = new TreeMap<>();
    contents.changes.forEach(
        (address, change) ->
            changes.put(
                address,
                new JsonObject()
                    .put("action", change.action().verb())
                    .put("before", before(salt, change))
                    .put("after", arguments(salt, change, change.after()))
                    .build()));
    return changes;
  }

  private static String before(String salt, Change change) {
    return Digests.of(
        salt, change.before().get("id") + " " + arguments(salt, change, change.before()));
  }

  /**
   * The versions of write-only values are left out, since Loam makes those of a new resource afresh
   * each time.
   */
  private static Map<String, String> arguments(String salt, Change change, Value object) {
    Value plain =
        NestedObjects.without(
            change.schema(),
            WriteOnlyValues.withTriggers(
                change.schema(), object, (version, secret) -> Value.nullOf(Type.DYNAMIC)),
            Attribute::isResult);
    Map<String, String> digests = new TreeMap<>();
    change.schema().attributes().stream()
        .filter(
            attribute ->
                !attribute.isResult()
                    && plain.isPresent()
                    && plain.get(attribute.name()).isWhollyKnown())
        .forEach(
            attribute ->
                digests.put(
                    attribute.name(),
                    Digests.of(salt, Canonical.text(plain.get(attribute.name())))));
    return digests;
  }
}
