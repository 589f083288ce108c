package dev.loam.agent.converge;

import dev.loam.agent.config.ProviderBlock;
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
import java.util.Map;
import java.util.Optional;

/** Answers the reconciler's questions about one node, from the graph and the state. */
final class NodeHost implements ReconcileHost {
  /** A person mends the cause and applies again, but a timer that runs apply never stops. */
  private static final int APPLIES_OF_A_FAILED_CREATE = 3;

  /** Is shown each change that the gate lets through, and may throw a hold. */
  interface Permits {
    void permit(Change change, boolean approved);
  }

  private final Convergence agent;
  private final Graph graph;
  private final Node node;
  private final Permits permits;

  private NodeHost(Convergence agent, Node node, Permits permits) {
    this.agent = agent;
    graph = agent.graph;
    this.node = node;
    this.permits = permits;
  }

  /** Starts the reconciler on a node. */
  static Reconciler reconciler(
      Convergence agent, Node node, ConfiguredProvider provider, Call call, Permits permits) {
    if (node.isRemoved()) {
      agent.graph.protections.record(node);
    }
    return new Reconciler(
        provider,
        node.type,
        agent.graph.state.store(node.address),
        new NodeHost(agent, node, permits),
        call);
  }

  /** Does the same for work that has no turn of its own to wait for. */
  static Reconciler reconciler(
      Convergence agent, Node node, ConfiguredProvider provider, Call call) {
    return reconciler(agent, node, provider, call, (change, approved) -> {});
  }

  @Override
  public boolean isApproved(String token) {
    return graph
        .state
        .approval(token)
        .filter(approval -> approval.importId().isEmpty())
        .isPresent();
  }

  @Override
  public List<ResourceRecord> records(String provider) {
    return graph.state.records().values().stream()
        .filter(record -> record.origin().provider().equals(provider))
        .toList();
  }

  @Override
  public List<Owner> owners(ConfiguredProvider provider, String key) {
    List<Owner> owners = new ArrayList<>();
    for (String address :
        graph.objects.holders(provider.lifecycle().schema().resource(node.type), key)) {
      ResourceRecord record = graph.state.records().get(address);
      if (record == null || address.equals(node.address) || !provider.reaches(record)) {
        continue;
      }
      boolean removed = graph.node(address).filter(Node::isRemoved).isPresent();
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
    return graph.imports.stream()
        .filter(block -> block.type().equals(node.type))
        .filter(block -> !block.address().equals(node.address))
        .filter(
            block ->
                Optional.ofNullable(graph.state.records().get(block.address()))
                    .filter(ResourceRecord::hasHistory)
                    .isEmpty())
        .filter(
            block ->
                block.provider().name().equals(provider.name())
                    || mayReach(block.provider(), provider))
        .map(block -> new PendingImport(block.address(), block.importId().orElseThrow()))
        .toList();
  }

  /** Returns false only if a configuration is known to point at another system than a provider. */
  private boolean mayReach(ProviderBlock block, ConfiguredProvider provider) {
    Call call = agent.newCall();
    try (ConfiguredProvider other =
        agent.providers.acquire(block, new Values(graph, call, Map.of()), call)) {
      return other.hasSameTarget(provider);
    } catch (Failure cannotTell) {
      return true;
    }
  }

  @Override
  public String howToRelease() {
    return "To leave the object as it is, forget "
        + node.address
        + (node.isRemoved() ? ", or give it to another entry with moved." : ".");
  }

  @Override
  public int createTries() {
    int asked = Math.max(node.options.retry(), 0) + 1;
    return graph.mode != Mode.RUN && node.failures == 0
        ? Math.max(asked, APPLIES_OF_A_FAILED_CREATE)
        : asked;
  }

  @Override
  public boolean wasHeld(Held.Reason reason) {
    Status last = graph.state.statuses().get(node.address);
    return last != null && last.isHeld(reason);
  }

  @Override
  public void permit(Change change, boolean approved) {
    permits.permit(change, approved);
  }
}
