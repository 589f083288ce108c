package dev.loam.agent.config.block;

import dev.loam.agent.config.reference.Address;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.value.Configs;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.SecretPaths;
import dev.loam.engine.value.Sensitivity;
import dev.loam.expressions.Expression;
import dev.loam.expressions.Scope;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.expressions.yaml.Spellings;
import dev.loam.expressions.yaml.Syntax;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The arguments of one block, with the lines that they came from. */
public final class Body {
  private final String owner;
  private final SourceLocation place;
  private final Syntax.Mapping syntax;
  private final Schema schema;
  private final Expression.MapOf arguments;
  private final Expression.MapOf triggers;
  private Set<Expression.Reference> secretReferences = Set.of();

  Body(
      String owner,
      SourceLocation place,
      Syntax.Mapping syntax,
      Schema schema,
      Expression.MapOf arguments) {
    this(owner, place, syntax, schema, arguments, new Expression.MapOf(Map.of()));
  }

  Body(
      String owner,
      SourceLocation place,
      Syntax.Mapping syntax,
      Schema schema,
      Expression.MapOf arguments,
      Expression.MapOf triggers) {
    this.triggers = triggers;
    this.owner = owner;
    this.place = place;
    this.syntax = syntax;
    this.schema = schema;
    this.arguments = arguments;
  }

  /** Returns the schema that the arguments follow. */
  public Schema schema() {
    return schema;
  }

  public SourceLocation place() {
    return place;
  }

