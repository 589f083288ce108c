package dev.loam.samples.postgres;

import dev.loam.api.Context;
import dev.loam.api.Findable;
import dev.loam.api.Importable;
import dev.loam.api.Listable;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.WriteOnly;
import dev.loam.api.model.Default;
import dev.loam.api.model.Description;
import dev.loam.api.model.Range;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.ServerDefault;
import dev.loam.api.model.Size;
import dev.loam.schema.WhenUnset;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import java.util.stream.Stream;

/** Roles, which can be imported and listed. */
@Description("A role, which is a user if it can log in.")
final class Roles
    implements Updatable<Roles.Spec, Roles.Status>,
        Importable<Roles.Id, Roles.Spec, Roles.Status>,
        Findable<Roles.Spec, Roles.Status>,
        Listable<Roles.Query, Roles.Spec, Roles.Status> {
  record Spec(
      @Replaces Identifier name,
      @Default("false") boolean login,
      @Description("A new role is not one unless you set this. An existing role stays as it is.")
          @ServerDefault(whenUnset = WhenUnset.RESET)
          Optional<Boolean> superuser,
      @Description("How many connections it may have at once; -1 for no limit.")
          @Default("-1")
          @Range(min = -1)
          int connectionLimit,
      @Description("A password, or its SCRAM verifier or MD5 hash.") @Size(min = 1)
          WriteOnly<String> password) {}

  record Status(long oid, boolean superuser) {}

  record Id(Identifier name) {}

  record Query(
      @Description("Only roles whose name starts with this.") @Default("") String prefix) {}

  private static final String SELECT =
      "SELECT rolname, rolcanlogin, rolconnlimit, oid, rolsuper FROM pg_roles WHERE ";

  private final Server server;

  Roles(Server server) {
    this.server = server;
  }

  @Override
  public Status create(Spec spec, Context context) throws SQLException {
    return write("CREATE", spec, false, spec.password().reveal().isPresent(), context);
  }

  @Override
  public Status update(Spec spec, State<Spec, Status> prior, Context context) throws SQLException {
    return write(
        "ALTER",
        spec,
        prior.status().superuser(),
        spec.password().changedSince(prior.spec().password()),
        context);
  }

  private Status write(
      String verb, Spec spec, boolean wasSuperuser, boolean withPassword, Context context)
      throws SQLException {
    // Only a superuser may mention the setting in ALTER ROLE, even to leave it as it is.
    boolean superuser = spec.superuser().orElse(false);
    String rank = superuser == wasSuperuser ? "" : superuser ? " SUPERUSER" : " NOSUPERUSER";
    return server.transaction(
        context,
        session -> {
          session.execute(
              verb
                  + " ROLE "
                  + spec.name().quoted()
                  + (spec.login() ? " LOGIN" : " NOLOGIN")
                  + rank
                  + " CONNECTION LIMIT "
                  + spec.connectionLimit()
                  + (withPassword ? " PASSWORD NULL" : ""));
          if (withPassword && spec.password().reveal().isPresent()) {
            session.setPassword(spec.name(), spec.password().reveal().get());
          }
          return session
              .query(SELECT + "rolname = ?", Roles::state, spec.name().text())
              .get(0)
              .status();
        });
  }

  @Override
  public Optional<State<Spec, Status>> load(Id id, Context context) throws SQLException {
    return server.find(
        context, session -> session.query(SELECT + "rolname = ?", Roles::state, id.name().text()));
  }

  @Override
  public Optional<State<Spec, Status>> read(State<Spec, Status> last, Context context)
      throws SQLException {
    return load(new Id(last.spec().name()), context);
  }

  @Override
  public Optional<Status> find(Spec spec, Context context) throws SQLException {
    return load(new Id(spec.name()), context).map(State::status);
  }

  @Override
  public Stream<State<Spec, Status>> list(Query query, Context context) throws SQLException {
    return server
        .session(
            context,
            session ->
                session.query(
                    SELECT + "strpos(rolname, ?) = 1 AND rolname !~ '^pg_' ORDER BY rolname",
                    Roles::state,
                    query.prefix()))
        .stream();
  }

  @Override
  public void delete(State<Spec, Status> last, Context context) throws SQLException {
    server.run(context, "DROP ROLE IF EXISTS " + last.spec().name().quoted());
  }

  private static State<Spec, Status> state(ResultSet row) throws SQLException {
    return State.of(
        new Spec(
            new Identifier(row.getString(1)),
            row.getBoolean(2),
            Optional.of(row.getBoolean(5)),
            row.getInt(3),
            WriteOnly.absent()),
        new Status(row.getLong(4), row.getBoolean(5)));
  }
}
