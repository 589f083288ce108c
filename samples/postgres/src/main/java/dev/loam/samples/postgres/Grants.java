package dev.loam.samples.postgres;

import static java.util.stream.Collectors.joining;

import dev.loam.api.Context;
import dev.loam.api.Importable;
import dev.loam.api.None;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.Description;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.Size;
import dev.loam.api.model.ValidatedBy;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What one role may do with one database. Its import id is {@code database/role}. */
@Description("A role's privileges on a database. It takes away any that are not listed.")
final class Grants
    implements Updatable<Grants.Spec, None>, Importable<Grants.Id, Grants.Spec, None> {
  enum Privilege {
    CONNECT,
    CREATE,
    TEMPORARY
  }

  record Spec(
      @Replaces Identifier database,
      @Replaces @ValidatedBy(Identifier.NotPublic.class) Identifier role,
      @Size(min = 1) Set<Privilege> privileges) {}

  record Id(Identifier database, Identifier role) {}

  private static final String SELECT =
      "SELECT acl.privilege_type FROM pg_database, aclexplode(datacl) acl JOIN pg_roles role ON"
          + " role.oid = acl.grantee WHERE datname = ? AND role.rolname = ?";

  private final Server server;

  Grants(Server server) {
    this.server = server;
  }

  @Override
  public None create(Spec spec, Context context) throws SQLException {
    return server.transaction(
        context,
        session -> {
          session.execute(revoke(spec));
          session.execute(
              "GRANT "
                  + spec.privileges().stream().map(Privilege::name).collect(joining(", "))
                  + " ON DATABASE "
                  + spec.database().quoted()
                  + " TO "
                  + spec.role().quoted());
          return None.NONE;
        });
  }

  @Override
  public None update(Spec spec, State<Spec, None> prior, Context context) throws SQLException {
    return create(spec, context);
  }

  @Override
  public Optional<State<Spec, None>> load(Id id, Context context) throws SQLException {
    List<Privilege> held =
        server.session(
            context,
            session ->
                session.query(
                    SELECT,
                    row -> Privilege.valueOf(row.getString(1)),
                    id.database().text(),
                    id.role().text()));
    return held.isEmpty()
        ? Optional.empty()
        : Optional.of(State.of(new Spec(id.database(), id.role(), Set.copyOf(held)), None.NONE));
  }

  @Override
  public Optional<State<Spec, None>> read(State<Spec, None> last, Context context)
      throws SQLException {
    return load(new Id(last.spec().database(), last.spec().role()), context);
  }

  @Override
  public void delete(State<Spec, None> last, Context context) throws SQLException {
    // REVOKE fails if the role or the database is gone, and then so is the grant.
    if (read(last, context).isPresent()) {
      server.run(context, revoke(last.spec()));
    }
  }

  private static String revoke(Spec spec) {
    return "REVOKE ALL ON DATABASE " + spec.database().quoted() + " FROM " + spec.role().quoted();
  }
}
