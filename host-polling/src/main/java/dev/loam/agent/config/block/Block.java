package dev.loam.agent.config.block;

import dev.loam.expressions.Scope;
import dev.loam.reconciler.record.DesiredState;
import dev.loam.reconciler.record.Policy;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;

/**
 * One resource or data source in the configuration.
 *
 * @param dependsOn what it must come after, for any reason
 * @param importId the existing object to adopt if the resource has never had one
 */
public record Block(
    String address,
    String type,
    boolean isData,
    ProviderBlock provider,
    Body body,
    Set<String> dependsOn,
    LifecycleOptions options,
    Optional<String> importId,
    boolean namesItsProvider) {

  Block dependingOn(Set<String> all) {
    return new Block(
        address,
        type,
        isData,
        provider,
        body,
        all.isEmpty() ? Set.of() : Collections.unmodifiableSet(all),
        options,
        importId,
        namesItsProvider);
  }

  Block creatingFirst() {
    return new Block(
        address,
        type,
        isData,
        provider,
        body,
        dependsOn,
        options.creatingFirst(),
        importId,
        namesItsProvider);
  }

  /** Returns what the reconciler should make of this block. */
  public DesiredState desired(Scope scope) {
    return new DesiredState(
        body.evaluate(scope),
        policy(body.sensitive(scope)),
        options.ignoreChanges(),
        body.triggers(scope));
  }

  /** Returns what must still hold once this block is gone. */
  public Policy policy() {
    return policy(body.sensitive());
  }

  private Policy policy(Set<String> sensitive) {
    return new Policy(
        dependsOn,
        options.preventDestroy(),
        options.replaceOnDrift().orElse(provider.replaceOnDrift()),
        options.createBeforeDestroy(),
        options.noop() ? Policy.OnRemove.KEEP : options.onRemove(),
        sensitive,
        body.place().fileName());
  }

  /** Returns whether a pass over either would do the same. */
  public boolean saysSameAs(Block other) {
    return body.saysSameAs(other.body)
        && dependsOn.equals(other.dependsOn)
        && options.equals(other.options)
        && importId.equals(other.importId)
        && provider.name().equals(other.provider.name())
        && provider.replaceOnDrift() == other.provider.replaceOnDrift()
        && provider.source().equals(other.provider.source())
        && provider.body().saysSameAs(other.provider.body());
  }
}
