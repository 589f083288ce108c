package dev.loam.agent.tfstate;

import static java.util.Objects.requireNonNull;

import dev.loam.agent.config.reference.Address;
import dev.loam.agent.state.StateView;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.JsonObject;
import dev.loam.engine.value.StateJson;
import dev.loam.engine.value.TypeJson;
import dev.loam.reconciler.record.Policy;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.record.StoredObject;
import dev.loam.reconciler.tfstate.SensitiveMarks;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Writes the agent's records as a Terraform state. */
public final class Exporter {
  /**
   * Terraform warns of a state that a later version wrote, so this is the oldest that reads all of
   * it.
   */
  private static final String TERRAFORM_VERSION = "1.0.0";

  private Exporter() {}

  /**
   * Returns the text of the state.
   *
   * @param origin the lineage and the serial of the state that was imported, if any was
   * @param sources gives the source address of a record's provider
   * @param types gives its type, if its provider is at hand
   */
  public static String print(
      Map<String, ResourceRecord> records,
      Map<String, StateView.OutputValue> outputs,
      Optional<StateView.Lineage> origin,
      Function<ResourceRecord, String> sources,
      Function<ResourceRecord, Optional<ResourceType>> types) {
    Map<String, List<String>> byResource =
        records.keySet().stream()
            .filter(address -> requireNonNull(records.get(address)).holdsAnything())
            .collect(Collectors.groupingBy(Address::resource, TreeMap::new, Collectors.toList()));
    List<JsonObject> resources = new ArrayList<>();
    byResource.forEach(
        (resource, addresses) -> {
          ResourceRecord first = requireNonNull(records.get(addresses.get(0)));
          String name = resource.substring(resource.indexOf('.') + 1);
          if (!name.matches("[\\p{L}_].*")) {
            throw Failure.of(
                "Nothing exported",
                "Terraform takes no name that starts with a digit, as "
                    + resource
                    + " does. Rename it with moved first.");
          }
          Optional<ResourceType> type = types.apply(first);
          List<JsonObject> instances = new ArrayList<>();
          for (String address : addresses) {
            ResourceRecord record = requireNonNull(records.get(address));
            if (record.intent().isPresent()) {
              throw Failure.of(
                  "Nothing exported", address + " is in the middle of a change. Apply first.");
            }
            if (isKeyed(record) != isKeyed(first)
                || !Address.resource(record.origin().provider())
                    .equals(Address.resource(first.origin().provider()))) {
              throw Failure.of(
                  "Nothing exported",
                  "The instances of "
                      + resource
                      + " have different providers. Only OpenTofu allows that, and only for the"
                      + " keys of one alias, as in region[\"eu\"].");
            }
            String own = isKeyed(record) ? provider(record, sources) : null;
            record
                .current()
                .ifPresent(
                    object ->
                        instances.add(
                            instance(address, record, object, type, byResource.keySet())
                                .put("provider", own)));
            for (int i = 0; i < record.deposed().size(); i++) {
              instances.add(
                  instance(address, record, record.deposed().get(i), type, byResource.keySet())
                      .put("provider", own)
                      .put("deposed", "%08x".formatted(i + 1)));
            }
          }
          resources.add(
              new JsonObject()
                  .put("mode", "managed")
                  .put("type", first.type())
                  .put("name", name)
                  .put("provider", isKeyed(first) ? null : provider(first, sources))
                  .put("instances", instances));
        });
    Map<String, Object> published = new TreeMap<>();
    outputs.forEach(
        (name, output) -> {
          if (output.value().isPresent()) {
            published.put(
                name,
                new JsonObject()
                    .put("value", output.value())
                    .put("type", Json.parse(TypeJson.print(output.value().type())))
                    .put("sensitive", output.sensitive()));
          }
        });
    return Json.printIndented(
        new JsonObject()
            .put("version", 4)
            .put("terraform_version", TERRAFORM_VERSION)
            .put("serial", origin.map(StateView.Lineage::serial).orElse(0L) + 1)
            .put(
                "lineage",
                origin.map(StateView.Lineage::id).orElseGet(() -> UUID.randomUUID().toString()))
            .put("outputs", published)
            .put("resources", resources)
            .build());
  }

  private static String provider(ResourceRecord record, Function<ResourceRecord, String> sources) {
    return "provider[\""
        + sources.apply(record)
        + "\"]"
        + record.origin().provider().replaceFirst("^[^.]*", "");
  }

  /** OpenTofu names a provider that has a for_each in each instance, and not in the resource. */
  private static boolean isKeyed(ResourceRecord record) {
    return record.origin().provider().endsWith("]");
  }

  private static JsonObject instance(
      String address,
      ResourceRecord record,
      StoredObject object,
      Optional<ResourceType> type,
      Set<String> resources) {
    Value identity = Json.parse(object.identity());
    Value attributes = Json.parse(object.state());
    Value typed =
        type.filter(known -> known.version() == object.version())
            .map(known -> StateJson.decode(attributes, known.schema()))
            .orElse(attributes);
    List<?> marks = SensitiveMarks.write(record.policy().sensitive(), typed);
    return new JsonObject()
        .put("index_key", Address.key(address).orElse(null))
        .put("status", object.tainted() ? "tainted" : null)
        .put("create_before_destroy", record.policy().createBeforeDestroy() ? true : null)
        .put("skip_destroy", record.policy().onRemove() == Policy.OnRemove.DESTROY ? null : true)
        .put("schema_version", object.version())
        .put("attributes", attributes)
        .put("sensitive_attributes", marks)
        .put("identity_schema_version", object.identityVersion())
        .put("identity", identity.isNull() ? null : identity)
        .put(
            "private",
            object.privateData().toArray().length == 0
                ? null
                : Base64.getEncoder().encodeToString(object.privateData().toArray()))
        .put(
            "dependencies",
            record.policy().dependsOn().stream()
                .map(Address::resource)
                .filter(resources::contains)
                .distinct()
                .sorted()
                .toList());
  }
}
