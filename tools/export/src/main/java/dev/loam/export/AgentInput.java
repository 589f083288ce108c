package dev.loam.export;

import dev.loam.agent.config.Config;
import dev.loam.agent.config.block.Body;
import dev.loam.agent.config.reference.Address;
import dev.loam.agent.config.reference.Instances;
import dev.loam.agent.config.variable.Inputs;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the resources of an agent's configuration. */
final class AgentInput {
  private AgentInput() {}

  static List<PlannedObject> read(Inputs inputs, Map<String, ProviderSource> sources) {
    Config config = expanded(Config.readOffline(inputs, sources));
    Map<String, Value> foreseen = config.foresee();
    Map<String, Value> settings = new HashMap<>();
    Stream<PlannedObject> unknown =
        config.coverage().waiting().values().stream()
            .distinct()
            .filter(resource -> !resource.startsWith("data."))
            .map(AgentInput::unknown);
    Stream<PlannedObject> known =
        config.blocks().values().stream()
            .filter(block -> !block.isData())
            .map(
                block -> {
                  Body body = block.body();
                  Value given;
                  Value after;
                  try {
                    Call call = new Call();
                    given = body.foresee(foreseen, call);
                    after = OfflineCheck.run(block.provider().source(), block.type(), given, call);
                  } catch (Failure e) {
                    throw Failure.of(e.errors().stream().map(body::locate).toList());
                  }

                  return new PlannedObject(
                      block.address(),
                      block.provider().source().name(),
                      block.type(),
                      Optional.of(block.provider().source()),
                      body.masking(after, Masks.SECRET),
                      attribute -> given.get(attribute).isWhollyKnown(),
                      attribute -> !given.get(attribute).isNull(),
                      settings.computeIfAbsent(
                          block.provider().name(),
                          any -> {
                            Body provider = block.provider().body();
                            return provider.masking(
                                provider.foresee(foreseen, new Call()), Masks.SECRET);
                          }),
                      List.of(),
                      PlannedObject.created(
                          block.type(),
                          block.address(),
                          Value.of(""),
                          after,
                          name -> body.reachesSecret(List.of(name))));
                });
    return Stream.concat(known, unknown).toList();
  }

  /**
   * Returns a configuration with the instances that need no provider, such as those from a file.
   */
  private static Config expanded(Config config) {
    Map<String, Value> foreseen =
        config.coverage().waiting().isEmpty() ? Map.of() : config.foresee();
    for (String resource : config.coverage().waiting().values()) {
      Value instances =
          foreseen
              .getOrDefault(Address.collection(resource), Value.unknown(Type.DYNAMIC))
              .get(Instances.VALUE);
      if (instances.hasEntries()) {
        return expanded(config.withKeys(resource, instances.entries().keySet()));
      }
    }
    return config;
  }

  private static PlannedObject unknown(String resource) {
    String type = resource.substring(0, resource.indexOf('.'));
    Value unknown = Value.unknown(Type.DYNAMIC);
    return new PlannedObject(
        Address.collection(resource),
        "",
        type,
        Optional.empty(),
        unknown,
        any -> false,
        any -> false,
        unknown,
        List.of(),
        PlannedObject.created(
            type, Address.collection(resource), Value.of(""), unknown, any -> false));
  }
}
