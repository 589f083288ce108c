package dev.loam.k8s.command;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.k8s.state.StoredState;
import dev.loam.launcher.Invocation;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The operator's commands on the state namespace. They need no provider. */
final class StateCommands {
  private StateCommands() {}

  private abstract static class OnStates implements Callable<Integer> {
    final Invocation invocation;

    @Mixin ClusterOptions cluster;

    @Option(
        names = "--state-namespace",
        paramLabel = "NAME",
        description = "Where the controller keeps state. Default: ${DEFAULT-VALUE}.")
    String home = "loam-system";

    OnStates(Invocation invocation) {
      this.invocation = invocation;
    }

    Map<StoredState, StoredState.Owner> list(
        KubernetesClient client, Predicate<StoredState> wanted) {
      return StoredState.list(
          client, KindOptions.checked("--state-namespace", home, ScopeOptions.LABEL), wanted);
    }

    /** A kind may be given without its group, and in any case. */
    static boolean isOfKind(StoredState state, String kind) {
      return state.kind().equalsIgnoreCase(kind)
          || state.kind().split("\\.", 2)[0].equalsIgnoreCase(kind);
    }
  }

  @Command(
      name = "state",
      description = "List the stored states, and whether each still has its object.")
  static final class ListStates extends OnStates {
    @Option(names = "--kind", paramLabel = "KIND", description = "Only this kind, such as Role.")
    private @Nullable String kind;

    @Option(
        names = {"-n", "--namespace"},
        paramLabel = "NAMESPACE",
        description = "Only the objects of this namespace.")
    private @Nullable String namespace;

    @Option(
        names = "--orphaned",
        description =
            "Only states whose Kubernetes object is gone, or was replaced by another of the same"
                + " name.")
    private boolean orphaned;

    ListStates(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      try (KubernetesClient client = cluster.connect(invocation)) {
        Map<StoredState, StoredState.Owner> states =
            list(
                client,
                state ->
                    (kind == null || isOfKind(state, kind))
                        && (namespace == null || namespace.equals(state.namespace())));
        states.values().removeIf(owner -> orphaned && owner == StoredState.Owner.PRESENT);
        if (states.isEmpty()) {
          invocation.err().println("No such state is in namespace " + home + ".");
          return 0;
        }
        String row =
            "%-"
                + states.keySet().stream()
                    .mapToInt(state -> state.toString().length())
                    .max()
                    .orElse(1)
                + "s  %-8s  %s%n";
        invocation.out().printf(row, "STATE", "OBJECT", "SECRET");
        states.forEach(
            (state, owner) ->
                invocation
                    .out()
                    .printf(
                        row,
                        state,
                        owner.name().toLowerCase(Locale.ROOT),
                        state.secret().getMetadata().getName()));
      }
      return 0;
    }
  }

  @Command(
      name = "release",
      description =
          "Delete states whose objects are gone. Their external objects stay, and can be adopted.")
  static final class Release extends OnStates {
    @Parameters(
        arity = "1..*",
        paramLabel = "KIND/NAMESPACE/NAME",
        description = "A state, as the state command prints it.")
    private List<String> names = new ArrayList<>();

    Release(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      try (KubernetesClient client = cluster.connect(invocation)) {
        Map<StoredState, StoredState.Owner> states =
            list(client, state -> names.stream().anyMatch(name -> isNamed(state, name)));
        names.forEach(name -> check(name, states));
        for (StoredState state : states.keySet()) {
          state.release(client);
          invocation
              .out()
              .println("Released " + state + ". Its external object is no longer managed.");
        }
      }
      return 0;
    }

    private void check(String name, Map<StoredState, StoredState.Owner> states) {
      List<StoredState> named =
          states.keySet().stream().filter(state -> isNamed(state, name)).toList();
      if (named.size() != 1) {
        throw Failure.of(
            "Nothing released",
            named.isEmpty()
                ? "Namespace " + home + " has no state " + name + ". The state command lists them."
                : name + " could be any of " + named + ".");
      }
      if (states.get(named.get(0)) == StoredState.Owner.PRESENT) {
        throw Failure.of(
            "Nothing released",
            name
                + " still has its object. To leave its external object behind, take Delete out of"
                + " its managementPolicies, and delete it.");
      }
    }

    private static boolean isNamed(StoredState state, String name) {
      String[] parts = name.split("/", 2);
      return parts.length == 2
          && isOfKind(state, parts[0])
          && parts[1].equals(state.namespace() + "/" + state.name());
    }
  }
}
