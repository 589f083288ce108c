package dev.loam.agent.converge;

import dev.loam.agent.config.Address;
import dev.loam.agent.config.ProviderBlock;
import dev.loam.agent.state.State;
import dev.loam.agent.state.Status;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.reconciler.Change;
import dev.loam.reconciler.ConfiguredProvider;
import dev.loam.reconciler.Held;
import dev.loam.reconciler.ReconcileHost;
import dev.loam.reconciler.Reconciler;
import dev.loam.reconciler.ResourceRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Answers the reconciler's questions about one node, from its task and the state. */
final class NodeHost implements ReconcileHost {
  /** A person mends the cause and applies again, but a timer that runs apply never stops. */
  private static final int APPLIES_OF_A_FAILED_CREATE = 3;

  /** Is shown each change that the gate lets through, and may throw a hold. */
  interface Permits {
    Permits ALL = (change, approved) -> {};

    void permit(Change change, boolean approved);

    default void beforeReplacing(Change change) {}
  }

  private final Workers workers;
  private final State state;
  private final Task.Revision revision;
  private final Task.Entry node;
  private final Permits permits;

  private NodeHost(Workers workers, Task.Revision revision, Task.Entry node, Permits permits) {
    this.workers = workers;
    this.revision = revision;
    this.node = node;
    this.permits = permits;
    state = workers.state;
  }

  /** Starts the reconciler on a node. */
  static Reconciler reconciler(
      Workers workers,
      Task.Revision revision,
      Task.Entry node,
      ConfiguredProvider provider,
      Call call,
      Permits permits) {
    node.unrecorded()
        .filter(any -> node.block().isEmpty())
        .ifPresent(asked -> Protections.record(workers.state, node.address(), asked));
    return new Reconciler(
        provider,
        node.type(),
        workers.state.store(node.address()),
        new NodeHost(workers, revision, node, permits),
        call);
  }

  @Override
  public boolean isApproved(String token) {
    return state.approval(token).filter(approval -> approval.importId().isEmpty()).isPresent();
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
    try (ConfiguredProvider other = workers.acquire(block, revision.config(), call)) {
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

  @Override
  public boolean wasHeld(Held.Reason reason) {
    Status last = state.statuses().get(node.address());
    return last != null && last.isHeld(reason);
  }

  @Override
  public void check(Change change) {
    if (change.action() == Change.Action.CREATE) {
      node.block()
          .ifPresent(
              block ->
                  revision
                      .protectedRemovals()
                      .checkNotRenamed(
                          state,
                          block.provider().source().schema().resource(node.type()),
                          node.address(),
                          change.after()));
    }
    checkTargeted(change);
  }

  /** What depends on an object must go first, or move on, and {@code --target} may leave it out. */
  private void checkTargeted(Change change) {
    Set<String> targeted = revision.config().coverage().targeted().orElse(null);
    if (targeted == null
        || !Set.of(Change.Action.REPLACE, Change.Action.DELETE, Change.Action.RETIRE)
            .contains(change.action())) {
      return;
    }
    List<String> users =
        state.records().entrySet().stream()
            .filter(
                each ->
                    !targeted.contains(each.getKey())
                        && each.getValue().policy().dependsOn().contains(node.address()))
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
  public void permit(Change change, boolean approved) {
    workers.options.review().ifPresent(review -> review.accept(node.address(), change));
    permits.permit(change, approved);
  }

  @Override
  public boolean refreshes() {
    return workers.options.refresh();
  }

  @Override
  public boolean isReviewed() {
    return workers.options.review().isPresent();
  }

  @Override
  public void beforeReplacing(Change change) {
    permits.beforeReplacing(change);
  }
}
