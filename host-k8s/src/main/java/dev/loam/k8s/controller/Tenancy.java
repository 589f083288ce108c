package dev.loam.k8s.controller;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.FilePaths;
import dev.loam.k8s.cluster.ObjectKey;
import dev.loam.k8s.cluster.Scope;
import dev.loam.k8s.kind.Kind;
import dev.loam.k8s.object.ManagedObject;
import dev.loam.schema.Attribute;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.Collection;
import java.util.Optional;
import java.util.stream.Stream;

/** Which namespaces a provider serves. */
final class Tenancy {
  private Tenancy() {}

  /** Refuses an object whose namespace may not use its provider, or its provider config. */
  static void check(
      ManagedObject user, Optional<GenericKubernetesResource> config, Scope scope, Inputs inputs) {
    ObjectKey key = user.providerConfig();
    boolean tenantsOwn = key.kind().isNamespaced();
    boolean powerful = hasControllersPowers(user.key.kind(), !tenantsOwn && config.isPresent());
    if (tenantsOwn && !powerful) {
      return;
    }
    ObjectKey operators =
        tenantsOwn ? new ObjectKey(key.kind().config(Kind.CLUSTER_CONFIG), "", "default") : key;
    Value allowed =
        (tenantsOwn ? inputs.object(operators) : config)
            .map(found -> ManagedObject.section(found, "spec").get("allowedNamespaces"))
            .orElse(Value.nullOf(Type.DYNAMIC));
    String namespace = user.key.namespace();
    if (allowed.isPresent()
        && Stream.of(namespace, "*").map(Value::of).noneMatch(allowed.elements()::contains)) {
      throw Failure.of(
          "Not allowed",
          "ClusterProviderConfig "
              + operators.name()
              + " does not list namespace "
              + namespace
              + " in its allowedNamespaces.");
    }
    if (allowed.isNull() && powerful && !scope.namespaces().contains(namespace)) {
      throw Failure.of(
          "Not allowed",
          "Provider "
              + key.kind().provider().name()
              + " acts with the controller's own files, commands or credentials, so it serves only"
              + " namespaces that an operator names. List "
              + namespace
              + " in spec.allowedNamespaces of ClusterProviderConfig "
              + operators.name()
              + ", or in the controller's --watch-namespaces.");
    }
  }

  /**
   * A provider that needs to be told nothing works with what it finds around it, unless an operator
   * has told it.
   */
  private static boolean hasControllersPowers(Kind kind, boolean operatorConfigured) {
    Collection<Attribute> settings = kind.provider().schema().settings().attributes();
    return FilePaths.areIn(kind.schema())
        || settings.isEmpty()
        || (!operatorConfigured && settings.stream().noneMatch(Attribute::isRequired));
  }
}
