package dev.loam.expressions.eval;

import static dev.loam.expressions.eval.Operands.UNKNOWN;
import static dev.loam.expressions.eval.Operands.open;

import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.values.NullValue;
import dev.loam.expressions.yaml.YamlReader;
import dev.loam.schema.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Walks the syntax tree of one expression. What needs an unknown value is unknown, and the rest is
 * computed: {@code false && x} is false, and {@code [1, x]} has two elements.
 */
public final class Interpreter {
  /** The parser takes {@code json.encode(x)} for a method of something called json. */
  private static final Set<String> NAMESPACES =
      Set.of("base64", "json", "lists", "math", "optional", "regex", "sets", "strings", "yaml");

  /**
   * A name that a macro has bound. Its value is computed when it is first read, and may be an
   * error.
   */
  private static final class Binding {
    final String name;
    final @Nullable Binding outer;
    Supplier<Object> value;

    Binding(String name, @Nullable Binding outer, Supplier<Object> value) {
      this.name = name;
      this.outer = outer;
      this.value = value;
    }

    Object read() {
      Object result = value.get();
      value = () -> result;
      return result;
    }
  }

  /**
   * The list that a macro builds up. Nothing else sees it until it is whole, so it grows in place.
   */
  private static final class Growing extends ArrayList<Object> {
    private static final long serialVersionUID = 1;
    boolean isWhole;
  }

  private final Map<?, ?> variables;
  private final Budget budget;
  private final Functions functions;

  private Interpreter(Map<?, ?> variables, Budget budget, Functions functions) {
    this.variables = variables;
    this.budget = budget;
    this.functions = functions;
  }

  /**
   * Returns a condition on some objects, which is empty if it is not known yet. An attribute that
   * is null counts as absent, as in {@code has(after.note)}. It can read no file, and cannot
   * compare a string, a bool and a number with each other.
   *
   * @throws IllegalArgumentException with the cause, which may quote a value
   */
  public static Optional<Boolean> test(CelExpr condition, Map<?, ?> variables) {
    Budget budget = new Budget();
    Functions functions = new Functions(Optional.empty(), true, budget);
    Object result = new Interpreter(variables, budget, functions).eval(condition, null);
    return Operands.isUnknown(result) ? Optional.empty() : Optional.of(functions.truth(result));
  }

  /**
   * Returns the value of an expression.
   *
   * @param variables by name. Each is a {@link Value}, or a map of such variables.
   * @param directory where a relative path starts
   * @throws IllegalArgumentException with the cause, which may quote a value
   */
  public static Value evaluate(
      CelExpr expression, Map<?, ?> variables, Path directory, Budget budget) {
    Object result =
        new Interpreter(variables, budget, new Functions(Optional.of(directory), false, budget))
            .eval(expression, null);
    long before = budget.steps();
    budget.resultSize = Operands.weigh(result, budget);
    if (budget.resultSize > YamlReader.MAX_BYTES
        || budget.steps() - before > YamlReader.MAX_VALUES) {
      throw new Budget.Exceeded(
          YamlReader.MAX_VALUES
              + " values or "
              + (YamlReader.MAX_BYTES >> 20)
              + " MiB in a result");
    }
    return Operands.toValue(result);
  }

  private Object eval(CelExpr expression, @Nullable Binding bound) {
    budget.spend(1);
    try {
      return switch (expression.getKind()) {
        case CONSTANT -> constant(expression.constant());
        case IDENT -> name(expression, bound);
        case SELECT -> select(expression.select(), bound);
        case CALL -> call(expression.call(), bound);
        case LIST -> list(expression.list(), bound);
        case MAP -> map(expression.map(), bound);
        case COMPREHENSION -> loop(expression.comprehension(), bound);
        default ->
            throw new IllegalArgumentException(
                "there are no message types; write a map, as in {'a': 1}");
      };
    } catch (Operands.NotKnown e) {
      return UNKNOWN;
    }
  }

  private static Object constant(CelConstant constant) {
    return switch (constant.getKind()) {
      case BOOLEAN_VALUE -> constant.booleanValue();
      case INT64_VALUE -> constant.int64Value();
      case UINT64_VALUE -> constant.uint64Value();
      case DOUBLE_VALUE -> constant.doubleValue();
      case STRING_VALUE -> constant.stringValue();
      case BYTES_VALUE -> constant.bytesValue();
      default -> NullValue.NULL_VALUE;
    };
  }

  private static @Nullable Binding find(String name, @Nullable Binding bound) {
    Binding binding = bound;
    while (binding != null && !binding.name.equals(name)) {
      binding = binding.outer;
    }
    return binding;
  }

  private Object name(CelExpr identifier, @Nullable Binding bound) {
    Binding binding = find(identifier.ident().name(), bound);
    Object value = binding != null ? binding.read() : variables.get(identifier.ident().name());
    return value != null ? value : Library.type(identifier);
  }

  private Object select(CelExpr.CelSelect select, @Nullable Binding bound) {
    Object operand = eval(select.operand(), bound);
    return select.testOnly()
        ? functions.pick(operand, select.field(), true) instanceof Optional<?> found
            && found.isPresent()
        : functions.pick(operand, select.field(), false);
  }

