package dev.loam.samples.postgres;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.loam.api.Context;
import dev.loam.api.Importable;
import dev.loam.api.None;
import dev.loam.api.RejectedException;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.Description;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.Required;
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
      @Description("A role, or `public` for all.") @Replaces Identifier role,
      @Description("It may be empty, as to take away what `public` has by default.") @Required
          Set<Privilege> privileges) {}

  record Id(Identifier database, Identifier role) {}

  /**
   * A database that nobody has granted anything on has a null list, which stands for the defaults.
   */
  private static final String SELECT =
      "SELECT acl.privilege_type, pg_get_userbyid(acl.grantor) FROM pg_database,"
          + " aclexplode(coalesce(datacl, acldefault('d', datdba))) acl WHERE datname = ? AND CASE"
          + " acl.grantee WHEN 0 THEN 'public' ELSE pg_get_userbyid(acl.grantee) END = ?";

  private record Held(Privilege privilege, String grantor) {}

  private final Server server;

  Grants(Server server) {
    this.server = server;
  }

  @Override
  public None create(Spec spec, Context context) throws SQLException {
    return server.session(
        context,
        session ->
            session.as(
                session.ownerOf(spec.database()),
                context,
                owning -> owning.transaction(inside -> set(inside, spec))));
  }

  /** GRANT and REVOKE only warn if they do nothing, so the result is checked. */
  private static None set(Session session, Spec spec) throws SQLException {
    Set<Privilege> wanted = spec.privileges();
    String on = " ON DATABASE " + spec.database().quoted();
    // Revoking what is to stay would fail if the role has passed it on.
    for (Privilege privilege : Privilege.values()) {
      session.execute(
          wanted.contains(privilege)
              ? "GRANT " + privilege + on + " TO " + spec.role().quoted()
              : "REVOKE " + privilege + on + " FROM " + spec.role().quoted());
    }
    List<Held> held = held(session, new Id(spec.database(), spec.role()));
    if (!privileges(held).equals(wanted)) {
      throw new RejectedException(
          "PostgreSQL left the role with "
              + (held.isEmpty()
                  ? "nothing"
                  : held.stream()
                      .map(each -> each.privilege() + " from " + each.grantor())
                      .collect(joining(", ")))
              + ". The provider's user must be able to act as the database's owner, and a privilege"
              + " can be revoked only by whoever granted it");
    }
    return None.NONE;
  }

  private static List<Held> held(Session session, Id id) throws SQLException {
    return session.query(
        SELECT,
        row -> new Held(Privilege.valueOf(row.getString(1)), row.getString(2)),
        id.database().text(),
        id.role().text());
  }

  private static Set<Privilege> privileges(List<Held> held) {
    return held.stream().map(Held::privilege).collect(toSet());
  }

  @Override
  public None update(Spec spec, State<Spec, None> prior, Context context) throws SQLException {
    return create(spec, context);
  }

  @Override
  public Optional<State<Spec, None>> load(Id id, Context context) throws SQLException {
    return server.find(
        context,
        session ->
            session
                    .query(
                        "SELECT 1 FROM pg_database WHERE datname = ? AND ? IN (SELECT rolname::text"
                            + " FROM pg_roles UNION SELECT 'public')",
                        row -> true,
                        id.database().text(),
                        id.role().text())
                    .isEmpty()
                ? List.of()
                : List.of(
                    State.of(
                        new Spec(id.database(), id.role(), privileges(held(session, id))),
                        None.NONE)));
  }

  @Override
  public Optional<State<Spec, None>> read(State<Spec, None> last, Context context)
      throws SQLException {
    return load(new Id(last.spec().database(), last.spec().role()), context);
  }

  @Override
  public void delete(State<Spec, None> last, Context context) throws SQLException {
    // REVOKE fails if the role or the database is gone, and then so is the grant.
    if (read(last, context).filter(now -> !now.spec().privileges().isEmpty()).isPresent()) {
      create(new Spec(last.spec().database(), last.spec().role(), Set.of()), context);
    }
  }
}
