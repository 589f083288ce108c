package dev.loam.agent.store;

import dev.loam.reconciler.change.Digests;
import java.util.concurrent.CompletableFuture;
import org.sqlite.SQLiteConfig;

/**
 * Loads SQLite and the JDK's cryptography on another thread, while a command loads its providers
 * and its configuration.
 */
public final class WarmUp implements AutoCloseable {
  private final CompletableFuture<?> loading;

  public WarmUp(Store store) {
    loading =
        CompletableFuture.runAsync(
            () -> {
              if (store instanceof SqliteStore) {
                SqliteLibrary.load();
                new SQLiteConfig().toProperties();
              }
              Digests.of("any", "");
            });
  }

  /**
   * Waits, so that no unpacked library is left behind. What has failed here is reported where it is
   * first needed.
   */
  @Override
  public void close() {
    loading.exceptionally(any -> null).join();
  }
}
