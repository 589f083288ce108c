package dev.loam.agent.config.reference;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loam.agent.config.variable.Variables;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.expressions.Expression;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.expressions.yaml.Spellings;
import dev.loam.expressions.yaml.Syntax;
import dev.loam.expressions.yaml.YamlReader;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the names in references: variables, locals, {@code each}, {@code count}, and the
 * instances of resources and data sources.
 */
public final class Names {
  /** The instance whose arguments are being compiled. */
  public record Each(Declaration declaration, Value key, Operand value) {}

  private final Compiler compiler;
  private final Map<String, Declaration> declarations;
  private final Set<String> types;
  private final Variables variables;
  private final Map<String, Syntax> locals;

  private final Map<String, Expression> wholes = new HashMap<>();
  private final Set<String> resolving = new LinkedHashSet<>();
  private @Nullable Each each;

  Names(
      Compiler compiler,
      Map<String, Declaration> declarations,
      Variables variables,
      Map<String, Syntax> locals) {
    this.compiler = compiler;
    this.declarations = declarations;
    this.variables = variables;
    this.locals = locals;

    types = declarations.values().stream().map(Declaration::type).collect(Collectors.toSet());
  }

  /**
   * Runs {@code work} with {@code each} and {@code count} bound to an instance, or unbound if that
   * is null.
   */
  public <T> T within(@Nullable Each instance, Supplier<T> work) {
    Each outer = each;
    each = instance;
    try {
      return work.get();
    } finally {
      each = outer;
    }
  }

  Optional<Declaration> declaration(String address) {
    return Optional.ofNullable(declarations.get(address));
  }

  boolean isRoot(String name) {
    return List.of("var", "local", "each", "count", "data").contains(name) || types.contains(name);
  }

  /** Returns whether the start of a reference, such as {@code var.name}, is declared. */
  boolean declares(String name) {
    return declarations.containsKey(name)
        || variables.declares(name)
        || (name.startsWith("local.") && locals.containsKey(name.substring("local.".length())));
  }

  /**
   * Returns whether a path is a plain reference. A name may have a hyphen, so one such as {@code
   * count.index-1} is a subtraction only where it names nothing.
   */
  boolean isReference(List<String> path) {
    if (path.size() < 2
        || !Character.isLetter(path.get(0).isEmpty() ? '0' : path.get(0).charAt(0))) {
      return false;
    }
    int length = path.get(0).equals("data") ? Math.min(3, path.size()) : 2;
    String name = String.join(".", path.subList(0, length));
    Declaration declared = declarations.get(name);
    int attribute = length + (declared != null && declared.collection().isPresent() ? 1 : 0);
    if (declared != null) {
      return attribute >= path.size() || !path.get(attribute).contains("-");
    }
    String beforeHyphen = name.split("-", 2)[0];
    return declares(name)
        || !name.contains("-")
        || !(declares(beforeHyphen)
            || List.of("each.key", "each.value", "count.index").contains(beforeHyphen));
  }

  /** Compiles a plain reference. */
  public Expression reference(List<String> path, Type wanted, SourceLocation place) {
    return compile(operand(path, place), wanted, String.join(".", path), place);
  }

  Expression remembered(String name, Supplier<Expression> compile) {
    Expression known = wholes.get(name);
    if (known == null) {
      known = compile.get();
      wholes.put(name, known);
    }
    return known;
  }

  private Operand operand(List<String> path, SourceLocation place) {
    String name = String.join(".", path);
    List<String> rest = path.subList(2, path.size());
    switch (path.get(0)) {
      case "var" -> {
        Variables.Variable variable = variables.get(path.get(1), place);
        if (variable.type().isEmpty()) {
          return follow(
              new Operand.Written(
                  variable.value(),
                  variable.sensitive() ? Operand.Source.SECRET_VARIABLE : Operand.Source.VARIABLE),
              rest,
              name,
              place);
        }
        return follow(
            new Operand.Compiled(
                remembered(
                    "typed " + path.get(1),
                    () ->
                        variable.sensitive()
                            ? new Expression.Hidden(compiler.typed(variable))
                            : new Expression.Constant(compiler.typed(variable)))),
            rest,
            name,
            place);
      }
      case "local" -> {
        Syntax local = locals.get(path.get(1));
        if (local == null) {
          throw place.mistake(
              "there is no local "
                  + path.get(1)
                  + "."
                  + Suggestion.among(locals.keySet(), path.get(1)));
        }
        return guarded(
            "local." + path.get(1),
            place,
            () ->
                follow(
                    new Operand.Written(local, Operand.Source.CONFIGURATION), rest, name, place));
      }
      case "each", "count" -> {
        return follow(ofInstance(path.get(0) + "." + path.get(1), place), rest, name, place);
      }
      default -> {
        int length = Math.min(path.size(), path.get(0).equals("data") ? 3 : 2);
        return new Operand.Compiled(
            inResource(
                compiler.expansion.instances(String.join(".", path.subList(0, length)), place),
                path.subList(length, path.size()),
                name,
                place));
      }
    }
  }

  private Operand ofInstance(String name, SourceLocation place) {
    List<String> valid =
        each == null
            ? List.of()
            : each.declaration().counts()
                ? List.of("count.index")
                : List.of("each.key", "each.value");
    if (each == null || !valid.contains(name)) {
      throw place.mistake(
          "there is no "
              + name
              + " here. each.key and each.value go with for_each, and count.index with count."
              + Suggestion.among(valid, name));
    }
    return name.equals("each.value")
        ? each.value()
        : new Operand.Compiled(new Expression.Constant(each.key()));
  }

