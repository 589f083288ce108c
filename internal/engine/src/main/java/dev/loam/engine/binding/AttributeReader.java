package dev.loam.engine.binding;

import dev.loam.api.WriteOnly;
import dev.loam.api.model.Block;
import dev.loam.api.model.Default;
import dev.loam.api.model.Deprecation;
import dev.loam.api.model.Description;
import dev.loam.api.model.Equivalent;
import dev.loam.api.model.FromEnvironment;
import dev.loam.api.model.IdentifiesTarget;
import dev.loam.api.model.IgnoreCase;
import dev.loam.api.model.Key;
import dev.loam.api.model.Matches;
import dev.loam.api.model.OneOf;
import dev.loam.api.model.PartlyManaged;
import dev.loam.api.model.Range;
import dev.loam.api.model.ReplaceRule;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.ReplacesIf;
import dev.loam.api.model.Required;
import dev.loam.api.model.ServerDefault;
import dev.loam.api.model.Size;
import dev.loam.api.model.Stable;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.plan.Validation;
import dev.loam.engine.plan.WriteOnlyValues;
import dev.loam.engine.value.Literals;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Constraint;
import dev.loam.schema.Equivalence;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a member's type and annotations into the settings of its attribute. */
final class AttributeReader {
  private final Structure.Slot slot;
  private final Annotations annotations;
  private final java.lang.reflect.Type type;
  private final Binding binding;
  private final String place;
  private final boolean writeOnly;
  private final Mistakes mistakes;

  AttributeReader(
      Structure.Slot slot,
      Annotations annotations,
      java.lang.reflect.Type type,
      Binding binding,
      String place,
      boolean writeOnly,
      Mistakes mistakes) {
    this.annotations = annotations;
    this.slot = slot;
    this.type = type;
    this.binding = binding;
    this.place = place;
    this.writeOnly = writeOnly;
    this.mistakes = mistakes;
  }

  Attribute.Builder result(String name) {
    refuse(writeOnly, "a result cannot be write-only; use Secret");
    if (slot.initial() != null) {
      // It only repeats the default that the class itself gives.
      annotations.allow(Default.class);
    }
    return common(name, false).result();
  }

  /** Reads an argument. Its default is read only if its type is {@code sound}, with no mistake. */
  Attribute.Builder argument(String name, boolean sound) {
    Model model = binding.model();
    refuse(has(Block.class) && model == null, "only models can be blocks; remove @Block");
    Attribute.Builder attribute =
        common(name, has(Block.class) || (model != null && model.isBlock()));
    if (writeOnly) {
      refuse(model != null, "a whole model cannot be write-only; make its members WriteOnly");
      refuse(
          has(ReplacesIf.class), "a write-only value has no prior value to compare; use @Replaces");
      attribute.writeOnly().sensitive();
    } else {
      readReplacement(attribute);
    }
    on(Key.class, key -> attribute.key());
    on(PartlyManaged.class, partly -> attribute.partlyManaged());
    on(IdentifiesTarget.class, target -> attribute.identifiesTarget());
    if (has(IdentifiesTarget.class) && AttributeMember.unwrapOptional(type) == Path.class) {
      // From another working directory, the same relative path is another target.
      Equivalence own = attribute.build().equivalence().orElse(text -> text);
      attribute.equivalence(
          text -> own.normalize(Path.of(text).toAbsolutePath().normalize().toString()));
    }
    readConstraints(attribute);
    readSource(attribute, name, sound);
    return attribute;
  }

  /** Returns the attribute whose change sends a write-only value again. */
  Attribute.Builder trigger(String name) {
    Attribute.Builder trigger =
        Attribute.of(name + WriteOnlyValues.TRIGGER_SUFFIX, Type.NUMBER)
            .description("Change this to send `" + name + "` again.")
            .constraint(
                new JavaCheck(
                    Scalars.of(long.class, mistakes).orElseThrow().decoder(),
                    long.class,
                    null,
                    place));
    return has(Replaces.class) ? trigger.replaces() : trigger;
  }

