package dev.loam.testing;

import dev.loam.api.Plan;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Applied;
import dev.loam.engine.lifecycle.ApplyRequest;
import dev.loam.engine.lifecycle.Bytes;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.PlannedChange;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.lifecycle.StoredState;
import dev.loam.engine.plan.GeneratedConfig;
import dev.loam.engine.plan.TerraformRules;
import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.StateJson;
import dev.loam.reconciler.change.Cause;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.ChangeText;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Plays Terraform's part in this JVM, and holds the provider to Terraform's rules. */
final class InProcessDriver implements Driver {
  private final ScenarioFixture fixture;
  private final String type;
  private @Nullable StoredState stored;
  private Bytes privateData = Bytes.EMPTY;
  private boolean tainted;

  private record Step(Planned action, Instance prior, Value config, Instance planned) {}

  InProcessDriver(ScenarioFixture fixture, String type) {
    this.fixture = fixture;
    this.type = type;
  }

  @Override
  public Plan plan(Value arguments) {
    try (Lifecycle lifecycle = fixture.start()) {
      Step step = step(lifecycle, arguments);
      checkDriftLasts(lifecycle, step);
      return new Plan(
          step.action(),
          String.join(
              "\n",
              ChangeText.lines(
                  new Change(
                      Change.Action.UPDATE,
                      Cause.EDIT,
                      fixture.schema(type),
                      step.prior().state(),
                      step.planned().state(),
                      "",
                      List.of(),
                      Set.of()))));
    }
  }

  @Override
  public Value apply(Value arguments) {
    try (Lifecycle lifecycle = fixture.start()) {
      Step step = step(lifecycle, arguments);
      if (step.action() == Planned.NOTHING) {
        save(step.prior());
        return step.prior().state();
      }
      if (step.action() == Planned.REPLACE) {
        delete(lifecycle, step.prior());
      }
      Instance prior = step.action() == Planned.UPDATE ? step.prior() : absent();
      Value state = send(lifecycle, prior, step.planned(), step.config());
      require(
          () ->
              new TerraformRules(fixture.schema(type)).checkResult(step.planned().state(), state));
      return state;
    }
  }

  @Override
  public Value load(String id, Value arguments) {
    try (Lifecycle lifecycle = fixture.start()) {
      save(lifecycle.load(new Request(type, Value.of(id)), new Call().retrying()));
      return refresh(lifecycle).state();
    }
  }

  @Override
  public void destroy() {
    try (Lifecycle lifecycle = fixture.start()) {
      Instance prior = refresh(lifecycle);
      if (prior.exists()) {
        delete(lifecycle, prior);
        Value config = GeneratedConfig.of(fixture.schema(type), prior.state());
        // A type that is made of many parts may report their loss as drift.
        new Contract(fixture.provider().schema().resource(type))
            .readsAsGone(lifecycle, prior, found -> !isSettled(lifecycle, found, config));
      }
    }
  }

  /**
   * A host may store a read and repair later, so the next read must not lose what this one found.
   */
  private void checkDriftLasts(Lifecycle lifecycle, Step step) {
    if (step.action() != Planned.NOTHING
        && step.prior().exists()
        && !tainted
        && lifecycle
            .read(step.prior(), new Call().retrying())
            .filter(again -> isSettled(lifecycle, again, step.config()))
            .isPresent()) {
      throw new AssertionError(
          "read reported drift in "
              + type
              + ", but a second read, given the first one's state, did not. Report it until it is"
              + " repaired");
    }
  }

  private static boolean isSettled(Lifecycle lifecycle, Instance found, Value config) {
    return lifecycle
        .plan(found, config, new Call().aside())
        .planned()
        .state()
        .equals(found.state());
  }

  private Step step(Lifecycle lifecycle, Value arguments) {
    Schema schema = fixture.schema(type);
    Value config = Configs.conform(schema, arguments);
    lifecycle.validate(Category.RESOURCE, new Request(type, config), new Call());
    Instance prior = refresh(lifecycle);
    if (prior.exists() && !tainted) {
      PlannedChange update = planTwice(lifecycle, prior, config);
      if (update.replacedBy().isEmpty()) {
        return new Step(
            update.planned().state().equals(prior.state()) ? Planned.NOTHING : Planned.UPDATE,
            prior,
            config,
            update.planned());
      }
    }
    return new Step(
        prior.exists() ? Planned.REPLACE : Planned.CREATE,
        prior,
        config,
        planTwice(lifecycle, absent(), config).planned());
  }

  /**
   * Any argument may come from another resource, and so be unknown in the plan that the user sees.
   */
  private PlannedChange planTwice(Lifecycle lifecycle, Instance prior, Value config) {
    Schema schema = fixture.schema(type);
    TerraformRules rules = new TerraformRules(schema);
    PlannedChange last = lifecycle.plan(prior, config, new Call());
    require(() -> rules.checkPlan(prior.state(), config, last.planned().state()));
    for (Attribute attribute : schema.attributes()) {
      if (!config.get(attribute.name()).isNull()) {
        Value early = config.with(attribute.name(), Value.unknown(attribute.type()));
        PlannedChange first = lifecycle.plan(prior, early, new Call().aside());
        require(() -> rules.checkPlan(prior.state(), early, first.planned().state()));
        if (first.replacedBy().isEmpty() && last.replacedBy().isEmpty()) {
          require(() -> rules.checkFinalPlan(first.planned().state(), last.planned().state()));
        }
      }
    }
    return last;
  }

  private Instance refresh(Lifecycle lifecycle) {
    if (stored == null) {
      return absent();
    }
    Instance last =
        new Instance(type, lifecycle.upgrade(stored, new Call()), privateData, absent().identity());
    return lifecycle.read(last, new Call().retrying()).orElseGet(this::absent);
  }

  void delete(Lifecycle lifecycle, Instance prior) {
    send(
        lifecycle,
        prior,
        lifecycle.plan(prior, absent().state(), new Call()).planned(),
        absent().state());
  }

  private Value send(Lifecycle lifecycle, Instance prior, Instance planned, Value config) {
    Applied applied =
        lifecycle.apply(
            new ApplyRequest(
                prior, planned, config, UUID.randomUUID().toString(), (instance, complete) -> {}),
            new Call().retrying());
    save(applied.instance());
    Optional<Failure> error = applied.error(!prior.exists(), fixture.recorder::warn);
    tainted = error.isPresent() && (tainted || !prior.exists());
    if (error.isPresent()) {
      throw error.get();
    }
    return applied.instance().state();
  }

  private void save(Instance instance) {
    ResourceType resource = fixture.provider().schema().resource(type);
    stored =
        instance.exists()
            ? new StoredState(
                type,
                resource.version(),
                Json.print(StateJson.encode(instance.state(), resource.schema().type())))
            : null;
    privateData = instance.privateData();
  }

  private Instance absent() {
    return fixture.provider().schema().resource(type).absent();
  }

  /** A broken rule is the provider's bug, so no test may expect it as an error. */
  private static void require(Runnable rule) {
    try {
      rule.run();
    } catch (Failure e) {
      throw new AssertionError(e.getMessage(), e);
    }
  }
}
