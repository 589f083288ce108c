package dev.loam.expressions.cel;

import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableExpr;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds which attributes an expression reads of the instances of a resource, so that a loop over
 * their names is neither secret for their passwords nor unknown for their ids.
 */
public final class CelReads {
  private CelReads() {}

  /**
   * Returns the attributes that are read of each element of a collection, or nothing if an element
   * may be used whole.
   *
   * @param isList whether a loop with one variable goes over the elements, and not over the keys
   */
  static Optional<Set<String>> ofElements(CelNavigableExpr collection, boolean isList) {
    CelNavigableExpr parent = collection.parent().orElse(null);
    if (parent == null) {
      return Optional.empty();
    }
    if (parent.getKind() == CelExpr.ExprKind.Kind.COMPREHENSION
        && parent.expr().comprehension().iterRange().id() == collection.id()) {
      CelExpr.CelComprehension loop = parent.expr().comprehension();
      String element = !loop.iterVar2().isEmpty() ? loop.iterVar2() : isList ? loop.iterVar() : "";
      return union(
          parent
              .descendants()
              .filter(
                  use ->
                      use.getKind() == CelExpr.ExprKind.Kind.IDENT
                          && use.expr().ident().name().equals(element))
              .map(CelReads::selected));
    }
    CelExpr.CelCall call = parent.expr().callOrDefault();
    return switch (call.function()) {
      case "size" -> Optional.of(Set.of());
      case "@in" ->
          Optional.of(Set.<String>of())
              .filter(any -> !isList && call.args().get(1).id() == collection.id());
      case "_[_]" -> selected(parent).filter(any -> call.args().get(0).id() == collection.id());
      default -> Optional.empty();
    };
  }

  private static Optional<Set<String>> selected(CelNavigableExpr object) {
    return object
        .parent()
        .filter(parent -> parent.getKind() == CelExpr.ExprKind.Kind.SELECT)
        .map(parent -> Set.of(parent.expr().select().field()));
  }

  /** Returns all of some attributes, or nothing if any use is of the whole. */
  public static Optional<Set<String>> union(Stream<Optional<Set<String>>> uses) {
    List<Optional<Set<String>>> all = uses.toList();
    return all.contains(Optional.<Set<String>>empty())
        ? Optional.empty()
        : Optional.of(
            all.stream().flatMap(use -> use.orElseThrow().stream()).collect(Collectors.toSet()));
  }
}
