package dev.loam.samples.postgres;

import dev.loam.api.Connected;
import dev.loam.api.Operation;
import dev.loam.api.Provider;
import dev.loam.api.Registry;
import dev.loam.api.model.Description;
import dev.loam.schema.Value;
import java.time.Duration;

/** Manages one PostgreSQL server. */
@Description("Roles, databases and grants on a PostgreSQL server.")
public final class PostgresProvider implements Provider {
  @Override
  public String name() {
    return "postgres";
  }

  @Override
  public void define(Registry registry) {
    Connected<Server> server = registry.connect(Server.Settings.class, Server::new);
    server
        .resource("role", Roles.class, Roles::new)

        // A policy can then tell that a new role is no superuser.
        .plan(plan -> plan.set("superuser", Value.of(false)))
        .visibleWithin(Duration.ZERO)
        .provides("role", "name");
    server
        .resource("database", Databases.class, Databases::new)
        .visibleWithin(Duration.ZERO)
        .timeout(Operation.CREATE, Duration.ofMinutes(10))
        .provides("database", "name")
        .needs("role", "owner");
    server
        .resource("grant", Grants.class, Grants::new)
        .visibleWithin(Duration.ZERO)
        .idempotentCreate()
        .needs("role", "role")
        .needs("database", "database");
    server.dataSource("setting", Settings.class, Settings::new);
    server.ephemeral("login", Logins.class, Logins::new);
  }
}
