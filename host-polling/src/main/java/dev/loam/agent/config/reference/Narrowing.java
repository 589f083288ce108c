package dev.loam.agent.config.reference;

import dev.loam.expressions.Expression;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.expressions.yaml.Spellings;
import dev.loam.schema.Type;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Finds the least that a CEL expression reads of a value, so that it waits for nothing more. */
final class Narrowing {
  private final Compiler compiler;
  final Names names;

  Narrowing(Compiler compiler) {
    this.compiler = compiler;
    names = compiler.names;
  }

  /**
   * The smallest value that an expression is certain to read.
   *
   * @param length how many steps of the path lead to it
   */
  record Found(Expression value, int length, Type.Kind kind) {}

  /**
   * Returns what a CEL expression needs of a path. It stops where a step may be missing, since the
   * expression may test for that.
   */
  Found narrowest(List<String> path, SourceLocation place) {
    if (path.size() < (path.get(0).equals("data") ? 3 : 2)) {
      throw place.mistake(
          String.join(".", path)
              + " must be followed by a name, after a dot or as a string in brackets");
    }
    int length = 2;
    Expression value;
    if (isOperand(path.get(0))) {
      String name = path.get(0) + "." + path.get(1);
      Supplier<Expression> whole =
          () -> Expression.folded(names.reference(path.subList(0, 2), Type.DYNAMIC, place), place);
      value =
          name.startsWith("var.") || name.startsWith("local.")
              ? names.remembered(name, whole)
              : whole.get();
    } else {
      length = path.get(0).equals("data") ? 3 : 2;
      Instances all =
          compiler.expansion.instances(String.join(".", path.subList(0, length)), place);
      if (!all.isSingle() && path.size() > length + 1) {
        Compiler.checkSteps(
            all.declaration().schema().type(),
            path.subList(length + 1, length + 2),
            all.declaration().address(),
            place);
      }
      if (!all.isSingle() && path.size() > length && all.byKey().containsKey(path.get(length))) {
        length++;
      }
      value = names.reference(path.subList(0, length), Type.DYNAMIC, place);
    }
    while (length < path.size() && value.member(path.get(length)).isPresent()) {
      value = value.member(path.get(length++)).orElseThrow();
    }
    Type.Kind kind =
        value instanceof Expression.Constant constant
                && Spellings.of(constant.value())
                    .filter(spelling -> spelling.kind() == Spellings.Kind.UNTYPED_VARIABLE)
                    .isEmpty()
            ? constant.value().kind()
            : Type.Kind.DYNAMIC;
    if (value instanceof Expression.Reference object
        && object.steps().isEmpty()
        && length < path.size()) {
      String attribute = path.get(length++);
      value = names.pick(object, List.of(attribute), String.join(".", path), place);
      kind = names.schemaOf(object).attribute(attribute).orElseThrow().type().kind();
    }
    compiler.spend(value.parts().count(), place);
    return new Found(value, length, kind);
  }

  /**
   * Returns the instances that a path names, if it is the address of a resource that has a
   * collection.
   */
  Optional<Instances> repeated(List<String> path, SourceLocation place) {
    return names
        .declaration(String.join(".", path))
        .filter(declared -> declared.collection().isPresent())
        .map(declared -> compiler.expansion.instances(declared.address(), place));
  }

  /** Returns the value of all of some instances, with only some attributes of each. */
  Expression withOnly(Instances all, Set<String> attributes, SourceLocation place) {
    Declaration declared = all.declaration();
    attributes.forEach(
        name ->
            Compiler.checkSteps(
                declared.schema().type(), List.of(name), declared.address(), place));
    compiler.spend(all.byKey().size() * (attributes.size() + 1L), place);
    return names.remembered(
        declared.address() + new TreeSet<>(attributes),
        () ->
            all.whole(
                address ->
                    new Expression.MapOf(
                        attributes.stream()
                            .collect(
                                Collectors.toUnmodifiableMap(
                                    name -> name,
                                    name -> new Expression.Reference(address, List.of(name)))))));
  }

  private static boolean isOperand(String root) {
    return List.of("var", "local", "each", "count").contains(root);
  }
}
