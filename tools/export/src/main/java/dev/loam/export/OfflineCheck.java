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

  /** Returns what a create would make, as far as the schema and the provider's plan rules say. */
  static Value run(ProviderSource source, String type, Value config, Call call) {
    ResourceType resource = source.schema().resource(type);
    Value foreseen = Defaults.foresee(resource.schema(), config);
    // An existing plugin cannot plan until it has been configured.
    if (!(source instanceof ProviderDefinition)) {
      return foreseen;
    }
    try (Lifecycle lifecycle = source.start(Map.of())) {
      lifecycle.validate(Category.RESOURCE, new Request(type, config), call);
      Value planned =
          lifecycle
              .plan(resource.absent(), Defaults.environmentUnknown(resource.schema(), config), call)
              .planned()
              .state();
      return resource
          .schema()
          .objectOf(
              attribute ->
                  ((attribute.serverDefault().isPresent()
                              && foreseen.get(attribute.name()).isUnknown())
                          ? planned
                          : foreseen)
                      .get(attribute.name()));
    }
  }
}
