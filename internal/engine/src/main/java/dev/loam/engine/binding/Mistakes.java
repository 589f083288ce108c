package dev.loam.engine.binding;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Collects the mistakes in one provider, so that one build reports them all.
 *
 * <p>A class may have several roles, as when a resource and a data source share a model. So an
 * annotation is a mistake only if it has had no effect once the whole provider is read.
 */
public final class Mistakes {
  private final Set<String> found = new LinkedHashSet<>();
  private final Map<Written, String> unused = new LinkedHashMap<>();
  private final Set<Written> honoured = new HashSet<>();
  private int reports;

  /**
   * Reads part of a provider. No annotation counts as unused, since another part may use it.
   *
   * @throws DefinitionException with each other mistake
   */
  static <T> T inPart(Function<Mistakes, T> reading) {
    Mistakes mistakes = new Mistakes();
    Optional<T> read = mistakes.attempt(() -> reading.apply(mistakes));
    if (!mistakes.found.isEmpty()) {
      throw mistakes.soFar();
    }
    return read.orElseThrow();
  }

  /** Adds a mistake at a place, such as {@code TopicSpec.name}. */
  public void add(String place, String problem) {
    add(new DefinitionException(place, problem));
  }

  private void add(DefinitionException thrown) {
    found.addAll(thrown.mistakes());
    reports++;
  }

  /** Returns the result of a step, or nothing after adding the mistakes that it threw. */
  public <T> Optional<T> attempt(Supplier<T> step) {
    try {
      return Optional.of(step.get());
    } catch (DefinitionException e) {
      add(e);
      return Optional.empty();
    }
  }

  /** Runs a step, and adds the mistakes that it throws. */
  public void run(Runnable step) {
    try {
      step.run();
    } catch (DefinitionException e) {
      add(e);
    }
  }

  /** Returns a number that grows with each report, even of a mistake that is known already. */
  int reports() {
    return reports;
  }

  /** Notes an annotation, with what to say if nothing honours it. */
  void unlessHonoured(Written annotation, String problem) {
    unused.put(annotation, problem);
  }

  /** Like {@link #unlessHonoured}, but it yields to any more exact problem. */
  void unlessKnown(Written annotation, String problem) {
    unused.putIfAbsent(annotation, problem);
  }

  void honour(Written annotation) {
    honoured.add(annotation);
  }

  DefinitionException soFar() {
    return new DefinitionException(List.copyOf(found));
  }

  /**
   * Ends the reading of a provider.
   *
   * @throws DefinitionException with every mistake, if there is any
   */
  public void throwIfAny() {
    found.addAll(unusedAnnotations());
    if (!found.isEmpty()) {
      throw soFar();
    }
  }

  /** Returns whether none has been found so far. Unused annotations are known only at the end. */
  public boolean isEmpty() {
    return found.isEmpty();
  }

  /** Describes each annotation that has had no effect. */
  private List<String> unusedAnnotations() {
    return unused.entrySet().stream()
        .filter(each -> !honoured.contains(each.getKey()))
        .map(each -> each.getKey().place() + ": " + each.getKey().name() + " " + each.getValue())
        .toList();
  }
}
