package dev.loam.engine.provider;

import static java.util.stream.Collectors.joining;

import dev.loam.api.Updatable;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.PlannedChange;
import dev.loam.engine.plan.UnseenArguments;
import dev.loam.engine.value.PathText;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps what an import could not see from replacing the object. From the import until the first
 * apply, notes in the private state say that the object's nulls may be such arguments.
 */
final class ImportedObject {
  /** Lists the nulls that would replace, and that are read back as their defaults. */
  private static final String UNSEEN = "loam.unseen";

  /** Lists the arguments that a plan took to be as configured. Only a planned state has it. */
  private static final String ASSUMED = "loam.assumed";

  private ImportedObject() {}

  /** Notes that a state comes from an import. */
  static void mark(ManagedType type, Value state, Map<String, String> privateState) {
    privateState.put(
        UNSEEN,
        type.schema().attributes().stream()
            .filter(
                attribute ->
                    attribute.defaultValue().isPresent() && state.get(attribute.name()).isNull())
            .filter(
                attribute ->
                    attribute.replaceRule().isPresent() || !type.declared.is(Updatable.class))
            .map(Attribute::name)
            .collect(joining(" ")));
  }

  /**
   * Returns what a read observed, with null again for each unseen argument that has its default,
   * since the read was given that in place of the null.
   */
  static Value afterRead(Schema schema, Value observed, Map<String, String> privateState) {
    Set<String> unseen = names(privateState, UNSEEN);
    unseen.retainAll(schema.type().attributes().keySet());
    unseen.removeIf(
        name ->
            !schema
                    .attribute(name)
                    .flatMap(Attribute::defaultValue)
                    .equals(Optional.of(observed.get(name)))
                && !observed.get(name).isNull());
    privateState.computeIfPresent(UNSEEN, (key, before) -> String.join(" ", unseen));
    Value state = observed;
    for (String name : unseen) {
      state = state.with(name, Value.nullOf(observed.get(name).type()));
    }
    return state;
  }

  /** Plans a change with {@code planner}, from a prior state that may come from an import. */
  static PlannedChange plan(
      Lifecycle lifecycle,
      Instance prior,
      Call call,
      BiFunction<Instance, Call, PlannedChange> planner) {
    if (!prior.exists() || !PrivateData.of(prior.privateData()).authors().containsKey(UNSEEN)) {
      return planner.apply(prior, call);
    }
    PlannedChange trial = planner.apply(prior, call.aside());
    Instance assumed =
        UnseenArguments.assume(lifecycle, noting(prior, UNSEEN, Set.of()), trial, call)
            .orElse(prior);
    PlannedChange change = planner.apply(assumed, call);
    Instance planned = change.planned();
    Set<String> taken = new TreeSet<>(PathText.attributes(trial.replacedBy()));
    taken.removeIf(name -> assumed.state().get(name).equals(prior.state().get(name)));
    if (!taken.isEmpty()) {
      call.warn(
          Diagnostic.of(
              "The import of " + prior.type() + " could not see every argument",
              "These are taken to be as configured, and are not sent: "
                  + String.join(", ", taken)
                  + ". If the object differs, replace it."));
      planned = noting(planned, ASSUMED, taken);
    }
    // A value that is not known yet is judged by the plan that comes just before the apply.
    List<AttributePath> replacedBy =
        change.replacedBy().stream()
            .filter(
                path ->
                    !PathText.at(prior.state(), path).isNull()
                        || PathText.at(change.planned().state(), path).isWhollyKnown())
            .toList();
    return new PlannedChange(planned, replacedBy, change.losses());
  }

  /** Returns the prior state of an apply, with what its plan assumed. */
  static Value assumed(Schema schema, Value prior, Value planned, PrivateData data) {
    Set<String> assumed = names(data.authors(), ASSUMED);
    return assumed.isEmpty() || prior.isNull()
        ? prior
        : UnseenArguments.fill(schema, prior, planned, assumed);
  }

  /** Returns private data without these notes. */
  static PrivateData unmarked(PrivateData data) {
    Map<String, String> rest = new HashMap<>(data.authors());
    rest.keySet().removeAll(List.of(UNSEEN, ASSUMED));
    return data.withAuthors(rest);
  }

  private static Instance noting(Instance object, String key, Set<String> names) {
    PrivateData data = PrivateData.of(object.privateData());
    Map<String, String> notes = new HashMap<>(data.authors());
    notes.put(key, String.join(" ", names));
    return new Instance(
        object.type(), object.state(), data.withAuthors(notes).toBytes(), object.identity());
  }

  private static Set<String> names(Map<String, String> privateState, String key) {
    return Stream.of(privateState.getOrDefault(key, "").split(" "))
        .filter(name -> !name.isEmpty())
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