  /** Returns the addresses that the arguments refer to. */
  public Set<String> references() {
    return Stream.concat(arguments.references(), triggers.references())
        .map(Expression.Reference::address)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Notes which references reach a secret, once that is settled for all that they refer to. */
  public void markSecrets(Predicate<Expression.Reference> secret) {
    secretReferences =
        arguments.references().filter(secret).collect(Collectors.toUnmodifiableSet());
  }

  /** Returns the {@link SecretPaths} that are secret because of where their values come from. */
  public Set<String> sensitive() {
    return sensitive(secretReferences::contains);
  }

  /** Returns those, and the ones that are made from what a scope still holds secret. */
  public Set<String> sensitive(Scope scope) {
    return sensitive(secretIn(scope));
  }

  private Predicate<Expression.Reference> secretIn(Scope scope) {
    return reference ->
        secretReferences.contains(reference)
            || reference.reachesAny(scope.sensitive(reference.address()));
  }

  private Set<String> sensitive(Predicate<Expression.Reference> secret) {
    Set<String> paths = new HashSet<>();
    leaves(
        "",
        arguments,
        (path, leaf) -> {
          if (leaf.isSensitive(secret)) {
            paths.add(path);
          }
        });
    if (paths.isEmpty()) {
      return Set.of();
    }
    leaves(
        "",
        arguments,
        (path, leaf) -> {
          if (paths.contains(path)
              && leaf instanceof Expression.Constant constant
              && constant.value().isPresent()) {
            paths.add(SecretPaths.plain(path, constant.value()));
          }
        });
    // The output of a terraform_data is its input.
    if (owner.startsWith(TerraformData.TYPE + ".")) {
      paths.addAll(paths.stream().map(path -> path.replaceFirst("^input", "output")).toList());
    }
    return Set.copyOf(paths);
  }

  private static void leaves(
      String path, Expression expression, BiConsumer<String, Expression> visit) {
    if (expression instanceof Expression.MapOf map) {
      map.entries().forEach((key, entry) -> leaves(SecretPaths.child(path, key), entry, visit));
    } else if (expression instanceof Expression.ListOf list) {
      list.elements().forEach(element -> leaves(path, element, visit));
    } else {
      visit.accept(path, expression);
    }
  }

  /** Returns whether what some steps lead to is a secret, holds one, or was made from one. */
  public boolean reachesSecret(List<String> steps) {
    Set<String> inherited = SecretPaths.attributes(sensitive());
    if (steps.isEmpty() ? !inherited.isEmpty() : inherited.contains(steps.get(0))) {
      return true;
    }
    Schema inner = schema;
    for (int i = 0; i < steps.size(); ) {
      Attribute attribute = inner.attribute(steps.get(i)).orElse(null);
      if (attribute == null || Sensitivity.isSecret(attribute) || !attribute.isNested()) {
        return attribute == null || Sensitivity.isSecret(attribute);
      }
      inner = attribute.nested();
      i += NestedObjects.isSingle(attribute) ? 1 : 2;
    }
    return inner.contains(Sensitivity::isSecret);
  }

  /**
   * Returns the arguments' value with {@code mask} for each part that is secret because of where it
   * comes from.
   */
  public Value masking(Value evaluated, Value mask) {
    return masking(arguments, evaluated, mask);
  }

  private Value masking(Expression expression, Value value, Value mask) {
    if (!expression.isSensitive(secretReferences::contains)) {
      return value;
    }
    // A set or a block in a list may be in another order or shape than it was written in, so only
    // maps are followed.
    if (!(expression instanceof Expression.MapOf map) || !value.hasEntries()) {
      return mask;
    }
    Map<String, Value> entries = new HashMap<>(value.entries());
    map.entries().forEach((key, part) -> entries.put(key, masking(part, value.get(key), mask)));
    return Value.object(entries);
  }

  /** Returns the configuration as a value of the schema's type. */
  public Value evaluate(Scope scope) {
    Map<String, Value> values = new HashMap<>();
    arguments
        .entries()
        .forEach(
            (name, argument) -> {
              try {
                Value value = argument.evaluate(scope, secretIn(scope));
                // The values of a for_each have further to go.
                values.put(
                    name,
                    Address.isCollection(owner)
                        ? value
                        : Spellings.read(value, Spellings.member(schema.type(), name)));
              } catch (Failure e) {
                throw Address.isCollection(owner)
                    ? e
                    : Failure.invalid(AttributePath.of(name), e.errors().get(0).detail());
              }
            });
    return Configs.conform(schema, Value.object(values));
  }

  /**
   * Returns how the arguments that are not wholly known will be made. The text may have secrets.
   */
  public String sourcesOfUnknowns(Value evaluated) {
    Map<String, Expression> unknown = new HashMap<>(arguments.entries());
    unknown.keySet().removeIf(name -> evaluated.get(name).isWhollyKnown());
    return unknown.isEmpty() ? "" : new Expression.MapOf(unknown).toString();
  }

  /** Returns the value of each entry of {@code replace_triggered_by}. */
  Map<String, Value> triggers(Scope scope) {
    return triggers.evaluate(scope, reference -> false).entries();
  }

  /**
   * Returns the configuration before anything has run, with an unknown for each reference beyond
   * {@code known}.
   */
  public Value foresee(Map<String, Value> known, Call call) {
    return evaluate(
        new Scope() {
          @Override
          public Value valueOf(String address) {
            return known.getOrDefault(address, Value.unknown(Type.DYNAMIC));
          }

          @Override
          public void hide(Value secret) {
            call.hiding(Sensitivity.texts(secret));
          }
        });
  }

  /** Returns a diagnostic that starts with the file and line that it is about. */
  public Diagnostic locate(Diagnostic diagnostic) {
    SourceLocation found = place;
    Syntax at = syntax;
    for (AttributePath.Step step : diagnostic.path().steps()) {
      String key = step.attribute().or(step::key).orElse(null);
      if (key != null
          && at instanceof Syntax.Mapping mapping
          && mapping.entries().containsKey(key)) {
        found = mapping.entries().get(key).place();
        at = mapping.entries().get(key).value();
      } else if (step.index().orElse(Integer.MAX_VALUE) < at.oneOrMany().size()) {
        at = at.oneOrMany().get(step.index().getAsInt());
        found = at.place();
      } else {
        break;
      }
    }
    return Diagnostic.of(found + ": " + owner, diagnostic.toString());
  }

  /** Returns whether both say the same, wherever they stand. */
  boolean saysSameAs(Body other) {
    return arguments.equals(other.arguments)
        && triggers.equals(other.triggers)
        && secretReferences.equals(other.secretReferences);
  }
}