  private Expression inResource(
      Instances all, List<String> steps, String name, SourceLocation place) {
    String address = all.declaration().address();
    if (all.isSingle() || (!steps.isEmpty() && all.byKey().containsKey(steps.get(0)))) {
      return pick(
          new Expression.Reference(all.address(all.isSingle() ? "" : steps.get(0)), List.of()),
          steps.subList(all.isSingle() ? 0 : 1, steps.size()),
          name,
          place);
    }
    if (steps.isEmpty()) {
      compiler.spend(all.byKey().size(), place);
      return remembered(address, () -> all.whole(one -> new Expression.Reference(one, List.of())));
    }
    if (all.later().isEmpty()) {
      throw place.mistake(
          address
              + " has no instance "
              + steps.get(0)
              + ". Pick one as in "
              + address
              + (all.declaration().counts() ? "[0]." : "[\"key\"].")
              + Suggestion.among(all.byKey().keySet(), steps.get(0)));
    }
    Compiler.checkSteps(
        all.declaration().schema().type(), steps.subList(1, steps.size()), address, place);
    return new Expression.Pick(
        new Expression.After(all.collection(), new Expression.MapOf(Map.of())), steps, name);
  }

  /** Follows steps through YAML for as long as that has them, and then through its value. */
  Operand follow(Operand start, List<String> steps, String name, SourceLocation place) {
    Operand operand = start;
    if (operand instanceof Operand.Written written) {
      Optional<List<String>> alias =
          written.source() == Operand.Source.CONFIGURATION
              ? compiler.plainReference(written.syntax())
              : Optional.empty();
      if (alias.isPresent()) {
        return within(
            null,
            () ->
                operand(
                    Stream.concat(alias.get().stream(), steps.stream()).toList(),
                    written.syntax().place()));
      }
      Optional<Syntax> member =
          steps.isEmpty() ? Optional.empty() : written.syntax().member(steps.get(0));
      if (member.isPresent()) {
        return follow(
            new Operand.Written(member.get(), written.source()),
            steps.subList(1, steps.size()),
            name,
            place);
      }
    }
    return steps.isEmpty()
        ? operand
        : new Operand.Compiled(
            pick(compile(operand, Type.DYNAMIC, name, place), steps, name, place));
  }

  Expression pick(Expression from, List<String> steps, String name, SourceLocation place) {
    if (steps.isEmpty()) {
      return from;
    }
    if (from instanceof Expression.Reference reference) {
      List<String> all = Stream.concat(reference.steps().stream(), steps.stream()).toList();
      if (!Address.isCollection(reference.address())) {
        Schema schema = schemaOf(reference);
        Compiler.checkSteps(schema.type(), all, reference.address(), place);
        if (schema.attribute(all.get(0)).orElseThrow().isWriteOnly()) {
          throw place.mistake(
              reference.address()
                  + "."
                  + all.get(0)
                  + " is write-only, so it has no value to refer to");
        }
      }
      return new Expression.Reference(reference.address(), all);
    }
    return from.member(steps.get(0))
        .map(member -> pick(member, steps.subList(1, steps.size()), name, place))
        .orElseGet(() -> Expression.folded(new Expression.Pick(from, steps, name), place));
  }

  Schema schemaOf(Expression.Reference reference) {
    return requireNonNull(declarations.get(Address.resource(reference.address()))).schema();
  }

  Expression compile(Operand operand, Type wanted, String name, SourceLocation place) {
    if (!(operand instanceof Operand.Written written)) {
      return ((Operand.Compiled) operand).expression();
    }
    if (written.source() != Operand.Source.CONFIGURATION) {
      Value value = compiler.constant(written.syntax(), wanted);
      if (wanted.equals(Type.DYNAMIC)
          && value.isPresent()
          && written.syntax() instanceof Syntax.Scalar scalar
          && variables.isWhole(scalar)) {
        value = Spellings.note(value, scalar, Spellings.Kind.UNTYPED_VARIABLE);
      }
      return written.source() == Operand.Source.SECRET_VARIABLE
          ? new Expression.Hidden(value)
          : new Expression.Constant(value);
    }
    Supplier<Expression> compile =
        () -> within(null, () -> compiler.value(written.syntax(), wanted, true));
    if (!name.startsWith("local.")) {
      return compile.get();
    }
    Expression local =
        remembered(name + " as " + wanted, () -> guarded(name + " ", place, compile));
    compiler.spend(local.parts().count(), place);
    return local;
  }

  <T> T guarded(String name, SourceLocation place, Supplier<T> work) {
    if (resolving.contains(name) || resolving.size() > YamlReader.MAX_DEPTH * 4) {
      throw place.mistake(
          resolving.contains(name)
              ? "these depend on each other in a cycle: "
                  + Stream.concat(
                          resolving.stream().dropWhile(other -> !other.equals(name)),
                          Stream.of(name))
                      .map(String::strip)
                      .collect(joining(" -> "))
              : "locals and collections refer to each other more than "
                  + YamlReader.MAX_DEPTH * 4
                  + " deep");
    }
    resolving.add(name);
    try {
      return work.get();
    } finally {
      resolving.remove(name);
    }
  }
}
