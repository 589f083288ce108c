package dev.loam.it.postgres;

import dev.loam.it.world.Built;
import java.nio.file.Path;
import java.util.Map;

/** Some roles and databases under one host, driven as a user would drive them. */
interface Estate extends AutoCloseable {
  /** The provider that manages the server. */
  enum Provider {
    JAVA("postgres", "ssl_mode"),
    BRIDGED("postgresql", "sslmode");

    final String prefix;
    final String sslSetting;

    Provider(String prefix, String sslSetting) {
      this.prefix = prefix;
      this.sslSetting = sslSetting;
    }

    Path path() {
      return this == JAVA
          ? Built.ROOT.resolve("samples/postgres/target/provider")
          : Built.goProvider(prefix);
    }
  }

  /**
   * One resource.
   *
   * @param kind "database" or "role"
   * @param importId the object to adopt, or empty
   */
  record Entry(
      String kind, String name, Map<String, Object> arguments, String importId, boolean protect) {
    static Entry database(String name, Map<String, Object> arguments) {
      return new Entry("database", name, arguments, "", false);
    }

    Entry importing(String id) {
      return new Entry(kind, name, arguments, id, protect);
    }
  }

  void connectTo(int port);

  void declare(Entry entry);

  void remove(Entry entry);

  /** Waits until a resource has converged. */
  void expectConverged(Entry entry);

  /** Waits until a removed resource is no longer there. */
  void expectGone(Entry entry);

  /** Waits until a resource is held with some text in its message, and returns the message. */
  String expectHeld(Entry entry, String text);

  /** Does what the resource's hold says will go on. */
  void approve(Entry entry);

  @Override
  void close();
}
