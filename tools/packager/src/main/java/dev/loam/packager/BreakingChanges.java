package dev.loam.packager;

import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds where one set of {@link SchemaContract} does not keep an earlier one. */
final class BreakingChanges {
  private final List<String> ofState = new ArrayList<>();
  private final List<String> ofConfigurations = new ArrayList<>();

  BreakingChanges(Value before, Value now) {
    before.entries().forEach((name, was) -> type(name, was, now.get(name)));
  }

  List<String> list(boolean onlyOfState) {
    return onlyOfState
        ? ofState
        : Stream.concat(ofState.stream(), ofConfigurations.stream()).toList();
  }

  private void type(String name, Value was, Value is) {
    if (is.isNull()) {
      ofConfigurations.add(name + " was removed");
      return;
    }
    boolean stored = was.get("version").isPresent();
    int versions =
        stored ? is.get("version").asNumber().compareTo(was.get("version").asNumber()) : 0;
    if (versions < 0) {
      ofState.add(name + " has lost an upgrade, so it would refuse its own state");
    }
    for (String key : List.of("identity", "import id", "signature")) {
      if (was.get(key).isPresent() && !was.get(key).equals(is.get(key))) {
        ofConfigurations.add(
            name + " has changed its " + key + " from " + was.get(key) + " to " + is.get(key));
      }
    }
    // Terraform takes a type with no identity for version 0, and refuses a stored one that is
    // newer.
    if (was.get("identity").isPresent()
        && is.get("identity").isNull()
        && was.get("version").asNumber().signum() > 0) {
      ofState.add(
          name
              + " has lost its identity, so Terraform would refuse its stored objects. No upgrade"
              + " helps: keep an identity");
    }
    if (stored && versions == 0) {
      needsUpgrade(name, was, is);
    }
    constraints(name, was, is);
    if (was.get("parameters").isPresent() && was.get("signature").equals(is.get("signature"))) {
      List<Value> parameters = was.get("parameters").elements();
      for (int i = 0; i < parameters.size(); i++) {
        constraints(
            name + ": parameter " + (i + 1),
            parameters.get(i),
            is.get("parameters").elements().get(i));
      }
    }
    if (was.get("updates").equals(Value.of(true)) && !is.get("updates").asBoolean()) {
      ofConfigurations.add(name + " can no longer be updated, so every change would replace it");
    }
    // With an upgrade the author has said what becomes of the old values.
    attributes(
        name + ": ",
        was.get("attributes"),
        is.get("attributes"),
        !stored ? ofConfigurations : versions > 0 ? new ArrayList<>() : ofState,
        stored);
  }

  /** Finds what would go wrong with stored objects that keep their schema version. */
  private void needsUpgrade(String name, Value was, Value is) {
    // Terraform decodes a stored identity as it is, unless the version has risen.
    if (was.get("identity").isPresent()
        && is.get("identity").isPresent()
        && !was.get("identity").equals(is.get("identity"))) {
      ofState.add(
          name + " has another identity, and stored ones cannot be read without an upgrade");
    }
    // Nothing tells a rename from a removal beside an addition, so the author must say which it is.
    List<String> removed = onlyIn(was, is, "").toList();
    List<String> added = onlyIn(is, was, "").toList();
    if (!removed.isEmpty() && !added.isEmpty()) {
      ofState.add(
          name
              + " has lost "
              + String.join(", ", removed)
              + " and gained "
              + String.join(", ", added)
              + ", and no upgrade carries stored values over. If this is no rename, the upgrade"
              + " can return the state as it is");
    }
  }

  /** Returns the paths of the stored attributes that one object has and another lacks. */
  private static Stream<String> onlyIn(Value object, Value other, String prefix) {
    if (object.get("attributes").isNull() || other.get("attributes").isNull()) {
      return Stream.empty();
    }
    return object.get("attributes").entries().entrySet().stream()
        .filter(entry -> !entry.getValue().get("secret").equals(Value.of("write-only")))
        .flatMap(
            entry -> {
              Value same = other.get("attributes").get(entry.getKey());
              return same.isNull()
                  ? Stream.of(prefix + entry.getKey())
                  : onlyIn(entry.getValue(), same, prefix + entry.getKey() + ".");
            });
  }

  private void constraints(String name, Value was, Value is) {
    ConstraintContract.tightened(was, is).forEach(how -> ofConfigurations.add(name + " " + how));
  }

  private void attributes(
      String prefix, Value before, Value now, List<String> changedTypes, boolean stored) {
    now.entries()
        .forEach(
            (name, is) -> {
              if (is.get("use").equals(Value.of("required"))
                  && !before.get(name).get("use").equals(is.get("use"))) {
                ofConfigurations.add(prefix + name + " is newly required");
                if (before.get(name).isNull()
                    && stored
                    && !is.get("secret").equals(Value.of("write-only"))) {
                  changedTypes.add(
                      prefix
                          + name
                          + " is required, and no upgrade gives stored objects a value for it");
                }
              }
            });
    before
        .entries()
        .forEach(
            (name, was) -> {
              Value is = now.get(name);
              BiConsumer<Boolean, String> report =
                  (broken, how) -> {
                    if (broken) {
                      ofConfigurations.add(prefix + name + how);
                    }
                  };
              Predicate<String> differs = key -> !was.get(key).equals(is.get(key));
              report.accept(is.isNull(), " was removed");
              if (is.isPresent()) {
                report.accept(
                    differs.test("use") && is.get("use").equals(Value.of("result")),
                    " can no longer be set");
                report.accept(
                    differs.test("block"), " has changed between a block and an attribute");
                report.accept(
                    differs.test("secret") && is.get("secret").isPresent(),
                    " has changed in how secret it is");
                if (differs.test("secret") && is.get("secret").isNull()) {
                  ofState.add(
                      prefix
                          + name
                          + " is no longer secret, so plans would show its stored values");
                }
                report.accept(
                    differs.test("replaces")
                        && is.get("replaces").isPresent()
                        && !was.get("replaces").equals(Value.of("always")),
                    " now forces replacement");
                report.accept(
                    differs.test("default") && was.get("use").equals(Value.of("optional")),
                    " has another default, which would change existing objects");
                if (!differs.test("type") && is.get("constraints").isPresent()) {
                  constraints(prefix + name, was, is);
                }
                if (differs.test("type")) {
                  changedTypes.add(
                      prefix
                          + name
                          + " has changed from "
                          + was.get("type").asString()
                          + " to "
                          + is.get("type").asString()
                          + " without an upgrade");
                } else if (was.get("attributes").isPresent()) {
                  attributes(
                      prefix + name + ".",
                      was.get("attributes"),
                      is.get("attributes"),
                      changedTypes,
                      stored);
                }
              }
            });
  }
}
