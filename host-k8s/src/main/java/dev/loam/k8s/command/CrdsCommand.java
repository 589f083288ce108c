package dev.loam.k8s.command;

import dev.loam.engine.value.JsonObject;
import dev.loam.k8s.kind.Crds;
import dev.loam.k8s.kind.Kind;
import dev.loam.launcher.Invocation;
import dev.loam.schema.Value;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.PrintWriter;
import java.util.List;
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
    print(definitions(options.kinds(invocation), invocation), invocation.out());
    return 0;
  }

  static void print(List<Value> objects, PrintWriter out) {
    KubernetesSerialization yaml = new KubernetesSerialization();
    objects.parallelStream()
        .map(object -> yaml.asYaml(JsonObject.toJava(object)))
        .forEachOrdered(out::print);
  }

  /**
   * Returns the CRDs, and says which had to be made smaller, and which may be installed under
   * another name.
   */
  static List<Value> definitions(List<Kind> kinds, Invocation invocation) {
    List<Value> crds = kinds.parallelStream().map(Crds::definition).toList();
    for (int i = 0; i < kinds.size(); i++) {
      Kind kind = kinds.get(i);
      Crds.reduction(crds.get(i))
          .ifPresent(how -> invocation.err().println("Warning: " + kind + ": " + how));
    }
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
    return crds;
  }
}
