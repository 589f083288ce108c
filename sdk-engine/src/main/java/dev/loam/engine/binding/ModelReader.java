package dev.loam.engine.binding;

import dev.loam.api.Document;
import dev.loam.api.None;
import dev.loam.api.PlanRule;
import dev.loam.api.model.AllOrNoneOf;
import dev.loam.api.model.AtLeastOneOf;
import dev.loam.api.model.AtMostOneOf;
import dev.loam.api.model.Description;
import dev.loam.api.model.ExactlyOneOf;
import dev.loam.api.model.Name;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.value.Names;
import dev.loam.schema.Constraint;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads a model class, and those nested in it, as either arguments or results. */
final class ModelReader {
  private final boolean results;
  private final Deque<Class<?>> reading = new ArrayDeque<>();

  ModelReader(boolean results) {
    this.results = results;
  }

  static boolean isModel(Class<?> type) {
    return type.isRecord()
        || ImmutablesStructure.generatedFor(type).isPresent()
        || (type.isInterface() && type.isSealed());
  }

  boolean readsResults() {
    return results;
  }

  boolean isReading(Class<?> type) {
    return reading.contains(type);
  }

  boolean atTopLevel() {
    return reading.size() == 1;
  }

  Model read(Class<?> type) {
    if (type == None.class) {
      return new Model(
          type,
          Schema.builder().build(),
          List.of(),
          List.of(),
          (java, path) -> Value.object(Map.of()),
          (value, path) -> None.NONE);
    }

    reading.push(type);
    Model model = read(type, structure(type));
    reading.pop();
    return model;
  }

  private Model read(Class<?> type, Structure structure) {
    Schema.Builder schema = Schema.builder();
    Map<String, Member> members = new LinkedHashMap<>();
    List<PlanRule<Object, Object, Object>> rules = new ArrayList<>();
    for (Structure.Slot slot : structure.slots()) {
      String place = Reflection.name(type) + "." + slot.javaName();
      Name declared = slot.annotations().getAnnotation(Name.class);
      String name = declared != null ? declared.value() : Names.snakeCase(slot.javaName());
      if (slot.type() == Document.class && !results && atTopLevel() && rules.isEmpty()) {
        DocumentMember document = new DocumentMember(slot, name, place, schema);
        rules.add(document.rule());
        members.put(slot.javaName(), document);
      } else {
        members.put(slot.javaName(), new AttributeMember(this, slot, name, place, schema));
      }
    }
    Binding.Encoder encoder =
        (java, path) -> {
          Map<String, Value> attributes = new HashMap<>();
          members.values().forEach(member -> member.encode(java, path, attributes));
          return Value.object(attributes);
        };
    Binding.Decoder decoder =
        (value, path) -> {
          List<@Nullable Object> values = new ArrayList<>();
          members.values().forEach(member -> values.add(member.decode(value, path)));
          return Binding.attempt(path, () -> structure.construct(values));
        };
    if (type.isAnnotationPresent(Description.class)) {
      schema.description(type.getAnnotation(Description.class).value());
    }
    List<String> names = members.values().stream().map(Member::name).toList();
    if (!results) {
      if (structure instanceof SealedStructure) {
        schema.constraint(Constraint.exactlyOneOf(names.toArray(String[]::new)));
      }
      addPresenceRules(type, members, schema);
      schema.constraint(new JavaCheck(decoder, type, type, Reflection.name(type)));
    }
    return new Model(type, schema.build(), names, rules, encoder, decoder);
  }

  private static Structure structure(Class<?> type) {
    if (type.isRecord()) {
      return new RecordStructure(type);
    }
    Optional<Class<?>> generated = ImmutablesStructure.generatedFor(type);
    if (generated.isPresent()) {
      return new ImmutablesStructure(type, generated.get());
    }
    if (type.isInterface() && type.isSealed()) {
      return new SealedStructure(type);
    }
    throw new DefinitionException(
        Reflection.name(type),
        type == Value.class
            ? "a Value has no schema of its own; give one with .schema(...) where the type is"
                + " declared, and use Value for both arguments and results"
            : "it is not a model; make it a record, a sealed interface of records, or an Immutables"
                + " type whose annotation processor has run");
  }

  private static void addPresenceRules(
      Class<?> type, Map<String, Member> members, Schema.Builder schema) {
    UnaryOperator<String[]> names =
        javaNames ->
            Arrays.stream(javaNames)
                .map(
                    javaName -> {
                      Member member = members.get(javaName);
                      if (member == null) {
                        throw new DefinitionException(
                            Reflection.name(type),
                            "a constraint names "
                                + javaName
                                + ", which is not one of its members."
                                + Suggestion.among(members.keySet(), javaName));
                      }
                      if (member.isRequired()) {
                        throw new DefinitionException(
                            Reflection.name(type) + "." + javaName,
                            "a constraint lets users leave it out, but it is required; make it an"
                                + " Optional");
                      }
                      return member.name();
                    })
                .toArray(String[]::new);
    Arrays.stream(type.getAnnotationsByType(ExactlyOneOf.class))
        .forEach(rule -> schema.constraint(Constraint.exactlyOneOf(names.apply(rule.value()))));
    Arrays.stream(type.getAnnotationsByType(AtMostOneOf.class))
        .forEach(rule -> schema.constraint(Constraint.atMostOneOf(names.apply(rule.value()))));
    Arrays.stream(type.getAnnotationsByType(AtLeastOneOf.class))
        .forEach(rule -> schema.constraint(Constraint.atLeastOneOf(names.apply(rule.value()))));
    Arrays.stream(type.getAnnotationsByType(AllOrNoneOf.class))
        .forEach(rule -> schema.constraint(Constraint.allOrNoneOf(names.apply(rule.value()))));
  }
}
