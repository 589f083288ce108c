package dev.loam.engine.plan;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.NestedObjects;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/**
 * What Terraform demands of a plan and of its result. It shares no code with the planner that it
 * checks. Each check throws a {@link Failure} that names the place, and no value.
 */
public final class TerraformRules {
  private final Schema root;

  /** Makes the rules for one type. */
  public TerraformRules(Schema root) {
    this.root = root;
  }

  /** Checks a plan against its configuration. */
  public void checkPlan(Value prior, Value config, Value planned) {
    require(
        root.type().accepts(planned),
        "an invalid plan",
        AttributePath.ROOT,
        "is not of the schema's type");
    object(root, prior, config, planned, AttributePath.ROOT);
  }

  /** Checks that the plan before an apply keeps what the first one promised. */
  public void checkFinalPlan(Value first, Value last) {
    difference(first, last, AttributePath.ROOT)
        .ifPresent(
            path ->
                require(
                    false,
                    "an inconsistent final plan",
                    path,
                    "was known in the first plan, and has changed"));
  }

  /** Checks that an apply has kept its plan. */
  public void checkResult(Value planned, Value actual) {
    require(
        actual.isWhollyKnown() && root.type().accepts(actual),
        "an invalid result",
        AttributePath.ROOT,
        "still has an unknown value, or does not have the schema's type");
    difference(planned, actual, AttributePath.ROOT)
        .ifPresent(
            path ->
                require(
                    false, "an inconsistent result after apply", path, "is not what was planned"));
  }

  private static void object(
      Schema schema, Value prior, Value config, Value planned, AttributePath path) {
    valid(
        config.isNull() == planned.isNull() && config.isUnknown() == planned.isUnknown(),
        path,
        "is null or unknown in only one of the plan and the configuration");
    if (config.isPresent()) {
      schema
          .attributes()
          .forEach(
              attribute ->
                  attribute(
                      attribute,
                      prior.get(attribute.name()),
                      config.get(attribute.name()),
                      planned.get(attribute.name()),
                      path.attribute(attribute.name())));
    }
  }

  private static void attribute(
      Attribute attribute, Value prior, Value config, Value planned, AttributePath path) {
    if (attribute.isWriteOnly()) {
      valid(planned.isNull(), path, "is write-only, so it must be planned as null");
      return;
    }
    boolean suppressed =
        !attribute.isBlock() && planned.equals(prior) && !prior.isNull() && !config.isNull();
    if ((planned.equals(config) && !attribute.isBlock())
        || suppressed
        || (config.isNull() && (attribute.isComputed() || planned.isNull()))
        || (config.isUnknown() && planned.isUnknown())) {
      return;
    }
    valid(attribute.isNested(), path, "is neither the configured value nor the prior one");
    valid(
        config.isNull() == planned.isNull() && config.isUnknown() == planned.isUnknown(),
        path,
        "is null or unknown in only one of the plan and the configuration");
    NestedObjects configured = NestedObjects.of(attribute, config);
    NestedObjects plans = NestedObjects.of(attribute, planned);
    valid(
        configured.size() == plans.size()
            || (attribute.nesting() == Nesting.SET
                && (attribute.isBlock() || !config.isWhollyKnown())),
        path,
        "has a different number of elements than the configuration");
    for (int i = 0; attribute.nesting() != Nesting.SET && i < configured.size(); i++) {
      object(
          attribute.nested(),
          configured.counterpart(i, NestedObjects.of(attribute, prior)),
          configured.get(i),
          configured.counterpart(i, plans),
          configured.path(path, i));
    }
  }

  /** Returns a place where {@code actual} breaks what {@code planned} promised. */
  private static Optional<AttributePath> difference(
      Value planned, Value actual, AttributePath path) {
    if (planned.isUnknown()
        || planned.equals(actual)
        || (planned.isNull() && (actual.isNull() || planned.kind() == Type.Kind.DYNAMIC))) {
      return Optional.empty();
    }
    if (planned.hasEntries()
        && actual.hasEntries()
        && planned.entries().keySet().equals(actual.entries().keySet())) {
      return planned.entries().keySet().stream()
          .flatMap(
              key ->
                  difference(
                      planned.get(key),
                      actual.get(key),
                      planned.kind() == Type.Kind.MAP ? path.key(key) : path.attribute(key))
                      .stream())
          .findFirst();
    }
    if (!planned.hasElements() || !actual.hasElements()) {
      return Optional.of(path);
    }
    List<Value> promised = planned.elements();
    List<Value> got = actual.elements();
    if (planned.kind() == Type.Kind.SET) {
      BiPredicate<Value, Value> fits = (plan, result) -> difference(plan, result, path).isEmpty();
      boolean correlates =
          got.size() <= promised.size()
              && promised.stream()
                  .allMatch(plan -> got.stream().anyMatch(result -> fits.test(plan, result)))
              && got.stream()
                  .allMatch(result -> promised.stream().anyMatch(plan -> fits.test(plan, result)));
      return correlates ? Optional.empty() : Optional.of(path);
    }
    return promised.size() != got.size()
        ? Optional.of(path)
        : IntStream.range(0, got.size())
            .boxed()
            .flatMap(i -> difference(promised.get(i), got.get(i), path.index(i)).stream())
            .findFirst();
  }

  private static void valid(boolean holds, AttributePath path, String problem) {
    require(holds, "an invalid plan", path, problem);
  }

  private static void require(boolean holds, String what, AttributePath path, String problem) {
    if (!holds) {
      throw Failure.of(
          "Provider produced " + what,
          (path.isRoot() ? "the object" : path)
              + " "
              + problem
              + ". This is a bug in the provider: report it to its authors.");
    }
  }
}
