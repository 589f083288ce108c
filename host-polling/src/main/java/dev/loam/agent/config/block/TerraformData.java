package dev.loam.agent.config.block;

import dev.loam.api.Context;
import dev.loam.api.Importable;
import dev.loam.api.Provider;
import dev.loam.api.Registry;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.Description;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.Stable;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.schema.Value;
import java.time.Duration;
import java.util.Optional;

/**
 * The resource that Terraform has built in, with the same attributes, so that a state which has one
 * can be taken over.
 */
@Description("Stores a value, and is replaced when triggers_replace changes.")
public final class TerraformData
    implements Updatable<TerraformData.Spec, TerraformData.Status>,
        Importable<TerraformData.Id, TerraformData.Spec, TerraformData.Status> {
  static final String TYPE = "terraform_data";

  public static final ProviderSource PROVIDER =
      new ProviderDefinition(
          new Provider() {
            @Override
            public String name() {
              return "terraform";
            }

            @Override
            public void define(Registry registry) {
              registry
                  .resource("data", TerraformData.class, TerraformData::new)
                  .idempotentCreate()
                  .replaceOnDrift()
                  .skipReadAfterWrite()
                  .visibleWithin(Duration.ZERO);
            }
          },
          "");

  record Spec(Optional<Value> input, @Replaces Optional<Value> triggersReplace) {}

  record Status(@Stable String id, Optional<Value> output) {}

  record Id(String id) {}

  @Override
  public Status create(Spec spec, Context context) {
    return new Status(context.idempotencyKey(), spec.input());
  }

  @Override
  public Status update(Spec spec, State<Spec, Status> prior, Context context) {
    return new Status(prior.status().id(), spec.input());
  }

  @Override
  public Optional<State<Spec, Status>> read(State<Spec, Status> last, Context context) {
    return Optional.of(last);
  }

  @Override
  public Optional<State<Spec, Status>> load(Id id, Context context) {
    return Optional.of(
        State.of(
            new Spec(Optional.empty(), Optional.empty()), new Status(id.id(), Optional.empty())));
  }

  @Override
  public void delete(State<Spec, Status> last, Context context) {}
}
