package dev.loam.agent.converge.pass;

import dev.loam.agent.config.block.ProviderBlock;
import dev.loam.agent.config.reference.Address;
import dev.loam.agent.converge.node.Protections;
import dev.loam.agent.converge.work.Mode;
import dev.loam.agent.converge.work.Task;
import dev.loam.agent.converge.work.Workers;
import dev.loam.agent.state.RecordSlot;
import dev.loam.agent.state.State;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.reconciler.ConfiguredProvider;
import dev.loam.reconciler.ReconcileHost;
import dev.loam.reconciler.Reconciler;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.change.ResourcePlan;
import dev.loam.reconciler.gate.Evidence;
import dev.loam.reconciler.gate.Rules;
import dev.loam.reconciler.record.ResourceRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Answers the reconciler's questions about one node, from its task and the state. */
final class NodeHost implements ReconcileHost {
  /**
   * How many applies may repeat a failed create. A person repeats it after fixing the cause, but a
   * scheduled job would repeat it for ever.
   */
  private static final int APPLIES_OF_A_FAILED_CREATE = 3;

  /** Says what becomes of each plan of a pass. By default, it goes ahead unless it is held. */
  interface Decider {
    default Decision decide(ResourcePlan plan, Supplier<String> token) {
      return Decision.GO_AHEAD;
    }

    default boolean wasSampledFor(Change step) {
      return false;
    }

    default void begins(Change change) {}
  }

  private final Workers workers;
  private final State state;
  private final Task.Revision revision;
  private final Task.Entry node;
  private final Decider decider;

  private NodeHost(Workers workers, Task.Revision revision, Task.Entry node, Decider decider) {
    this.workers = workers;
    this.revision = revision;
    this.node = node;
    this.decider = decider;
    state = workers.state;
  }

  /** Starts the reconciler on a node. */
  static Reconciler reconciler(
      Workers workers,
      Task.Revision revision,
      Task.Entry node,
      ConfiguredProvider provider,
      Call call,
      Decider decider,
      RecordSlot slot) {
    node.unrecorded()
        .filter(any -> node.block().isEmpty())
        .ifPresent(asked -> Protections.record(workers.state, Map.of(node.address(), asked)));
    return new Reconciler(
        provider, node.type(), slot, new NodeHost(workers, revision, node, decider), call);
  }

  @Override
  public boolean isApproved(String token) {
    return state
        .approvals()
        .of(token)
        .filter(approval -> approval.importId().isEmpty())
        .isPresent();
  }

  @Override
  public List<ResourceRecord> records(String provider) {
    return state.records().values().stream()
        .filter(record -> record.origin().provider().equals(provider))
        .toList();
  }

  @Override
  public List<Owner> owners(ConfiguredProvider provider, String key) {
    List<Owner> owners = new ArrayList<>();
    for (String address :
        workers.objects.holders(provider.lifecycle().schema().resource(node.type()), key)) {
      ResourceRecord record = state.records().get(address);
      if (record == null || address.equals(node.address()) || !provider.reaches(record)) {
        continue;
      }
      boolean removed = revision.config().isRemoved(address);
      if (!removed || record.removal() != Change.Action.FORGET) {
        boolean leaving =
            removed && record.removal() == Change.Action.DELETE && !record.policy().protect();
        owners.add(new Owner(address, record.original().isPresent(), leaving));
      }
    }
    return owners;
  }

  @Override
  public List<PendingImport> pendingImports(ConfiguredProvider provider) {
    return revision.imports().stream()
        .filter(block -> block.type().equals(node.type()))
        .filter(block -> !block.address().equals(node.address()))
        .filter(block -> state.record(block.address()).filter(ResourceRecord::hasHistory).isEmpty())
        .filter(
            block ->
                block.provider().name().equals(provider.name())
                    || mayReach(block.provider(), provider))
        .map(block -> new PendingImport(block.address(), block.importId().orElseThrow()))
        .toList();
  }

  /** Returns false only if a configuration is known to point at another system than a provider. */
  private boolean mayReach(ProviderBlock block, ConfiguredProvider provider) {
    Call call = workers.newCall(revision.config(), node.options());
    try (ConfiguredProvider other = workers.acquire(block, revision.config(), call, false)) {
      return other.hasSameTarget(provider);
    } catch (Failure cannotTell) {
      return true;
    }
  }

  @Override
  public String howToRelease() {
    return "To leave the object as it is, forget "
        + node.address()
        + (node.block().isEmpty() ? ", or give it to another entry with moved." : ".");
  }

  @Override
  public int createTries() {
    int asked = Math.max(node.options().retry(), 0) + 1;
    return workers.mode != Mode.RUN && node.failures() == 0
        ? Math.max(asked, APPLIES_OF_A_FAILED_CREATE)
        : asked;
  }

  /** What depends on an object must go first, or move on, and {@code --target} may leave it out. */
  private void checkTargeted(Change change) {
    Set<String> targeted = revision.config().coverage().targeted().orElse(null);
    if (targeted == null
        || !Set.of(Change.Action.REPLACE, Change.Action.DELETE, Change.Action.RETIRE)
            .contains(change.action())) {
      return;
    }
    List<String> edges = List.of(node.address(), Address.all(node.address()));
    List<String> users =
        state.records().entrySet().stream()
            .filter(
                each ->
                    !targeted.contains(each.getKey())
                        && !Collections.disjoint(each.getValue().policy().dependsOn(), edges))
            .map(each -> Address.resource(each.getKey()))
            .distinct()
            .sorted()
            .toList();
    if (!users.isEmpty()) {
      throw Failure.of(
          "Not covered by --target",
          "Its object would be destroyed, and "
              + String.join(", ", users)
              + " depends on it. Give a --target for that too.");
    }
  }

  @Override
  public Decision decide(ResourcePlan plan, Supplier<String> token) {
    plan.steps().forEach(this::checkTargeted);
    return decider.decide(plan, token);
  }

  @Override
  public boolean refreshes() {
    return workers.options.refresh();
  }

  @Override
  public Set<Evidence.Fact> facts() {
    Set<Evidence.Fact> facts = EnumSet.noneOf(Evidence.Fact.class);
    if (workers.options.isSaved()) {
      facts.add(Evidence.Fact.REVIEWED);
    }
    if (state.approvals().isRestored()) {
      facts.add(Evidence.Fact.STATE_RESTORED);
    }
    return facts;
  }

  @Override
  public boolean wasSampledFor(Change step) {
    return decider.wasSampledFor(step);
  }

  @Override
  public void begins(Change change) {
    decider.begins(change);
  }

  @Override
  public String lastClaim() {
    return String.valueOf(state.takeover().term());
  }

  @Override
  public boolean mayStillBeRunning(Duration timeout) {
    return state.takeover().mayStillBeRunning(node.address(), timeout);
  }

  @Override
  public Rules rules() {
    return workers.rules;
  }

  @Override
  public String address() {
    return node.address();
  }
}