  private Attribute.Builder common(String name, boolean block) {
    Model model = binding.model();
    Nesting nesting =
        binding.type().isCollection()
            ? Nesting.valueOf(binding.type().kind().name())
            : Nesting.SINGLE;
    Attribute.Builder attribute;
    if (model == null) {
      attribute = Attribute.of(name, binding.type());
    } else {
      attribute =
          block
              ? Attribute.block(name, nesting, model.schema())
              : Attribute.nested(name, nesting, model.schema());
      attribute.description(model.schema().description());
    }
    binding.implied().forEach(setting -> setting.accept(attribute));
    for (AnnotatedElement declaration : slot.declarations()) {
      if (declaration instanceof Field field) {
        DocComments.of(field.getDeclaringClass(), field.getName())
            .ifPresent(attribute::description);
      }
    }
    on(Description.class, text -> attribute.description(text.value()));
    on(Deprecation.class, advice -> attribute.deprecated(advice.value()));
    if (annotations.hasEffect(Stable.class)) {
      on(Stable.class, stable -> attribute.stable());
    }
    refuse(
        Stream.of(IgnoreCase.class, dev.loam.api.model.Json.class, Equivalent.class)
                .filter(this::has)
                .count()
            > 1,
        "it has more than one of @IgnoreCase, @Json and @Equivalent; keep one");
    onLeaf(
        IgnoreCase.class, Type.STRING, ignore -> attribute.equivalence(Equivalence.ignoreCase()));
    onLeaf(dev.loam.api.model.Json.class, Type.STRING, json -> attribute.json());
    onLeaf(
        Equivalent.class,
        Type.STRING,
        own -> attribute.equivalence(Reflection.instantiate(own.value(), place)));
    return attribute;
  }

  private void readReplacement(Attribute.Builder attribute) {
    refuse(
        has(Replaces.class) && has(ReplacesIf.class),
        "it has both @Replaces and @ReplacesIf; keep one");
    refuse(
        has(ReplacesIf.class) && slot.nullable(),
        "its rule could not be asked about a null; make it an Optional");
    on(Replaces.class, always -> attribute.replaces());
    on(
        ReplacesIf.class,
        declared -> {
          AttributeMember.checkWorksOn(declared.value(), ReplaceRule.class, type, place);
          ReplaceRule<Object> rule = Reflection.instantiate(declared.value(), place);
          attribute.replacesIf(
              (before, after) -> {
                if (!after.isWhollyKnown()) {
                  return rule.replacesWhenUnknown();
                }
                Object from = binding.decode(before, AttributePath.ROOT);
                Object to = binding.decode(after, AttributePath.ROOT);
                // The rule's type has no form for a missing value, as when the enclosing object is
                // new.
                return from == null || to == null || rule.replaces(from, to);
              });
        });
  }

  private void readConstraints(Attribute.Builder attribute) {
    onLeaf(
        Range.class,
        Type.NUMBER,
        range -> {
          stopIf(
              range.min() > range.max()
                  || (Double.isInfinite(range.min()) && Double.isInfinite(range.max())),
              "its @Range needs a min or a max, with min no greater than max");
          attribute.constraint(Constraint.range(bound(range.min()), bound(range.max())));
        });
    onLeaf(
        Matches.class,
        Type.STRING,
        regex -> {
          try {
            attribute.constraint(Constraint.matches(regex.value()));
          } catch (PatternSyntaxException e) {
            throw new DefinitionException(
                place, "its @Matches is not a regular expression: " + e.getDescription());
          }
        });
    on(
        OneOf.class,
        allowed -> {
          stopIf(
              !leaf().equals(Type.STRING) && !leaf().equals(Type.NUMBER),
              "@OneOf is for strings and numbers; remove it");
          attribute.constraint(
              Constraint.oneOf(
                  Arrays.stream(allowed.value())
                      .map(text -> literal(Attribute.of("value", leaf()).build(), text, "@OneOf"))
                      .toList()));
        });
    on(
        Size.class,
        size -> {
          stopIf(
              !binding.type().isCollection() && !binding.type().equals(Type.STRING),
              "@Size is for strings and collections; use @Range for numbers");
          stopIf(size.min() > size.max(), "its @Size has a min greater than its max; swap them");
          attribute.constraint(Constraint.size(size.min(), size.max()));
        });
    // A variant's annotations are those of its class, whose own model runs the validator.
    boolean variant = slot.declarations().get(0) instanceof Class;
    mistakes.run(
        () ->
            attribute.constraint(
                new JavaCheck(
                    (value, path) ->
                        Optional.ofNullable(
                            Optionals.unwrap(binding.decoder().decode(value, path))),
                    type,
                    variant ? null : annotations,
                    place)));
  }

