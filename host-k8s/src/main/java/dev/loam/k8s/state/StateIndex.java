package dev.loam.k8s.state;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.k8s.cluster.ObjectKey;
import dev.loam.reconciler.record.ResourceRecord;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What one object needs to know of the others' state Secrets, found by their labels. */
public final class StateIndex {
  public static final String OBJECT_ANNOTATION = "loam.dev/object";

  /** The watch keeps these of a state's annotations. */
  static final Set<String> ANNOTATIONS = Set.of(OBJECT_ANNOTATION, StateSecret.ADOPTED_ANNOTATION);

  static final String CONFIG_LABEL = "loam.dev/provider-config";

  /** A state has a label for each external object that it owns, which ends in that one's digest. */
  static final String OWNS_PREFIX = "loam.dev/owns-";

  private final Secrets secrets;
  private final String home;
  private final String ownSecret;

  StateIndex(Secrets secrets, String home, String ownSecret) {
    this.secrets = secrets;
    this.home = home;
    this.ownSecret = ownSecret;
  }

  /** Returns a sample of the records under one provider config. */
  public List<ResourceRecord> siblings(String providerConfig) {
    return secrets.list(home, CONFIG_LABEL + "=" + ObjectKey.digest(providerConfig), 100).stream()
        .flatMap(this::ifReadable)
        .toList();
  }

  private Stream<ResourceRecord> ifReadable(Secret state) {
    try {
      return Stream.of(new RecordData(secrets).read(state));
    } catch (Failure reportedByItsOwnObject) {
      return Stream.empty();
    }
  }

  /** Another object that owns an external object, and whether it has adopted one. */
  record Owner(String namespace, boolean adopted) {}

  /** Unless {@code fresh}, it may miss an owner of the last moment. */
  List<Owner> otherOwners(String identity, boolean fresh) {
    return (fresh
            ? secrets.list(home, OWNS_PREFIX + identity, Integer.MAX_VALUE)
            : secrets.seenWithLabel(home, OWNS_PREFIX + identity))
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
