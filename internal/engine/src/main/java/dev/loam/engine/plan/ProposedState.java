package dev.loam.engine.plan;

import dev.loam.engine.value.NestedObjects;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The merge of a configuration with its prior state, from which other SDKs' providers start their
 * plans.
 */
public final class ProposedState {
  private ProposedState() {}

  /** Returns {@code config} with the prior value of each computed attribute that it leaves out. */
  public static Value of(Schema schema, Value prior, Value config) {
    if (!config.isPresent()) {
      return config;
    }
    return schema.objectOf(
        attribute -> {
          Value configured = config.get(attribute.name());
          Value before =
              prior.isPresent() ? prior.get(attribute.name()) : Value.nullOf(attribute.type());
          if (configured.isNull()) {
            return attribute.isComputed() && !wasConfigured(attribute, before)
                ? before
                : configured;
          }
          if (!attribute.isNested()) {
            return configured;
          }
          NestedObjects elements = NestedObjects.of(attribute, configured);
          List<Value> partners =
              Pairing.partners(attribute, elements, NestedObjects.of(attribute, before));
          return elements.map(i -> of(attribute.nested(), partners.get(i), elements.get(i)));
        });
  }

  /** Returns whether a nested value holds something that only a user could have put there. */
  private static boolean wasConfigured(Attribute attribute, Value before) {
    if (!attribute.isNested() || attribute.isResult()) {
      return false;
    }
    NestedObjects elements = NestedObjects.of(attribute, before);
    return IntStream.range(0, elements.size())
        .anyMatch(
            i ->
                attribute.nested().attributes().stream()
                    .anyMatch(
                        member -> {
                          Value value = elements.get(i).get(member.name());
                          return member.isComputed()
                              ? wasConfigured(member, value)
                              : !value.isNull();
                        }));
  }
}
