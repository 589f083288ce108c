package dev.loam.policy;

import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableExpr;
import dev.loam.schema.Type;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Follows a rule through one type's schema, to find the attributes that it names and the type
 * lacks.
 */
final class AttributeCheck {
  /** The attributes that are missing, each with the names that it could have been. */
  final Map<String, Set<String>> missing = new LinkedHashMap<>();

  /** The attributes that are there. */
  final Set<String> found = new HashSet<>();

  /** The attributes that the rule tests for, as with {@code has}. */
  final Set<String> tested = new HashSet<>();

  AttributeCheck(CelExpr rule, Type object) {
    typeOf(rule, Map.of("before", object, "after", object));
  }

  private Type typeOf(CelExpr expression, Map<String, Type> names) {
    return switch (expression.getKind()) {
      case IDENT -> names.getOrDefault(expression.ident().name(), Type.DYNAMIC);
      case SELECT ->
          member(
              typeOf(expression.select().operand(), names),
              expression.select().field(),
              expression.select().testOnly());
      case COMPREHENSION -> loop(expression.comprehension(), names);
      default -> {
        List<Type> parts =
            CelNavigableExpr.fromExpr(expression)
                .children()
                .map(child -> typeOf(child.expr(), names))
                .toList();
        yield expression.getKind() == CelExpr.ExprKind.Kind.CALL
            ? call(expression.call(), parts)
            : Type.DYNAMIC;
      }
    };
  }

  private Type call(CelExpr.CelCall call, List<Type> parts) {
    if (!List.of("_[_]", "_[?_]", "_?._").contains(call.function())) {
      // These give what they are called on.
      return List.of("orValue", "value", "or").contains(call.function())
          ? parts.stream()
              .filter(type -> !type.equals(Type.DYNAMIC))
              .findFirst()
              .orElse(Type.DYNAMIC)
          : Type.DYNAMIC;
    }
    CelConstant key = call.args().get(1).constantOrDefault();
    return key.getKind() == CelConstant.Kind.STRING_VALUE
        ? member(parts.get(0), key.stringValue(), call.function().contains("?"))
        : element(parts.get(0));
  }

  private Type loop(CelExpr.CelComprehension loop, Map<String, Type> names) {
    Type range = typeOf(loop.iterRange(), names);
    Map<String, Type> inner = new HashMap<>(names);
    inner.put(loop.accuVar(), typeOf(loop.accuInit(), names));
    inner.put(
        loop.iterVar(),
        loop.iterVar2().isEmpty() && range.kind() != Type.Kind.MAP ? element(range) : Type.DYNAMIC);
    inner.put(loop.iterVar2(), element(range));
    Stream.of(loop.loopCondition(), loop.loopStep(), loop.result())
        .forEach(part -> typeOf(part, inner));
    return Type.DYNAMIC;
  }

  private static Type element(Type type) {
    return type.isCollection() ? type.element() : Type.DYNAMIC;
  }

  private Type member(Type type, String name, boolean isTest) {
    if (type.kind() == Type.Kind.DYNAMIC || type.kind() == Type.Kind.MAP) {
      return element(type);
    }
    if (isTest) {
      tested.add(name);
    }
    Type member = type.attributes().get(name);
    if (member != null) {
      found.add(name);
    } else {
      // A block is a list, even if there can be only one.
      missing.put(
          name,
          type.isCollection() && type.element().attributes().containsKey(name)
              ? Set.of("[0]." + name)
              : type.attributes().keySet());
    }
    return member == null ? Type.DYNAMIC : member;
  }
}