  private void readSource(Attribute.Builder attribute, String name, boolean sound) {
    boolean optional = Optionals.isInstance(binding.absent()) || slot.nullable();
    refuse(optional && has(Required.class), "it is both optional and @Required; keep one");
    refuse(
        optional && has(Default.class),
        "with a default it is never absent; use the plain type instead of an Optional");
    on(FromEnvironment.class, variable -> attribute.fromEnvironment(variable.value()));
    on(
        ServerDefault.class,
        server -> {
          stopIf(!optional, "it is absent until the server fills it in; make it an Optional");
          attribute.serverDefault(server.whenUnset());
        });
    boolean required = has(Required.class) && !optional;
    Size size = annotations.getAnnotation(Size.class);
    boolean mayBeEmpty = binding.absent() != null && (size == null || size.min() == 0);
    boolean hasDefault = has(Default.class) || slot.initial() != null;
    if (hasDefault && !sound) {
      return;
    }
    attempt(
        () -> {
          Value fixed = readDefault(attribute, name);
          if (!fixed.isNull()) {
            refuse(required, "it has both a default and @Required; keep one");
            checkDefault(attribute, fixed, name);
            attribute.defaultValue(fixed);
          } else if (required || !(optional || writeOnly || mayBeEmpty)) {
            attribute.required();
          }
          return fixed;
        });
  }

  private Value readDefault(Attribute.Builder attribute, String name) {
    Default declared = annotations.getAnnotation(Default.class);
    if (declared != null) {
      return literal(attribute.build(), declared.value(), "@Default");
    }
    Supplier<@Nullable Object> initial = slot.initial();
    Object own = initial == null ? null : initial.get();
    try {
      return binding.encode(
          own instanceof WriteOnly<?> secret ? secret.reveal().orElse(null) : own,
          AttributePath.of(name));
    } catch (Failure e) {
      throw new DefinitionException(
          place, "its default cannot be stored (" + e.errors().get(0).detail() + "); change it");
    }
  }

  private void checkDefault(Attribute.Builder attribute, Value fixed, String name) {
    try {
      Validation.check(
          Schema.builder().add(attribute).build(), Value.object(Map.of(name, fixed)), new Call());
    } catch (Failure e) {
      throw new DefinitionException(
          place,
          "its default breaks its own rules ("
              + e.errors().get(0).detail()
              + "); change the default");
    }
  }

  private Value literal(Attribute attribute, String text, String annotation) {
    try {
      return Literals.parse(attribute, text, AttributePath.ROOT);
    } catch (Failure e) {
      throw new DefinitionException(
          place,
          "\""
              + text
              + "\" in its "
              + annotation
              + " is not a "
              + attribute.type()
              + " ("
              + e.errors().get(0).detail()
              + "); correct it");
    }
  }

  private static @Nullable BigDecimal bound(double bound) {
    return Double.isInfinite(bound) ? null : Value.of(bound).asNumber();
  }

  private Type leaf() {
    Type leaf = binding.type();
    while (leaf.isCollection()) {
      leaf = leaf.element();
    }
    return leaf;
  }

  private <A extends Annotation> void onLeaf(Class<A> annotation, Type wanted, Consumer<A> action) {
    on(
        annotation,
        found -> {
          stopIf(
              !leaf().equals(wanted),
              "@"
                  + annotation.getSimpleName()
                  + " is for "
                  + wanted
                  + "s and collections of them; remove it");
          action.accept(found);
        });
  }

  /** Reads one annotation. A mistake in it leaves the others to be read. */
  private <A extends Annotation> void on(Class<A> annotation, Consumer<A> action) {
    annotations.find(annotation).ifPresent(found -> mistakes.run(() -> action.accept(found)));
  }

  /** Runs a step, and reports settings that contradict each other as a mistake in the member. */
  <T> Optional<T> attempt(Supplier<T> step) {
    try {
      return mistakes.attempt(step);
    } catch (IllegalArgumentException e) {
      mistakes.add(place, String.valueOf(e.getMessage()));
      return Optional.empty();
    }
  }

  private boolean has(Class<? extends Annotation> annotation) {
    return annotations.isAnnotationPresent(annotation);
  }

  private void refuse(boolean wrong, String problem) {
    if (wrong) {
      mistakes.add(place, problem);
    }
  }

  /** Like {@link #refuse}, and ends the reading of the annotation. */
  private void stopIf(boolean wrong, String problem) {
    if (wrong) {
      throw new DefinitionException(place, problem);
    }
  }
}
