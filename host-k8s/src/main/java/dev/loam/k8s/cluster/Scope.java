package dev.loam.k8s.cluster;

import dev.loam.k8s.kind.Kind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Map;

/**
 * Which objects one controller looks after, and where it keeps its own.
 *
 * @param home the namespace of its state and its Lease
 * @param namespaces the namespaces to watch; all if empty
 * @param selector the labels that an object must have
 * @param shard the name that controllers with the same scope share
 */
public record Scope(
    List<Kind> kinds,
    String home,
    List<String> namespaces,
    Map<String, String> selector,
    String shard) {
  public boolean covers(HasMetadata object) {
    return object.getMetadata().getLabels().entrySet().containsAll(selector.entrySet());
  }

  /** Returns the name of the Lease. */
  public String lease() {
    return "loam-" + shard;
  }
}
