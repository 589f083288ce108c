package dev.loam.samples.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.api.RejectedException;
import dev.loam.api.Secret;
import dev.loam.fixtures.Waits;
import dev.loam.it.world.Postgres;
import dev.loam.testing.TestContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Answers that prove neither that an object is absent nor that nothing has changed. */
class UnsureAnswersIT {
  private final TestContext context = new TestContext();

  private static Server server(Postgres postgres) throws Exception {
    return new Server(
        new Server.Settings(
            "127.0.0.1",
            postgres.port,
            "admin",
            Optional.of(Secret.of(Postgres.PASSWORD)),
            "postgres",
            Optional.empty(),
            Optional.empty(),
            Optional.empty()));
  }

  @Test
  void aStandbyCannotSayThatAnObjectIsGone() throws Exception {
    try (Postgres postgres = new Postgres()) {
      Files.createFile(Path.of(postgres.sql("SHOW data_directory").get(0), "standby.signal"));
      postgres.stop();
      postgres.start();
      Waits.until(
          () -> assertThat(postgres.sql("SELECT pg_is_in_recovery()")).containsExactly("t"));
      Server server = server(postgres);
      Identifier missing = new Identifier("missing");
      assertThat(new Roles(server).load(new Roles.Id(new Identifier("admin")), context))
          .isPresent();
      assertThatThrownBy(() -> new Roles(server).load(new Roles.Id(missing), context))
          .hasMessageContaining("standby");
      assertThatThrownBy(() -> new Databases(server).load(new Databases.Id(missing), context))
          .hasMessageContaining("standby");
      assertThatThrownBy(() -> new Grants(server).load(new Grants.Id(missing, missing), context))
          .hasMessageContaining("standby");
    }
  }

  @Test
  void anErrorThatCanFollowAChangeIsNotARefusal() throws Exception {
    try (Postgres postgres = new Postgres()) {
      Server server = server(postgres);
      String raise = "DO 'BEGIN RAISE %s; END'";
      for (String error :
          new String[] {
            "query_canceled",
            "disk_full",
            "io_error",
            "internal_error",
            "statement_completion_unknown"
          }) {
        assertThatThrownBy(() -> server.run(context, raise.formatted(error)))
            .as(error)
            .isInstanceOf(SQLException.class);
      }
      assertThatThrownBy(() -> server.run(context, raise.formatted("duplicate_object")))
          .isInstanceOf(RejectedException.class);
    }
  }
}
