package dev.loam.agent.config.reference;

import dev.cel.common.types.CelKind;
import dev.loam.expressions.Expression;
import dev.loam.expressions.Scope;
import dev.loam.expressions.cel.CelReads;
import dev.loam.expressions.cel.CelSource;
import dev.loam.expressions.cel.Computation;
import dev.loam.expressions.eval.Budget;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.expressions.yaml.Spellings;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Turns the text of a CEL expression into a {@link Computation}, or into its value where the
 * configuration alone gives that.
 */
final class CelCompilation implements Scope {
  /** What the expressions of one configuration may take between them, so that a reload ends. */
  private static final long MAX_STEPS = 20L * Budget.MAX_STEPS;

  private static final long MAX_MEBIBYTES = 256;

  private final Path directory;
  private long steps;
  private long characters;
  private final Map<String, CelSource> sources = new HashMap<>();

  CelCompilation(Path directory) {
    this.directory = directory;
  }

  @Override
  public Value valueOf(String address) {
    return Scope.NONE.valueOf(address);
  }

  @Override
  public void hide(Value secret) {}

  @Override
  public void spent(Budget budget) {
    steps += budget.steps();
    characters += budget.resultSize();
    if (steps > MAX_STEPS || characters > MAX_MEBIBYTES << 20) {
      throw new IllegalArgumentException(
          "with those before it, it is past the limit of "
              + MAX_STEPS
              + " steps or "
              + MAX_MEBIBYTES
              + " MiB of results for a configuration");
    }
  }

  Expression compile(String text, Type wanted, SourceLocation place, Narrowing narrowing) {
    CelSource source = sources.computeIfAbsent(text, any -> new CelSource(text, place));
    List<Computation.Input> inputs = new ArrayList<>();
    Map<String, Type.Kind> variables = new HashMap<>();
    for (CelSource.Chain chain : source.chains) {
      // A name by itself is CEL's own, as a type or a group of functions is.
      if (chain.steps().size() > 1
          || narrowing.names.isRoot(chain.steps().get(0).key().toString())) {
        List<CelSource.Step> steps = settled(chain, place, narrowing);
        List<String> path = texts(steps);
        Narrowing.Found found =
            narrowing
                .repeated(path, place)
                .flatMap(all -> narrowed(all, source, narrowing, place))
                .map(some -> new Narrowing.Found(some, path.size(), Type.Kind.DYNAMIC))
                .orElseGet(() -> narrowing.narrowest(path, place));
        int dotted =
            (int) steps.stream().limit(found.length()).takeWhile(CelSource.Step::dotted).count();
        String variable = String.join(".", path.subList(0, dotted));
        variables.merge(
            variable,
            dotted == found.length() ? found.kind() : Type.Kind.DYNAMIC,
            (one, other) -> one == other ? one : Type.Kind.DYNAMIC);
        inputs.add(
            new Computation.Input(
                steps.stream().limit(found.length()).map(CelSource.Step::key).toList(),
                found.value()));
      }
    }
    CelSource.Program program = source.check(variables, place);
    boolean givesMany = program.result() == CelKind.LIST || program.result() == CelKind.MAP;
    boolean givesOne =
        List.of(CelKind.STRING, CelKind.INT, CelKind.DOUBLE, CelKind.BOOL)
            .contains(program.result());
    if ((givesMany && (wanted.equals(Type.NUMBER) || wanted.equals(Type.BOOL)))
        || (givesOne && wanted.isCollection())) {
      throw place.mistake(
          text
              + " gives a "
              + program.result().name().toLowerCase(Locale.ROOT)
              + ", where a "
              + wanted
              + " is wanted");
    }
    Computation computation = new Computation(program, inputs, directory);
    Expression folded = Expression.folded(computation, place, this);
    // A file is read again at each pass, so that a change to it is seen.
    return source.readsAFile ? new Expression.Fresh(computation) : folded;
  }

  /**
   * Returns a chain's steps with each key filled in, up to the first that the configuration alone
   * does not give.
   */
  private static List<CelSource.Step> settled(
      CelSource.Chain chain, SourceLocation place, Narrowing narrowing) {
    List<CelSource.Step> steps = new ArrayList<>();
    for (CelSource.Step step : chain.steps()) {
      Object key = step.key();
      if (key instanceof CelSource.Chain inner) {
        List<String> path = texts(settled(inner, place, narrowing));
        Narrowing.Found found = narrowing.narrowest(path, place);
        key =
            found.length() == inner.steps().size()
                    && found.value() instanceof Expression.Constant constant
                ? asKey(constant.value()).orElse(inner)
                : inner;
      }
      if (!(key instanceof String) && !(key instanceof Long)) {
        break;
      }
      steps.add(new CelSource.Step(key, step.dotted()));
    }
    return steps;
  }

  private static Optional<Object> asKey(Value value) {
    String text =
        value.isPresent() && !value.hasElements() && !value.hasEntries()
            ? Spellings.text(value)
            : null;
    return Optional.ofNullable(text)
        .map(
            key ->
                value.kind() == Type.Kind.NUMBER && key.matches("\\d{1,18}")
                    ? (Object) Long.valueOf(key)
                    : key);
  }

  /** Returns all of a resource's instances with only the attributes that an expression reads. */
  private static Optional<Expression> narrowed(
      Instances all, CelSource source, Narrowing narrowing, SourceLocation place) {
    List<String> resource = List.of(all.declaration().address().split("\\.", -1));
    List<Optional<Set<String>>> uses = new ArrayList<>();
    for (CelSource.Chain chain : source.chains) {
      List<String> path = texts(chain.steps());
      if (path.size() >= resource.size() && path.subList(0, resource.size()).equals(resource)) {
        uses.add(
            path.size() == resource.size()
                ? source.readOfElements(chain, all.declaration().counts())
                : path.stream().skip(resource.size() + 1L).findFirst().map(Set::of));
      }
    }
    return CelReads.union(uses.stream())
        .map(attributes -> narrowing.withOnly(all, attributes, place));
  }

  private static List<String> texts(List<CelSource.Step> steps) {
    return steps.stream().map(step -> step.key().toString()).toList();
  }
}
