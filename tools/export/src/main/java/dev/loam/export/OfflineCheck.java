package dev.loam.export;

import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.plan.Defaults;
import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.schema.Value;
import java.util.Map;

/**
 * Has a Java provider refuse what it would refuse to plan, such as a secret key in a plain
 * document, before that is exported.
 */
final class OfflineCheck {
  private OfflineCheck() {}

  static void run(ProviderSource source, String type, Value config, Call call) {
    // An existing plugin cannot plan until it has been configured.
    if (source instanceof ProviderDefinition) {
      ResourceType resource = source.schema().resource(type);
      try (Lifecycle lifecycle = source.start(Map.of())) {
        lifecycle.validate(Category.RESOURCE, new Request(type, config), call);
        lifecycle.plan(
            resource.absent(), Defaults.environmentUnknown(resource.schema(), config), call);
      }
    }
  }
}
