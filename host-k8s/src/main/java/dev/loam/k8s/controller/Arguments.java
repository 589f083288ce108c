package dev.loam.k8s.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.lifecycle.Failure;
import dev.loam.engine.reconcile.Desired;
import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Literals;
import dev.loam.engine.value.Suggestion;
import dev.loam.k8s.kind.Fields;
import dev.loam.k8s.kind.Kind;
import dev.loam.k8s.kind.Numbers;
import dev.loam.k8s.kind.Paths;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Secret;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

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
    Numbers.refuseRounded(fields, "spec.settings");
    return Configs.conform(schema, Fields.toAttributes(schema, fields, this::secret));
  }

  Desired desired(Managed managed, List<Kind> kinds) {
    Schema schema = managed.key.kind().schema();
    Numbers.refuseRounded(managed.spec, "spec");
    Value fields = Numbers.putBack(managed.spec.get("forProvider"), managed.spec.get("exact"));
    for (Managed.Reference reference : managed.references()) {
      fields = Paths.set(fields, reference.to(), follow(reference, kinds));
    }
    List<List<String>> createOnly = new ArrayList<>();
    Value merged =
        merge(
            Fields.toAttributes(schema, fields, this::secret),
            Fields.toAttributes(schema, managed.spec.get("initProvider"), this::secret),
            List.of(),
            createOnly);
    return new Desired(
        Configs.conform(schema, merged),
        managed.policy(),
        createOnly,
        managed.replacementPolicy().equals("CreateFirst"));
  }

  /** Fills in what {@code enforced} leaves out from {@code initial}, and notes where. */
  private static Value merge(
      Value enforced, Value initial, List<String> path, List<List<String>> createOnly) {
    if (initial.hasEntries() && (enforced.hasEntries() || enforced.isNull())) {
      Map<String, Value> entries = new HashMap<>(enforced.isNull() ? Map.of() : enforced.entries());
      initial
          .entries()
          .forEach(
              (name, value) ->
                  entries.put(
                      name,
                      merge(
                          enforced.get(name),
                          value,
                          Stream.concat(path.stream(), Stream.of(name)).toList(),
                          createOnly)));
      return Value.object(entries);
    }
    if (enforced.isNull() && !initial.isNull()) {
      createOnly.add(path);
      return initial;
    }
    return enforced;
  }

  private Value follow(Managed.Reference reference, List<Kind> kinds) {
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
            .get(new Key(kind, namespace, reference.name()))
            .orElseThrow(() -> unresolved(name + " does not exist."));
    Value status = Managed.section(other, "status");
    if (!StatusDraft.isReady(status)) {
      throw unresolved(name + " is not Ready.");
    }
    return Paths.get(
            Numbers.putBack(status.get("atProvider"), status.get("exact")), reference.field())
        .orElseThrow(
            () ->
                unresolved(
                    name
                        + " has no status.atProvider."
                        + reference.field()
                        + ". A sensitive result is only in its connection Secret."));
  }

  private static Failure unresolved(String why) {
    return Failure.of("Cannot resolve a reference", why);
  }

  private Value secret(Attribute attribute, Value reference) {
    String where = namespace.isEmpty() ? Managed.text(reference.get("namespace"), "") : namespace;
    String name = Managed.text(reference.get("name"), "");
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
    } catch (CharacterCodingException e) {
      throw Failure.invalid(path, label + " holds bytes that are not UTF-8 text");
    }
  }
}
