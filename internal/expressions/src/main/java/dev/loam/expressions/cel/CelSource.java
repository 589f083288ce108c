package dev.loam.expressions.cel;

import com.google.common.base.Ascii;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelValidationException;
import dev.cel.common.CelValidationResult;
import dev.cel.common.CelVarDecl;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableExpr;
import dev.cel.common.types.CelKind;
import dev.cel.common.types.CelType;
import dev.cel.common.types.NullableType;
import dev.cel.common.types.SimpleType;
import dev.cel.extensions.CelExtensions;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.expressions.eval.Encodings;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.schema.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parsed text of one CEL expression, with the names that it uses. */
public final class CelSource {
  /**
   * A name and what is picked from it, as in {@code local_file.f[each.key].id}.
   *
   * @param steps the name first
   * @param id that of its last step in the syntax tree
   */
  public record Chain(List<Step> steps, long id) {
    Chain then(Step step, CelExpr whole) {
      return new Chain(Stream.concat(steps.stream(), Stream.of(step)).toList(), whole.id());
    }
  }

  /**
   * One step of a chain.
   *
   * @param key a string or a long, or the chain whose value is the key
   * @param dotted whether it follows a dot
   */
  public record Step(Object key, boolean dotted) {}

  /**
   * A checked expression that can be evaluated. Two with the same text are equal, so that a reload
   * sees no change.
   */
  public record Program(String text, CelExpr tree, CelKind result) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Program that && text.equals(that.text);
    }

    @Override
    public int hashCode() {
      return text.hashCode();
    }
  }

  private static final List<String> FUNCTIONS =
      List.of(
          "merge",
          "size",
          "string",
          "int",
          "double",
          "matches",
          "contains",
          "startsWith",
          "endsWith",
          "map",
          "filter",
          "exists",
          "all");
  private static final Pattern UNDECLARED = Pattern.compile("undeclared reference to '([^']+)'.*");

  final String text;
  public final List<Chain> chains = new ArrayList<>();
  public boolean readsAFile;

  private final CelAbstractSyntaxTree parsed;

  private final Map<List<Object>, Optional<Set<String>>> reads = new HashMap<>();
  private final Map<Map<String, Type.Kind>, Program> programs = new HashMap<>();

  public CelSource(String text, SourceLocation place) {
    this.text = text;
    parsed = valid(CelEnvironment.PARSER.parse(text), place, Set.of());
    visit(parsed.getExpr(), Set.of());
  }

  /** Checks the types, given the kind of each variable. Any may be null. */
  public Program check(Map<String, Type.Kind> variables, SourceLocation place) {
    return programs.computeIfAbsent(
        variables,
        any -> {
          Map<String, CelType> types = new HashMap<>();
          variables.forEach(
              (name, kind) ->
                  types.put(
                      name,
                      switch (kind) {
                        case STRING -> NullableType.create(SimpleType.STRING);
                        case BOOL -> NullableType.create(SimpleType.BOOL);
                        default -> SimpleType.DYN;
                      }));
          CelAbstractSyntaxTree checked = valid(check(types), place, types.keySet());
          // A number is an int or a double by its value, so it is misused only if neither fits.
          variables.forEach(
              (name, kind) -> {
                if (kind == Type.Kind.NUMBER
                    && checkWith(types, name, SimpleType.DOUBLE).hasError()) {
                  valid(checkWith(types, name, SimpleType.INT), place, types.keySet());
                }
              });
          return new Program(text, parsed.getExpr(), checked.getResultType().kind());
        });
  }

  /** Returns the syntax tree, with its macros written out. */
  public CelExpr tree() {
    return parsed.getExpr();
  }

  private CelValidationResult checkWith(Map<String, CelType> types, String name, CelType type) {
    Map<String, CelType> changed = new HashMap<>(types);
    changed.put(name, NullableType.create(type));
    return check(changed);
  }

  private CelValidationResult check(Map<String, CelType> types) {
    var builder = CelEnvironment.checker().toCheckerBuilder();
    types.forEach(
        (name, type) -> builder.addVarDeclarations(CelVarDecl.newVarDeclaration(name, type)));
    return builder.build().check(parsed);
  }

  /** Returns what is read of each element of the collection that a chain ends in. */
  public Optional<Set<String>> readOfElements(Chain chain, boolean isList) {
    return reads.computeIfAbsent(
        List.of(chain.id(), isList),
        any ->
            CelNavigableExpr.fromExpr(parsed.getExpr())
                .allNodes()
                .filter(node -> node.id() == chain.id())
                .findFirst()
                .flatMap(node -> CelReads.ofElements(node, isList)));
  }

  private CelAbstractSyntaxTree valid(
      CelValidationResult result, SourceLocation place, Set<String> variables) {
    try {
      return result.getAst();
    } catch (CelValidationException e) {
      String message = e.getErrors().get(0).getMessage();
      Matcher name = UNDECLARED.matcher(message);
      throw place.mistake(
          "in "
              + quoted(text)
              + ": "
              + (name.matches()
                  ? "there is no name or function "
                      + name.group(1)
                      + "."
                      + Suggestion.among(
                          Stream.of(
                                  variables,
                                  FUNCTIONS,
                                  CelEnvironment.ADDED.keySet(),
                                  CelExtensions.getAllFunctionNames())
                              .flatMap(Collection::stream)
                              .toList(),
                          name.group(1))
                  : message));
    }
  }

  private void visit(CelExpr expression, Set<String> bound) {
    Optional<Chain> chain = chain(expression, bound);
    if (chain.isPresent()) {
      add(chain.get());
    } else if (expression.getKind() == CelExpr.ExprKind.Kind.COMPREHENSION) {
      CelExpr.CelComprehension loop = expression.comprehension();
      Set<String> inner = new HashSet<>(bound);
      inner.addAll(List.of(loop.iterVar(), loop.iterVar2(), loop.accuVar()));
      Stream.of(loop.iterRange(), loop.accuInit()).forEach(part -> visit(part, bound));
      Stream.of(loop.loopCondition(), loop.loopStep(), loop.result())
          .forEach(part -> visit(part, inner));
    } else {
      CelExpr.CelCall call = expression.callOrDefault();
      readsAFile |= call.function().equals(Encodings.FILE);
      CelNavigableExpr.fromExpr(expression).children().forEach(child -> visit(child.expr(), bound));
    }
  }

  private void add(Chain chain) {
    chains.add(chain);
    chain.steps().stream()
        .map(Step::key)
        .filter(Chain.class::isInstance)
        .forEach(key -> add((Chain) key));
  }

  private static Optional<Chain> chain(CelExpr expression, Set<String> bound) {
    return switch (expression.getKind()) {
      case IDENT ->
          Optional.of(expression.ident().name())
              .filter(name -> !bound.contains(name))
              .map(name -> new Chain(List.of(new Step(name, true)), expression.id()));
      case SELECT ->
          chain(expression.select().operand(), bound)
              .filter(any -> !expression.select().testOnly())
              .map(outer -> outer.then(new Step(expression.select().field(), true), expression));
      case CALL ->
          !expression.call().function().equals("_[_]")
              ? Optional.empty()
              : chain(expression.call().args().get(0), bound)
                  .flatMap(
                      outer ->
                          key(expression.call().args().get(1), bound)
                              .map(key -> outer.then(new Step(key, false), expression)));
      default -> Optional.empty();
    };
  }

  private static Optional<?> key(CelExpr index, Set<String> bound) {
    return switch (index.constantOrDefault().getKind()) {
      case STRING_VALUE -> Optional.of(index.constant().stringValue());
      case INT64_VALUE -> Optional.of(index.constant().int64Value());
      default -> chain(index, bound);
    };
  }

  /** Returns as much of an expression as a message should have. */
  static String quoted(String text) {
    return Ascii.truncate(text, 200, "...");
  }
}
