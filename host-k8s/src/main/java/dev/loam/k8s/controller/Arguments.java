package dev.loam.k8s.controller;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.loam.engine.diagnostic.DiagnosticText;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Literals;
import dev.loam.k8s.cluster.ObjectKey;
import dev.loam.k8s.kind.FieldPaths;
import dev.loam.k8s.kind.Fields;
import dev.loam.k8s.kind.Kind;
import dev.loam.k8s.kind.Numbers;
import dev.loam.k8s.kind.Spec;
import dev.loam.k8s.object.ManagedObject;
import dev.loam.k8s.object.StatusDraft;
import dev.loam.k8s.state.Secrets;
import dev.loam.reconciler.record.DesiredState;
import dev.loam.reconciler.record.Policy;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Resolves a spec into a configuration: its fields, its Secrets and its references. */
final class Arguments {
  private final Inputs inputs;
  private final String namespace;

  /**
   * Makes a resolver that reads only in {@code namespace}, or, if that is empty, where each
   * reference says.
   */
  Arguments(Inputs inputs, String namespace) {
    this.inputs = inputs;
    this.namespace = namespace;
  }

  Value settings(Schema schema, Value fields) {
    Numbers.refuseRounded(fields, "spec.settings", "Use fewer.");
    return Configs.conform(schema, Fields.toAttributes(schema, fields, this::secret));
  }

  DesiredState desired(ManagedObject managed, Policy policy) {
    Map<String, Value> references = new LinkedHashMap<>();
    Set<String> secrets = new HashSet<>();
    for (ManagedObject.Reference reference : managed.references()) {
      Value value =
          reference.isToSecret()
              ? Value.of(text(reference.name(), reference.field()))
              : follow(reference, inputs.controller().scope.kinds());
      references.put(reference.to(), value);
      if (reference.isToSecret()) {
        secrets.add(FieldPaths.asSecretPath(managed.key.kind().schema(), reference.to()));
      }
    }
    Spec spec = Spec.of(managed.key.kind().schema(), managed.spec, references, this::secret);
    return new DesiredState(spec.config(), policy.hiding(Set.copyOf(secrets)), spec.createOnly());
  }

  private Value follow(ManagedObject.Reference reference, List<Kind> kinds) {
    String name = reference.kind() + " " + reference.name();
    Kind kind =
        reference
            .kindAmong(kinds)
            .orElseThrow(
                () ->
                    unresolved(
                        "This controller has no kind "
                            + reference.kind()
                            + " in "
                            + reference.group()
                            + ". Check the reference, and the controller's --providers and"
                            + " --kinds."));
    GenericKubernetesResource other =
        inputs
            .object(new ObjectKey(kind, namespace, reference.name()))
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

  /** Returns the text of one key of a Secret in the namespace. */
  String text(String name, String key) {
    return requireNonNull(
        texts(namespace, name, Optional.of(key), why -> Failure.of("Cannot read a Secret", why))
            .get(key));
  }

  private Value secret(Attribute attribute, Value reference) {
    AttributePath path = AttributePath.of(attribute.name());
    Optional<String> key =
        Optional.of(reference.get("key")).filter(Value::isPresent).map(Value::asString);
    try {
      Map<String, String> texts =
          texts(
              namespace.isEmpty() ? ManagedObject.text(reference.get("namespace"), "") : namespace,
              ManagedObject.text(reference.get("name"), ""),
              key,
              why -> Failure.invalid(path, why));
      return key.isEmpty()
          ? Value.fromJava(texts)
          : Literals.parse(attribute, texts.values().iterator().next(), path);
    } catch (Failure e) {
      throw e.map(DiagnosticText::withoutKeys);
    }
  }

  private Map<String, String> texts(
      String where, String name, Optional<String> only, Function<String, Failure> failure) {
    String label = "Secret " + where + "/" + name;
    Map<String, String> data =
        inputs
            .secret(where, name)
            .filter(found -> !found.getType().startsWith(Secrets.PRIVATE_TYPES))
            .orElseThrow(() -> failure.apply(label + " does not exist"))
            .getData();
    Map<String, String> texts = new HashMap<>();
    for (String key : only.map(Set::of).orElse(data.keySet())) {
      if (!data.containsKey(key)) {
        throw failure.apply(
            label + " has no key " + key + "." + Suggestion.among(data.keySet(), key));
      }
      try {
        texts.put(
            key,
            UTF_8
                .newDecoder()
                .decode(ByteBuffer.wrap(Base64.getDecoder().decode(data.get(key))))
                .toString());
      } catch (CharacterCodingException e) {
        throw failure.apply(label + " holds bytes that are not UTF-8 text");
      }
    }
    return texts;
  }
}
