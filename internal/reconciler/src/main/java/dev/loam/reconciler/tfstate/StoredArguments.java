package dev.loam.reconciler.tfstate;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.lifecycle.StoredState;
import dev.loam.engine.plan.GeneratedConfig;
import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.StateJson;
import dev.loam.reconciler.record.StoredObject;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Works out the arguments that describe a stored object. The legacy SDK stores a zero wherever
 * nothing is set, so the provider's own validation says which of those must go.
 */
final class StoredArguments {
  private final Lifecycle provider;
  private final ResourceType type;

  private StoredArguments(Lifecycle provider, ResourceType type) {
    this.provider = provider;
    this.type = type;
  }

  /** Returns the arguments, without those that are absent. The provider need not be configured. */
  static Value of(Lifecycle provider, ResourceType type, StoredObject object) {
    Schema schema = type.schema();
    Value state =
        object.version() == type.version()
            ? StateJson.decode(Json.parse(object.state()), schema)
            : provider.upgrade(
                new StoredState(type.name(), object.version(), object.state()), new Call());
    Value config =
        NestedObjects.rewrite(
            schema,
            GeneratedConfig.of(schema, state),
            (attribute, value) ->
                !attribute.isRequired()
                        && (isServers(attribute)
                            || (attribute.deprecation().isPresent() && attribute.isComputed()))
                    ? Configs.absent(attribute)
                    : value);
    return withoutAbsent(schema, new StoredArguments(provider, type).accepted(config));
  }

  /**
   * Counts the validation errors. Their paths are no use, since the legacy SDK often blames the
   * wrong attribute.
   */
  private int errors(Value config) {
    try {
      provider.validate(Category.RESOURCE, new Request(type.name(), config), new Call());
      return 0;
    } catch (Failure refused) {
      return refused.errors().size();
    }
  }

  /** An error that stays is reported by the first plan, with the file and the line. */
  private Value accepted(Value config) {
    // A zero stays wherever it is valid, since the attribute's default may be something else.
    Value fewer = withoutRefused(config, (attribute, value) -> JsonValues.isZero(value));
    // Of two arguments that conflict, one is usually computed by the server, so that one is left
    // out.
    return withoutRefused(fewer, (attribute, value) -> attribute.isComputed());
  }

  /** Takes out all of some optional values, and puts back those that add no error. */
  private Value withoutRefused(Value config, BiPredicate<Attribute, Value> candidate) {
    if (errors(config) == 0) {
      return config;
    }
    BitSet kept = new BitSet();
    AtomicInteger seen = new AtomicInteger();
    Supplier<Value> trial =
        () -> {
          seen.set(0);
          return NestedObjects.rewrite(
              type.schema(),
              config,
              (attribute, value) ->
                  !attribute.isRequired()
                          && !attribute.isNested()
                          && !value.isNull()
                          && candidate.test(attribute, value)
                          && !kept.get(seen.getAndIncrement())
                      ? Configs.absent(attribute)
                      : value);
        };
    int unavoidable = errors(trial.get());
    putBack(kept, 0, seen.get(), () -> errors(trial.get()) <= unavoidable);
    return trial.get();
  }

  private static void putBack(BitSet kept, int from, int to, BooleanSupplier fits) {
    kept.set(from, to);
    if (!fits.getAsBoolean()) {
      kept.clear(from, to);
      if (to - from > 1) {
        putBack(kept, from, (from + to) / 2, fits);
        putBack(kept, (from + to) / 2, to, fits);
      }
    }
  }

  /** A dynamic value that the server may fill in is usually its copy of another argument. */
  private static boolean isServers(Attribute attribute) {
    return attribute.serverDefault().isPresent() && attribute.type().hasDynamic();
  }

  private static Value withoutAbsent(Schema schema, Value object) {
    Map<String, Value> entries = new HashMap<>();
    for (Attribute attribute : object.isPresent() ? schema.attributes() : List.<Attribute>of()) {
      Value value = object.get(attribute.name());
      if (!value.isNull() && !value.equals(Configs.absent(attribute))) {
        entries.put(
            attribute.name(),
            !attribute.isNested()
                ? value
                : NestedObjects.isSingle(attribute)
                    ? withoutAbsent(attribute.nested(), value)
                    : JsonValues.each(
                        value, element -> withoutAbsent(attribute.nested(), element)));
      }
    }
    return Value.object(entries);
  }
}
