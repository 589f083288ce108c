package dev.loam.agent.config;

import dev.loam.agent.config.reference.Address;
import dev.loam.reconciler.record.Policy;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Says what becomes of stored objects that have no block in the configuration.
 *
 * @param keys those of each collection that the graph has evaluated, by its resource's address
 * @param waiting the resources and addresses whose fate depends on a collection that has not been,
 *     each with that collection's resource
 * @param removed whether each address under {@code removed} is to be destroyed
 * @param keyless the addresses that are moved to a resource with instances, and so must have had
 *     instances
 * @param protectedResources those with {@code prevent_destroy}, by their present and former
 *     addresses with no key
 * @param targeted all that is to be worked on, if {@code --target} limits that
 * @param expand reads the configuration again, with other keys
 */
public record Coverage(
    Map<String, Set<String>> keys,
    Map<String, String> waiting,
    Map<String, Boolean> removed,
    Set<String> keyless,
    Set<String> protectedResources,
    Optional<Set<String>> targeted,
    Function<Map<String, Set<String>>, Config> expand) {
  /** Returns the address of the collection that an object's fate waits for. */
  public Optional<String> awaited(String address) {
    return Optional.ofNullable(
            waiting.getOrDefault(address, waiting.get(Address.resource(address))))
        .map(Address::collection);
  }

  /** Returns whether an object that has no block is left as it is, and not taken as removed. */
  public boolean leavesAlone(String address) {
    return awaited(address).isPresent()
        || targeted.filter(all -> !all.contains(address)).isPresent();
  }

  /** Returns whether a {@code removed} entry says to destroy an object, if one names it. */
  public Optional<Boolean> destroys(String address) {
    return Optional.ofNullable(
        removed.getOrDefault(address, removed.get(Address.resource(address))));
  }

  /**
   * Returns the policy of a removed object, given the stored one. A {@code removed} entry counts,
   * and so does the protection of a resource that has only lost this instance.
   */
  public Policy policyOfRemoved(String address, Policy stored) {

    return new Policy(
        stored.dependsOn(),
        stored.protect() || protectedResources.contains(Address.resource(address)),
        stored.replaceOnDrift(),
        stored.createBeforeDestroy(),
        destroys(address)
            .map(destroy -> destroy ? Policy.OnRemove.DESTROY : Policy.OnRemove.KEEP)
            .orElse(stored.onRemove()),
        stored.sensitive(),
        stored.file());
  }
}
