package dev.loam.engine.binding;

import dev.loam.api.model.Default;
import dev.loam.api.model.Deprecation;
import dev.loam.api.model.Description;
import dev.loam.schema.Schema;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Loam's annotations on all the declarations of one member or class. Asking for one honours it, so
 * any that no reader asks for ends as a mistake, whichever annotation it is.
 */
public final class Annotations implements AnnotatedElement {
  /** A subtype may give these another value. Any other would lose a rule without a word. */
  private static final Set<Class<?>> OVERRIDABLE =
      Set.of(Description.class, Deprecation.class, Default.class);

  private static final String ON_A_CLASS = "has no effect on this class; remove it";

  private final List<Written> written = new ArrayList<>();
  private final Mistakes mistakes;
  private final Function<Class<?>, Optional<String>> noEffect;

  /**
   * Reads declarations, of which the most specific comes first.
   *
   * @param noEffect says why an annotation has no effect here even if it is asked for
   * @param unasked what is wrong with any other annotation that is not asked for
   */
  Annotations(
      List<? extends AnnotatedElement> declarations,
      String member,
      Mistakes mistakes,
      Function<Class<?>, Optional<String>> noEffect,
      String unasked) {
    this.mistakes = mistakes;
    this.noEffect = noEffect;
    declarations.forEach(declaration -> written.addAll(Written.on(declaration, member)));
    for (Written each : written) {
      mistakes.unlessHonoured(
          each, noEffect.apply(each.annotation().annotationType()).orElse(unasked));
    }
  }

  /** Returns a schema with the description and deprecation of a class that is not a model. */
  public static Schema describe(Schema schema, Class<?> type, Mistakes mistakes) {
    noteStrays(
        type, Set.of(), mistakes, "has no effect outside a model; move it to a member of one");
    Annotations own =
        new Annotations(
            Reflection.hierarchy(type),
            "",
            mistakes,
            any -> Optional.empty(),
            "has no effect outside a model; move it to one");
    Schema.Builder described = schema.toBuilder();
    own.find(Description.class)
        .map(Description::value)
        .or(() -> DocComments.of(type, ""))
        .ifPresent(described::description);
    own.find(Deprecation.class).ifPresent(advice -> described.deprecated(advice.value()));
    return described.build();
  }

  /** Notes each annotation in a class and its supertypes, apart from those on {@code members}. */
  static void noteStrays(
      Class<?> type, Collection<AnnotatedElement> members, Mistakes mistakes, String problem) {
    for (Class<?> owner : Reflection.hierarchy(type)) {
      Written.on(owner, "").forEach(each -> mistakes.unlessKnown(each, ON_A_CLASS));
      for (AnnotatedElement element : Reflection.declarations(owner)) {
        if (!members.contains(element)) {
          Written.on(element, element instanceof Parameter parameter ? name(parameter) : "")
              .forEach(each -> mistakes.unlessKnown(each, problem));
        }
      }
    }
  }

  private static String name(Parameter parameter) {
    Executable owner = parameter.getDeclaringExecutable();
    if (owner.getDeclaringClass().isRecord()
        && owner instanceof Constructor
        && parameter.isNamePresent()) {
      return parameter.getName();
    }
    return (owner instanceof Method ? owner.getName() : "constructor")
        + ", parameter "
        + (List.of(owner.getParameters()).indexOf(parameter) + 1);
  }

  /** Returns the most specific annotation of a type. Another that differs from it is a mistake. */
  <A extends Annotation> Optional<A> find(Class<A> type) {
    List<Written> all = ofType(type);
    for (Written each : all) {
      Written first = all.get(0);
      if (each.annotation().equals(first.annotation())
          || (OVERRIDABLE.contains(type)
              && each.owner() != first.owner()
              && each.owner().isAssignableFrom(first.owner()))) {
        honour(each);
      } else {
        mistakes.unlessHonoured(each, "is hidden by another on " + first.place() + "; keep one");
      }
    }
    return all.stream().findFirst().map(first -> type.cast(first.annotation()));
  }

  /** Returns each use of a repeatable annotation. */
  <A extends Annotation> List<A> findAll(Class<A> type) {
    List<Written> all = ofType(type);
    all.forEach(this::honour);
    return all.stream().map(each -> type.cast(each.annotation())).toList();
  }

  /** Honours those that only say again what {@code other} says. */
  void allowRepeatsOf(Annotations other) {
    List<Annotation> said = List.of(other.getAnnotations());
    written.stream().filter(each -> said.contains(each.annotation())).forEach(mistakes::honour);
  }

  /** Honours those of a type, whatever would be said against them. */
  void allow(Class<? extends Annotation> type) {
    ofType(type).forEach(mistakes::honour);
  }

  private List<Written> ofType(Class<? extends Annotation> type) {
    return written.isEmpty()
        ? written
        : written.stream().filter(each -> type.isInstance(each.annotation())).toList();
  }

  /** Returns whether an annotation of a type can have an effect here. */
  boolean hasEffect(Class<? extends Annotation> type) {
    return noEffect.apply(type).isEmpty();
  }

  private void honour(Written each) {
    if (hasEffect(each.annotation().annotationType())) {
      mistakes.honour(each);
    }
  }

  @Override
  public <A extends Annotation> @Nullable A getAnnotation(Class<A> type) {
    return find(type).orElse(null);
  }

  /** Returns them all, and honours none. */
  @Override
  public Annotation[] getAnnotations() {
    return written.stream().map(Written::annotation).toArray(Annotation[]::new);
  }

  @Override
  public Annotation[] getDeclaredAnnotations() {
    return getAnnotations();
  }
}
