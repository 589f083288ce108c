package dev.loam.engine.binding;

import dev.loam.api.model.AllOrNoneOf;
import dev.loam.api.model.AtLeastOneOf;
import dev.loam.api.model.AtMostOneOf;
import dev.loam.api.model.ExactlyOneOf;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.schema.Constraint;
import dev.loam.schema.Schema;
import java.util.Arrays;
import java.util.Map;

/**
 * Reads the annotations that say which of a model's members may be set together.
 *
 * @param members by their Java names
 */
record PresenceRules(Map<String, Member> members, String place, Mistakes mistakes) {
  void read(Annotations model, Schema.Builder schema) {
    for (ExactlyOneOf rule : model.findAll(ExactlyOneOf.class)) {
      schema.constraint(Constraint.exactlyOneOf(names(rule.value())));
    }
    for (AtMostOneOf rule : model.findAll(AtMostOneOf.class)) {
      schema.constraint(Constraint.atMostOneOf(names(rule.value())));
    }
    for (AtLeastOneOf rule : model.findAll(AtLeastOneOf.class)) {
      schema.constraint(Constraint.atLeastOneOf(names(rule.value())));
    }
    for (AllOrNoneOf rule : model.findAll(AllOrNoneOf.class)) {
      schema.constraint(Constraint.allOrNoneOf(names(rule.value())));
    }
  }

  private String[] names(String[] javaNames) {
    return Arrays.stream(javaNames).map(this::name).toArray(String[]::new);
  }

  private String name(String javaName) {
    Member member = members.get(javaName);
    if (member == null) {
      mistakes.add(
          place,
          "a constraint names "
              + javaName
              + ", which is not one of its members."
              + Suggestion.among(members.keySet(), javaName));
      return javaName;
    }
    if (member.isRequired()) {
      mistakes.add(
          place + "." + javaName,
          "a constraint lets users leave it out, but it is required; make it an Optional");
    }
    return member.name();
  }
}
