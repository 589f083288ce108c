package dev.loam.reconciler;

import dev.loam.engine.concurrent.Cancellation;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.ResourceType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One resource's subscription to its provider's events, renewed when the object or the provider
 * changes.
 */
public final class Watch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Watch.class);

  private record Active(
      ConfiguredProvider provider, int stateHash, Cancellation.Subscription subscription) {}

  private volatile @Nullable Active active;
  private boolean failing;

  /**
   * Watches an object, if its type can.
   *
   * @param renew whether to start afresh regardless, as after a change
   * @return whether the object needs one more read. A watch that has just begun has missed what
   *     came before it, and one that fails to begin may have failed because the object is gone.
   */
  public synchronized boolean follow(
      ConfiguredProvider provider, Instance instance, boolean renew, Runnable changed) {
    int hash = instance.state().hashCode();
    if (!provider.lifecycle().schema().resource(instance.type()).can(ResourceType.Ability.WATCH)
        || (!renew
            && active != null
            && active.provider() == provider
            && active.stateHash() == hash)) {
      return false;
    }
    boolean first = active == null;
    close();
    try {
      Cancellation.Subscription subscription =
          provider.lifecycle().watch(instance, changed, new Call());
      active = new Active(provider.retain(), hash, subscription);
      failing = false;
      return first || renew;
    } catch (Failure e) {
      LOG.warn("Polling instead of watching: {}", e.getMessage());
      boolean firstFailure = !failing;
      failing = true;
      return firstFailure || renew;
    }
  }

  /**
   * Returns whether events are arriving. It takes no lock, since a host asks while answering one.
   */
  public boolean isActive() {
    return active != null;
  }

  @Override
  public synchronized void close() {
    Active ending = active;
    active = null;
    if (ending != null) {
      try (ConfiguredProvider unused = ending.provider()) {
        ending.subscription().close();
      } catch (Failure e) {
        LOG.warn(e.getMessage());
      }
    }
  }
}
