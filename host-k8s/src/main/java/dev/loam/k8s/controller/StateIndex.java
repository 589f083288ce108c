package dev.loam.k8s.controller;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.reconciler.ResourceRecord;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.stream.Stream;

/** What one object needs to know of the others' state Secrets, found by their labels. */
final class StateIndex {
  static final String OBJECT_ANNOTATION = "loam.dev/object";
  static final String CONFIG_LABEL = "loam.dev/provider-config";

  /** A state has a label for each external object that it owns, which ends in that one's digest. */
  static final String OWNS_PREFIX = "loam.dev/owns-";

  private final Cluster cluster;
  private final String home;
  private final String ownSecret;

  StateIndex(Cluster cluster, String home, String ownSecret) {
    this.cluster = cluster;
    this.home = home;
    this.ownSecret = ownSecret;
  }

  /** Returns a sample of the records under one provider config. */
  List<ResourceRecord> siblings(String providerConfig) {
    return cluster
        .client
        .secrets()
        .inNamespace(home)
        .withLabel(CONFIG_LABEL, ObjectKey.digest(providerConfig))
        .list(new ListOptionsBuilder().withLimit(100L).build())
        .getItems()
        .stream()
        .flatMap(StateIndex::ifReadable)
        .toList();
  }

  private static Stream<ResourceRecord> ifReadable(Secret state) {
    try {
      return Stream.of(RecordData.read(state));
    } catch (Failure reportedByItsOwnObject) {
      return Stream.empty();
    }
  }

  /** Another object that owns an external object, and whether it has adopted one. */
  record Owner(String namespace, boolean adopted) {}

  List<Owner> otherOwners(String identity) {
    return cluster
        .client
        .secrets()
        .inNamespace(home)
        .withLabel(OWNS_PREFIX + identity)
        .list()
        .getItems()
        .stream()
        .map(Secret::getMetadata)
        .filter(other -> !other.getName().equals(ownSecret))
        .map(ObjectMeta::getAnnotations)
        .map(
            notes ->
                new Owner(
                    notes.getOrDefault(OBJECT_ANNOTATION, "//").split("/", -1)[1],
                    !notes.getOrDefault(StateSecret.ADOPTED_ANNOTATION, "").isEmpty()))
        .toList();
  }
}
