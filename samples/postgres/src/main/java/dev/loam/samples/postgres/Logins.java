package dev.loam.samples.postgres;

import dev.loam.api.Context;
import dev.loam.api.None;
import dev.loam.api.ProviderException;
import dev.loam.api.Renewable;
import dev.loam.api.Secret;
import dev.loam.api.State;
import dev.loam.api.model.Default;
import dev.loam.api.model.Description;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;

/** A role that lasts for one Terraform run. If the run dies, its password expires by itself. */
@Description("A short-lived user, whose password is never stored.")
final class Logins implements Renewable<Logins.Spec, Logins.Status> {
  record Spec(
      @Description("The role whose privileges it has.") Identifier memberOf,
      @Description("How long its password lasts without renewal.") @Default("10m")
          Duration lifetime) {
    Spec {
      if (lifetime.toSeconds() < 2) {
        throw new ProviderException("must be at least 2s").at("lifetime");
      }
    }
  }

  record Status(Identifier username, Secret<String> password) {}

  private final Server server;

  Logins(Server server) {
    this.server = server;
  }

  @Override
  public Status open(Spec spec, Context context) throws SQLException {
    Status login =
        new Status(
            new Identifier("loam_" + context.idempotencyKey()),
            Secret.of(UUID.randomUUID().toString()));
    context.redact(login.password().reveal());
    return server.transaction(
        context,
        session -> {
          session.execute(
              "CREATE ROLE "
                  + login.username().quoted()
                  + " LOGIN IN ROLE "
                  + spec.memberOf().quoted()
                  + expiry(spec));
          session.setPassword(login.username(), login.password().reveal());
          return login;
        });
  }

  @Override
  public Duration renewAfter(State<Spec, Status> opened) {
    return opened.spec().lifetime().dividedBy(2);
  }

  @Override
  public void renew(State<Spec, Status> opened, Context context) throws SQLException {
    server.run(
        context, "ALTER ROLE " + opened.status().username().quoted() + expiry(opened.spec()));
  }

  @Override
  public void close(State<Spec, Status> opened, Context context) throws SQLException {
    Identifier login = opened.status().username();
    Identifier heir = opened.spec().memberOf();
    List<String> used =
        server.session(
            context,
            session ->
                session.query(
                    "SELECT DISTINCT coalesce(datname, current_database()) FROM pg_shdepend JOIN"
                        + " pg_roles role ON role.oid = refobjid LEFT JOIN pg_database ON"
                        + " pg_database.oid = dbid WHERE rolname = ? AND classid <>"
                        + " 'pg_auth_members'::regclass",
                    row -> row.getString(1),
                    login.text()));
    // What it has made is kept, for the role that it stood for. That takes a visit to each
    // database.
    if (!used.isEmpty()) {
      server.session(
          context,
          session ->
              session.as(
                  List.of(heir, login),
                  context,
                  both -> {
                    both.execute("ALTER ROLE " + login.quoted() + " NOLOGIN");
                    for (String database : used) {
                      server.session(
                          context,
                          database,
                          there -> {
                            there.execute(
                                "REASSIGN OWNED BY "
                                    + login.quoted()
                                    + " TO "
                                    + heir.quoted()
                                    + "; DROP OWNED BY "
                                    + login.quoted());
                            return None.NONE;
                          });
                    }
                    return None.NONE;
                  }));
    }
    server.run(context, "DROP ROLE IF EXISTS " + login.quoted());
  }

  private static String expiry(Spec spec) {
    return " VALID UNTIL '"
        + Instant.now().plus(spec.lifetime()).truncatedTo(ChronoUnit.MILLIS)
        + "'";
  }
}
