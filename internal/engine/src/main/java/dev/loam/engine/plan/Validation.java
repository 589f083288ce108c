package dev.loam.engine.plan;

import static java.util.stream.Collectors.joining;

import dev.loam.api.ProviderException;
import dev.loam.engine.diagnostic.DiagnosticText;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.value.Documents;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.Schemas;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Constraint;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Checks a configuration against its schema, passing over unknowns. */
public final class Validation {
  private final List<Diagnostic> errors = new ArrayList<>();
  private final Schema root;
  private final Call call;

  private Validation(Schema root, Call call) {
    this.root = root;
    this.call = call;
  }

  /**
   * Adds warnings to {@code call}.
   *
   * @throws Failure with every error found
   */
  public static void check(Schema schema, Value config, Call call) {
    Validation validation = new Validation(schema, call);
    validation.object(schema, config, AttributePath.ROOT);
    if (!validation.errors.isEmpty()) {
      throw Failure.of(validation.errors);
    }
  }

  /** Checks one value apart from the configuration that it belongs to, and drops its warnings. */
  static void checkAttribute(Attribute attribute, Value value) {
    Schema alone = Schema.builder().add(attribute.toBuilder()).build();
    check(alone, alone.objectOf(only -> value), new Call());
  }

  private void object(Schema schema, Value object, AttributePath path) {
    if (!object.isPresent()) {
      return;
    }
    schema.deprecation().ifPresent(advice -> call.warn(new Diagnostic("Deprecated", advice, path)));
    int before = errors.size();
    for (Attribute attribute : schema.attributes()) {
      attribute(attribute, object.get(attribute.name()), path.attribute(attribute.name()));
    }
    checkInTurn(schema.constraints(), object, path, before);
  }

  /** Stops at the first error, since later rules, the author's among them, rely on earlier ones. */
  private void checkInTurn(
      List<Constraint> constraints, Value value, AttributePath path, int errorsBefore) {
    for (Constraint constraint : constraints) {
      if (errors.size() == errorsBefore) {
        check(constraint, value, path);
      }
    }
  }

  private void check(Constraint constraint, Value value, AttributePath path) {
    int before = errors.size();
    UnaryOperator<Diagnostic> placed =
        found -> Schemas.checkPath(found.at(path.resolve(found.path())), List.of(root));
    try {
      constraint.check(
          value,
          (inside, problem) ->
              errors.add(
                  Schemas.checkPath(
                      DiagnosticText.invalid(path.resolve(inside), problem), List.of(root))));
      if (errors.size() == before) {
        constraint.warnings(value).stream().map(placed).forEach(call::warn);
      }
    } catch (ProviderException e) {
      if (e.errors().isEmpty()) {
        throw e;
      }
      e.errors().stream().map(placed).forEach(errors::add);
    }
  }

  private void attribute(Attribute attribute, Value value, AttributePath path) {
    boolean leftOut =
        attribute.isBlock() ? SemanticEquality.isNothing(attribute, value) : value.isNull();
    if (leftOut && attribute.isRequired()) {
      report(
          path,
          "is required"
              + attribute
                  .environmentVariable()
                  .map(variable -> "; set it, or set " + variable + " in the environment")
                  .orElse(""));
    } else if (!leftOut && attribute.isResult()) {
      report(path, "is a result, which only the provider sets");
    } else if (value.isPresent()) {
      if (!leftOut) {
        attribute
            .deprecation()
            .ifPresent(
                advice ->
                    call.warn(new Diagnostic("Deprecated attribute", path + ": " + advice, path)));
      }
      int before = errors.size();
      if (attribute.isNested()) {
        nested(attribute, NestedObjects.of(attribute, value), path);
      } else if (attribute.isJson()) {
        json(attribute, value, path);
      }
      checkInTurn(attribute.constraints(), value, path, before);
    }
  }

  private void json(Attribute attribute, Value value, AttributePath path) {
    try {
      if (Documents.isDocument(attribute)) {
        Documents.read(value);
      } else {
        Sensitivity.texts(value).forEach(Json::parse);
      }
    } catch (IllegalArgumentException e) {
      report(path, String.valueOf(e.getMessage()));
    }
  }

  private void nested(Attribute attribute, NestedObjects elements, AttributePath path) {
    Schema schema = attribute.nested();
    boolean keyed = Pairing.hasKey(attribute);
    Set<Value> seen = new HashSet<>();
    for (int i = 0; i < elements.size(); i++) {
      Value object = elements.get(i);
      AttributePath at = elements.path(path, i);
      if (object.isNull()) {
        report(at, "must not be null");
      }
      object(schema, object, at);
      if (object.isPresent() && (keyed || attribute.nesting() == Nesting.SET)) {
        Value filled = Defaults.fixed(schema, object);
        Value identity =
            keyed ? Pairing.key(schema, filled) : SemanticEquality.of(schema, filled, any -> true);
        if (identity.isWhollyKnown() && !seen.add(identity)) {
          report(
              at,
              keyed
                  ? "has the same " + keyNames(schema) + " as another element; each must differ"
                  : "means the same as another element once defaults are filled in; remove one");
        }
      }
    }
  }

  private static String keyNames(Schema schema) {
    return schema.attributes().stream()
        .filter(Attribute::isKey)
        .map(Attribute::name)
        .collect(joining(" and "));
  }

  private void report(AttributePath path, String problem) {
    errors.add(DiagnosticText.invalid(path, problem));
  }
}
