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
    print(
        options.kinds(invocation).stream().map(kind -> definition(kind, invocation)).toList(),
        invocation.out());
    return 0;
  }

  static void print(List<Value> objects, PrintWriter out) {
    KubernetesSerialization yaml = new KubernetesSerialization();
    objects.forEach(object -> out.print(yaml.asYaml(JsonObject.toJava(object))));
  }

  /** Returns a kind's CRD, and says so if it had to be made smaller. */
  static Value definition(Kind kind, Invocation invocation) {
    Value crd = Crds.definition(kind);
    Crds.reduction(crd).ifPresent(how -> invocation.err().println("Warning: " + kind + ": " + how));
    return crd;
  }
}
