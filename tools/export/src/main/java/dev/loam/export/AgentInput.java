package dev.loam.export;

import dev.loam.agent.config.Config;
import dev.loam.agent.config.block.Body;
import dev.loam.agent.config.variable.Inputs;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.plan.Defaults;
import dev.loam.schema.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the resources of an agent's configuration. */
final class AgentInput {
  private AgentInput() {}

  static List<PlannedObject> read(Inputs inputs, Map<String, ProviderSource> sources) {
    Config config = Config.readOffline(inputs, sources);
    Map<String, Value> foreseen = config.foresee();
    Map<String, Value> settings = new HashMap<>();
    return config.blocks().values().stream()
        .filter(block -> !block.isData())
        .map(
            block -> {
              Body body = block.body();
              Value given;
              try {
                Call call = new Call();
                given = body.foresee(foreseen, call);
                OfflineCheck.run(block.provider().source(), block.type(), given, call);
              } catch (Failure e) {
                throw Failure.of(e.errors().stream().map(body::locate).toList());
              }
              return new PlannedObject(
                  block.address(),
                  block.provider().source().name(),
                  block.type(),
                  Optional.of(block.provider().source()),
                  body.masking(Defaults.foresee(body.schema(), given), Masks.SECRET),
                  attribute -> given.get(attribute).isWhollyKnown(),
                  attribute -> !given.get(attribute).isNull(),
                  settings.computeIfAbsent(
                      block.provider().name(),
                      any -> {
                        Body provider = block.provider().body();
                        return provider.masking(
                            provider.foresee(foreseen, new Call()), Masks.SECRET);
                      }),
                  List.of());
            })
        .toList();
  }
}
