package dev.loam.engine.provider;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.binding.DefinitionException;
import dev.loam.engine.binding.Mistakes;
import dev.loam.engine.binding.Model;
import dev.loam.engine.binding.Reflection;
import dev.loam.engine.binding.Role;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.plan.Validation;
import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.Literals;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The attributes that identify an object, and the import ids that spell them. */
final class Identity {
  private final Model model;
  private final Schema schema;

  Identity(Class<?> type, Schema resource, Mistakes mistakes) {
    if (!Reflection.hasComponents(type)
        || (type.isRecord() && type.getRecordComponents().length == 0)) {
      throw new DefinitionException(
          type.getSimpleName(),
          "an identity must be a record or a data class with at least one component, such as record"
              + " Id(String name)");
    }
    model = Model.of(type, Role.IDENTITY, mistakes);
    schema =
        model.schema().toBuilder()
            .description(model.members().stream().map(Attribute::name).collect(joining("/")))
            .build();
    for (Attribute member : model.members()) {
      String place = type.getSimpleName() + "." + member.name();
      Attribute attribute = resource.attribute(member.name()).orElse(null);
      if (attribute == null) {
        mistakes.add(
            place,
            "the resource has no attribute of this name."
                + Suggestion.among(resource.type().attributes().keySet(), member.name()));
      } else if (!attribute.type().equals(member.type())
          || !Set.of(Type.STRING, Type.NUMBER, Type.BOOL).contains(member.type())) {
        mistakes.add(
            place,
            "it must be a string, a number or a bool, and of the same type as the resource's"
                + " attribute");
      } else if (Sensitivity.isSecret(attribute)) {
        mistakes.add(
            place,
            "Terraform shows identities, but this attribute is secret; identify the object by"
                + " another");
      }
    }
  }

  /** Returns the members, described by the form of an import id, since a schema has no order. */
  Schema schema() {
    return schema;
  }

  /** Returns the identity of a state, or a null while any part of it is unknown. */
  Value in(Value state) {
    Value identity = schema().objectOf(member -> state.get(member.name()));
    return state.isPresent() && identity.isWhollyKnown() ? identity : Value.nullOf(schema().type());
  }

  /** Returns the author's record for an id string or an identity object. */
  Object decode(Value given, Call call) {
    Value identity = given.kind() == Type.Kind.STRING ? parse(given.asString()) : given;
    Validation.check(schema(), identity, call);
    return model.decode(identity);
  }

  private Value parse(String id) {
    List<Attribute> members = model.members();
    List<String> parts = members.size() == 1 ? List.of(id) : List.of(id.split("/", -1));
    if (members.size() > 1 && id.startsWith("{")) {
      try {
        return Configs.conform(schema(), Json.parse(id));
      } catch (IllegalArgumentException e) {
        throw Failure.of(
            "Invalid import id", "It starts like a JSON object, but is " + e.getMessage() + ".");
      }
    }
    if (parts.size() != members.size()) {
      throw Failure.of(
          "Invalid import id",
          "Write it as "
              + schema.description()
              + ", or as a JSON object with those keys if a part has a slash in it.");
    }
    Map<String, Value> values = new HashMap<>();
    for (int i = 0; i < parts.size(); i++) {
      Attribute member = members.get(i);
      values.put(
          member.name(),
          parts.get(i).isEmpty() ? Value.nullOf(member.type()) : parsePart(member, parts.get(i)));
    }
    return Value.object(values);
  }

  private Value parsePart(Attribute member, String text) {
    try {
      return Literals.parse(member, text, AttributePath.of(member.name()));
    } catch (Failure e) {
      throw Failure.of(
          "Invalid import id",
          "Write it as "
              + schema.description()
              + ", where "
              + member.name()
              + " is a "
              + member.type()
              + ".");
    }
  }
}
