package dev.loam.engine.binding;

import dev.loam.api.Document;
import dev.loam.api.None;
import dev.loam.api.PlanRule;
import dev.loam.api.model.Block;
import dev.loam.api.model.Description;
import dev.loam.api.model.Key;
import dev.loam.api.model.Name;
import dev.loam.api.model.Variadic;
import dev.loam.engine.value.Names;
import dev.loam.schema.Constraint;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a model class at one place in a schema. It goes on after a mistake, with a stand-in for
 * what it could not read.
 *
 * @param arguments the annotations of the type's arguments by their path, for its results to mirror
 * @param outer the models around this place
 * @param path the names of the attributes that lead here
 * @param inSequence whether a model here is an element of a list or a set
 * @param inSecret whether this is inside a secret or write-only member
 */
record ModelReader(
    Role role,
    Mistakes mistakes,
    Map<String, Annotations> arguments,
    List<Class<?>> outer,
    String path,
    boolean inSequence,
    boolean inSecret) {

  ModelReader(Role role, Mistakes mistakes, Map<String, Annotations> arguments) {
    this(role, mistakes, arguments, List.of(), "", false, false);
  }

  ModelReader asElement() {
    return new ModelReader(role, mistakes, arguments, outer, path, true, inSecret);
  }

  ModelReader asSecret() {
    return new ModelReader(role, mistakes, arguments, outer, path, inSequence, true);
  }

  private ModelReader inside(Class<?> type, String name) {
    List<Class<?>> around = Stream.concat(outer.stream(), Stream.of(type)).toList();
    return new ModelReader(role, mistakes, arguments, around, path + "/" + name, false, inSecret);
  }

  /** Returns whether this place is both an argument and a result. */
  boolean mirrorsAnArgument() {
    return role.isResults() && arguments.containsKey(path);
  }

  /**
   * Reads a model that is not nested.
   *
   * @throws DefinitionException if the class is not a model at all
   */
  Model read(Class<?> type) {
    if (type == None.class) {
      return Model.of(
          type,
          Schema.builder().build(),
          (java, at) -> Value.object(Map.of()),
          (value, at) -> None.NONE);
    }
    return tryRead(type)
        .orElseThrow(() -> new DefinitionException(Reflection.name(type), notAModel(type)));
  }

  private static String notAModel(Class<?> type) {
    if (type == Value.class) {
      return "a Value has no schema of its own; give one with .schema(...) where the type is"
          + " declared, and use Value for both arguments and results";
    }
    return KotlinStructure.isKotlin(type)
        ? "it is not a model; " + KotlinStructure.mend(type)
        : "it is not a model; make it a record, a sealed interface of records, or an Immutables"
            + " type whose annotation processor has run";
  }

  /** Reads a class, unless it is not a model. */
  Optional<Model> tryRead(Class<?> type) {
    return type == None.class
        ? Optional.of(read(type))
        : Structure.of(type, mistakes).map(structure -> read(type, structure));
  }

  private Model read(Class<?> type, Structure structure) {
    String place = Reflection.name(structure.declaration());
    Schema.Builder schema = Schema.builder();
    Map<String, Member> members = new LinkedHashMap<>();
    List<PlanRule<Object, Object, Object>> rules = new ArrayList<>();
    Set<AnnotatedElement> declarations = new HashSet<>(structure.copies());
    boolean variadic = false;
    for (Structure.Slot slot : structure.slots()) {
      declarations.addAll(slot.declarations());
      String here = place + "." + slot.javaName();
      boolean document =
          slot.type() == Document.class && !role.isResults() && outer.isEmpty() && rules.isEmpty();
      Annotations annotations = annotations(slot, document);
      String name =
          annotations.find(Name.class).map(Name::value).orElse(Names.snakeCase(slot.javaName()));
      ModelReader inner = inside(type, name);
      inner.pair(annotations);
      if (document) {
        DocumentMember member = new DocumentMember(slot, annotations, name, here, schema, mistakes);
        rules.add(member.rule());
        members.put(slot.javaName(), member);
      } else {
        members.put(
            slot.javaName(),
            new AttributeMember(inner, structure, slot, annotations, name, here, schema));
      }
      if (role == Role.PARAMETERS && annotations.isAnnotationPresent(Variadic.class)) {
        variadic = true;
        if (members.size() < structure.slots().size()
            || !List.class.isAssignableFrom(Reflection.raw(slot.type()))) {
          mistakes.add(
              here, "only a List that comes last can be @Variadic; move it or change its type");
        }
      }
    }
    Annotations.noteStrays(
        structure.declaration(),
        declarations,
        mistakes,
        "has no effect, because this is not a member of the model; move it to one, or remove it");
    Binding.Encoder encoder =
        (java, at) -> {
          Map<String, Value> attributes = new HashMap<>();
          members.values().forEach(member -> member.encode(java, at, attributes));
          return Value.object(attributes);
        };
    Binding.Decoder decoder =
        (value, at) -> {
          List<@Nullable Object> values = new ArrayList<>();
          members.values().forEach(member -> values.add(member.decode(value, at)));
          return Binding.attempt(at, () -> structure.construct(values));
        };
    Annotations own = annotations(structure.declaration());
    own.find(Description.class)
        .map(Description::value)
        .or(() -> DocComments.of(structure.declaration(), ""))
        .ifPresent(schema::description);
    List<String> names = members.values().stream().map(Member::name).toList();
    if (!role.isResults()) {
      if (structure instanceof SealedStructure) {
        schema.constraint(Constraint.exactlyOneOf(names.toArray(String[]::new)));
      }
      new PresenceRules(members, place, mistakes).read(own, schema);
      mistakes.run(() -> schema.constraint(new JavaCheck(decoder, type, own, place)));
    }
    boolean block =
        !outer.isEmpty()
            && (!role.isResults() || mirrorsAnArgument())
            && own.isAnnotationPresent(Block.class);
    return new Model(type, schema.build(), names, rules, block, variadic, encoder, decoder);
  }

  /** A result that mirrors an argument may repeat its annotations, and is matched by its key. */
  private void pair(Annotations annotations) {
    if (!role.isResults()) {
      arguments.put(path, annotations);
      return;
    }
    Annotations argument = arguments.get(path);
    if (argument != null) {
      annotations.allowRepeatsOf(argument);
      if (outer.size() > 1) {
        argument.allow(Key.class);
      }
    }
  }

  private Annotations annotations(Structure.Slot slot, boolean document) {
    String unasked;
    if (document) {
      unasked = "has no effect on a Document, which takes @DocumentRules; remove it";
    } else if (role.isResults()) {
      unasked =
          "is for arguments, and this is a result; remove it, or move the member to the arguments";
    } else {
      unasked = "has no effect on a member of this type; remove it";
    }
    return new Annotations(slot.declarations(), slot.javaName(), mistakes, this::noEffect, unasked);
  }

  /** What is on a sealed supertype is about the choice between variants, so it is not inherited. */
  private Annotations annotations(Class<?> type) {
    return new Annotations(
        Reflection.hierarchy(type).stream()
            .filter(each -> each == type || !each.isSealed())
            .toList(),
        "",
        mistakes,
        role::noEffect,
        role.isResults()
            ? "has no effect on a model of results; remove it"
            : "has no effect on this model; put it on a member that holds the model, or remove it");
  }

  private Optional<String> noEffect(Class<?> annotation) {
    if (annotation == Key.class && !inSequence && !role.isResults()) {
      return Optional.of("is for the elements of a list or a set; remove it");
    }
    return (annotation == Variadic.class && !outer.isEmpty() ? Role.ARGUMENTS : role)
        .noEffect(annotation);
  }
}
