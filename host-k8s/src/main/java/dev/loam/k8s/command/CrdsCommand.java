package dev.loam.k8s.command;

import dev.loam.expressions.yaml.Yaml;
import dev.loam.k8s.kind.Crds;
import dev.loam.k8s.kind.Kind;
import dev.loam.launcher.Invocation;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Prints the CRDs. */
@Command(name = "crds", description = "Print the CRDs, for: kubectl apply --server-side -f -")
final class CrdsCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Mixin private KindOptions options;

  CrdsCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    print(options.kinds(invocation), invocation);
    return 0;
  }

  /**
   * Prints the CRDs, or none if one cannot be made. It says which had to be made smaller, and which
   * may be installed under another name.
   */
  static void print(List<Kind> kinds, Invocation invocation) {
    // A cloud provider's CRDs take far less memory as text than as values.
    record Printed(String yaml, Optional<String> warning) {}
    List<Printed> crds =
        kinds.parallelStream()
            .map(
                kind -> {
                  Value crd = Crds.definition(kind);
                  return new Printed(
                      Yaml.printDocument(crd),
                      Crds.reduction(crd).map(how -> "Warning: " + kind + ": " + how));
                })
            .toList();
    crds.forEach(crd -> crd.warning().ifPresent(invocation.err()::println));
    kinds.stream()
        .filter(kind -> kind.plural().equalsIgnoreCase(kind.name()))
        .map(Kind::withRegularPlural)
        .findFirst()
        .ifPresent(
            kind ->
                invocation
                    .err()
                    .println(
                        "Warning: If a CRD such as "
                            + kind.crdName()
                            + " is installed, keep its name with --plural "
                            + kind.name()
                            + "="
                            + kind.plural()
                            + ". A tool that prunes would delete it, with its objects."));
    crds.forEach(crd -> invocation.out().print(crd.yaml()));
  }
}
