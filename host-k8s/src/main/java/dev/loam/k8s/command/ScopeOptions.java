package dev.loam.k8s.command;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.k8s.cluster.Scope;
import dev.loam.k8s.kind.Kind;
import dev.loam.launcher.Invocation;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say which objects a controller looks after. */
final class ScopeOptions {
  static final String LABEL = "[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?";

  @Mixin KindOptions kinds;

  @Option(
      names = "--state-namespace",
      paramLabel = "NAME",
      description = "Where the controller keeps state and its Lease. Default: ${DEFAULT-VALUE}.")
  private String home = "loam-system";

  @Option(
      names = "--watch-namespaces",
      split = ",",
      paramLabel = "NAMESPACE",
      description = "Only objects in these namespaces. Default: all.")
  private List<String> namespaces = new ArrayList<>();

  @Option(
      names = "--selector",
      split = ",",
      paramLabel = "LABEL=VALUE",
      description = "Only objects with these labels.")
  private Map<String, String> selector = new TreeMap<>();

  @Option(
      names = "--shard",
      paramLabel = "NAME",
      description =
          "Controllers with the same shard name elect one leader. Default: a name made from the"
              + " providers, kinds, namespaces and selector.")
  private @Nullable String shard;

  Scope scope(Invocation invocation) {
    List<Kind> all = kinds.kinds(invocation);
    if (all.isEmpty()) {
      throw Failure.of("No kinds", "These providers have no resource types.");
    }
    List<String> watched =
        namespaces.stream()
            .map(name -> KindOptions.checked("--watch-namespaces", name, LABEL))
            .distinct()
            .sorted()
            .toList();
    // The name does not come from every kind, so a provider's new release, with more kinds,
    // contends for the same Lease. Changing what goes in here would give an upgraded controller a
    // second leader.
    String facts =
        List.of(
                all.stream()
                    .filter(kind -> kind.isResource() && !kind.isData())
                    .map(Kind::group)
                    .distinct()
                    .toList(),
                kinds.wanted.stream().distinct().sorted().toList(),
                watched,
                new TreeMap<>(selector))
            .toString();
    String name =
        shard != null
            ? KindOptions.checked("--shard", shard, "(?=.{1,40}$)" + LABEL)
            : all.stream()
                    .filter(kind -> kind.isResource() && !kind.isData())
                    .findFirst()
                    .orElse(all.get(0))
                    .provider()
                    .name()
                + "-"
                + HexFormat.of().toHexDigits(facts.hashCode());
    return new Scope(
        all, KindOptions.checked("--state-namespace", home, LABEL), watched, selector, name);
  }

  List<String> arguments(Scope scope) {
    List<String> arguments = new ArrayList<>(kinds.arguments());
    arguments.addAll(List.of("--state-namespace=" + scope.home(), "--shard=" + scope.shard()));
    scope.namespaces().forEach(namespace -> arguments.add("--watch-namespaces=" + namespace));
    selector.forEach((label, value) -> arguments.add("--selector=" + label + "=" + value));
    return arguments;
  }
}
