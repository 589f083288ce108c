package dev.loam.it.agent;

import dev.loam.it.world.Postgres;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

class PostgresCrashIT extends CrashSeries {
  private static Postgres postgres;
  private final String schema = "s" + UUID.randomUUID();

  @BeforeAll
  static void startServer() throws Exception {
    postgres = new Postgres();
  }

  @AfterAll
  static void stopServer() throws Exception {
    postgres.close();
  }

  @BeforeEach
  void logIn() {
    environment.putAll(Postgres.administrator());
    // The other tests' states have resources of the same names.
    onState("init").expect(0);
  }

  @Override
  protected Object store() {
    return postgres.state(schema);
  }
}