  private Object call(CelExpr.CelCall call, @Nullable Binding bound) {
    List<CelExpr> arguments = call.args();
    String function = call.function();
    CelExpr target = call.target().orElse(null);
    switch (function) {
      case "_&&_", "_||_" -> {
        return logic(arguments, function.equals("_||_"), bound);
      }
      case "_?_:_" -> {
        return eval(arguments.get(functions.truth(eval(arguments.get(0), bound)) ? 1 : 2), bound);
      }
      case "@not_strictly_false" -> {
        return !Boolean.FALSE.equals(attempt(arguments.get(0), bound));
      }
      case "or", "orValue" -> {
        if (target != null
            && arguments.size() == 1
            && open(eval(target, bound)) instanceof Optional<?> first) {
          return first.isEmpty()
              ? eval(arguments.get(0), bound)
              : function.equals("or") ? first : first.get();
        }
        throw new IllegalArgumentException(
            function + " takes an optional value, as in m.?key." + function + "(...)");
      }
      default -> {}
    }
    String namespace = target == null ? "" : target.identOrDefault().name();
    boolean isMethod =
        target != null && !(NAMESPACES.contains(namespace) && find(namespace, bound) == null);
    List<Object> values = new ArrayList<>(arguments.size() + 1);
    if (target != null && isMethod) {
      values.add(eval(target, bound));
    }
    for (CelExpr argument : arguments) {
      values.add(eval(argument, bound));
    }
    if (function.equals("_+_")
        && values.get(0) instanceof Growing list
        && !list.isWhole
        && values.get(1) instanceof List<?> more) {
      budget.grow(list.size(), more.size());
      list.addAll(more);
      return list;
    }
    return functions.call(
        target == null || isMethod ? function : namespace + "." + function, isMethod, values);
  }

  /**
   * One side that settles the result hides an error or an unknown on the other, whichever comes
   * first.
   */
  private Object logic(List<CelExpr> sides, boolean settling, @Nullable Binding bound) {
    Object result = !settling;
    for (CelExpr side : sides) {
      Object truth = attempt(side, bound);
      if (truth.equals(settling)) {
        return settling;
      }
      result = truth instanceof Boolean || Operands.isUnknown(result) ? result : truth;
    }
    if (result instanceof IllegalArgumentException error) {
      throw error;
    }
    return result;
  }

  /** Returns a condition as a bool, an unknown or its error. */
  private Object attempt(CelExpr condition, @Nullable Binding bound) {
    try {
      Object value = eval(condition, bound);
      return Operands.isUnknown(value) ? UNKNOWN : functions.truth(value);
    } catch (Budget.Exceeded e) {
      throw e;
    } catch (IllegalArgumentException e) {
      budget.spend(Library.STEPS_PER_CALL);
      return e;
    }
  }

  private Object list(CelExpr.CelList list, @Nullable Binding bound) {
    budget.elements(list.elements().size());
    List<Object> elements = new ArrayList<>(list.elements().size());
    for (int i = 0; i < list.elements().size(); i++) {
      present(eval(list.elements().get(i), bound), list.optionalIndices().contains(i))
          .ifPresent(elements::add);
    }
    return elements;
  }

  private Object map(CelExpr.CelMap map, @Nullable Binding bound) {
    Map<Object, Object> entries = new LinkedHashMap<>();
    for (CelExpr.CelMap.Entry entry : map.entries()) {
      Object key = eval(entry.key(), bound);
      present(eval(entry.value(), bound), entry.optionalEntry())
          .ifPresent(value -> functions.insert(entries, key, value));
    }
    return entries;
  }

  private static Optional<?> present(Object value, boolean isOptional) {
    if (isOptional && !(open(value) instanceof Optional)) {
      throw Operands.noOverload("?", List.of(value));
    }
    return isOptional ? (Optional<?>) value : Optional.of(value);
  }

  private Object loop(CelExpr.CelComprehension loop, @Nullable Binding bound) {
    Object range = open(eval(loop.iterRange(), bound));
    if (!(range instanceof Map || range instanceof List)) {
      throw Operands.noOverload("a loop", List.of(range));
    }
    Growing growing = new Growing();
    // A name that a user binds is no such list, even if it starts empty.
    boolean builds =
        loop.accuVar().startsWith("@")
            && loop.accuInit().getKind() == CelExpr.ExprKind.Kind.LIST
            && loop.accuInit().list().elements().isEmpty();
    Binding result =
        new Binding(loop.accuVar(), bound, () -> builds ? growing : eval(loop.accuInit(), bound));
    long index = 0;
    for (Object element : range instanceof Map<?, ?> map ? map.entrySet() : (List<?>) range) {
      Object first =
          element instanceof Map.Entry<?, ?> entry
              ? entry.getKey()
              : loop.iterVar2().isEmpty() ? element : (Object) index++;
      Object second = element instanceof Map.Entry<?, ?> entry ? entry.getValue() : element;
      Binding inner =
          new Binding(
              loop.iterVar2(), new Binding(loop.iterVar(), result, () -> first), () -> second);
      if (!functions.truth(eval(loop.loopCondition(), inner))) {
        break;
      }
      try {
        Object next = eval(loop.loopStep(), inner);
        result.value = () -> next;
      } catch (Budget.Exceeded e) {
        throw e;
      } catch (IllegalArgumentException e) {
        // A later element may still settle an all or an exists.
        result.value =
            () -> {
              throw e;
            };
      }
    }
    growing.isWhole = true;
    return eval(loop.result(), result);
  }
}
