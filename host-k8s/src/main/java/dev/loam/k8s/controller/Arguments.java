package dev.loam.k8s.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.diagnostic.DiagnosticText;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Literals;
import dev.loam.k8s.kind.FieldPaths;
import dev.loam.k8s.kind.Fields;
import dev.loam.k8s.kind.Kind;
import dev.loam.k8s.kind.Numbers;
import dev.loam.k8s.kind.Spec;
import dev.loam.reconciler.DesiredState;
import dev.loam.reconciler.Policy;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Secret;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Resolves a spec into a configuration: its fields, its Secrets and its references. */
final class Arguments {
  private final Cluster cluster;
  private final String namespace;

  /**
   * Makes a resolver that reads only in {@code namespace}, or, if that is empty, where each
   * reference says.
   */
  Arguments(Cluster cluster, String namespace) {
    this.cluster = cluster;
    this.namespace = namespace;
  }

  Value settings(Schema schema, Value fields) {
    Numbers.refuseRounded(fields, "spec.settings", "Use fewer.");
    return Configs.conform(schema, Fields.toAttributes(schema, fields, this::secret));
  }

  DesiredState desired(ManagedObject managed, Policy policy, List<Kind> kinds) {
    Map<String, Value> references = new LinkedHashMap<>();
    managed
        .references()
        .forEach(reference -> references.put(reference.to(), follow(reference, kinds)));
    Spec spec = Spec.of(managed.key.kind().schema(), managed.spec, references, this::secret);
    return new DesiredState(
        spec.config(),
        policy,
        spec.createOnly(),
        managed.replacementPolicy().equals("CreateFirst"));
  }

  private Value follow(ManagedObject.Reference reference, List<Kind> kinds) {
    String name = reference.kind() + " " + reference.name();
    Kind kind =
        kinds.stream()
            .filter(
                known ->
                    known.isResource()
                        && known.group().equals(reference.group())
                        && known.name().equals(reference.kind()))
            .findFirst()
            .orElseThrow(
                () ->
                    unresolved(
                        "This controller has no kind "
                            + reference.kind()
                            + " in "
                            + reference.group()
                            + "."));
    GenericKubernetesResource other =
        cluster
            .get(new ObjectKey(kind, namespace, reference.name()))
            .orElseThrow(() -> unresolved(name + " does not exist."));
    Value status = ManagedObject.section(other, "status");
    if (!StatusDraft.isReady(status)) {
      throw unresolved(name + " is not Ready.");
    }
    Value fields = Numbers.putBack(status.get("atProvider"), status.get("exactNumbers"));
    return FieldPaths.get(fields, reference.field())
        .orElseThrow(
            () ->
                unresolved(
                    name
                        + " has no "
                        + reference.field()
                        + " in its status.atProvider."
                        + Suggestion.among(
                            fields.hasEntries() ? fields.entries().keySet() : Set.of(),
                            reference.field().replaceFirst(".*atProvider\\.", ""))
                        + " A sensitive result is only in its connection Secret."));
  }

  private static Failure unresolved(String why) {
    return Failure.of("Cannot resolve a reference", why);
  }

  private Value secret(Attribute attribute, Value reference) {
    String where =
        namespace.isEmpty() ? ManagedObject.text(reference.get("namespace"), "") : namespace;
    String name = ManagedObject.text(reference.get("name"), "");
    String label = "Secret " + where + "/" + name;
    AttributePath path = AttributePath.of(attribute.name());
    // An object in the controller's own namespace must not read what others have stored there.
    Secret secret =
        cluster
            .secret(where, name)
            .filter(found -> !StateSecret.TYPE.equals(found.getType()))
            .orElseThrow(() -> Failure.invalid(path, label + " does not exist"));
    try {
      Map<String, Value> texts = new HashMap<>();
      for (String key :
          reference.get("key").isNull()
              ? secret.getData().keySet()
              : Set.of(reference.get("key").asString())) {
        if (!secret.getData().containsKey(key)) {
          throw Failure.invalid(
              path,
              label
                  + " has no key "
                  + key
                  + "."
                  + Suggestion.among(secret.getData().keySet(), key));
        }
        texts.put(
            key,
            Value.of(
                UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(Base64.getDecoder().decode(secret.getData().get(key))))
                    .toString()));
      }
      return reference.get("key").isNull()
          ? Value.object(texts)
          : Literals.parse(attribute, texts.values().iterator().next().asString(), path);
    } catch (Failure e) {
      throw e.map(DiagnosticText::withoutKeys);
    } catch (CharacterCodingException e) {
      throw Failure.invalid(path, label + " holds bytes that are not UTF-8 text");
    }
  }
}
