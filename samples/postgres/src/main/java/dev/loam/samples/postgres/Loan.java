package dev.loam.samples.postgres;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * The rights of a role, which the provider's user has granted itself for a while.
 *
 * @param undo the statement that puts its membership back as it was
 */
record Loan(Identifier role, String undo) {
  /** Since PostgreSQL 16 a member has a grant from each grantor, with options of its own. */
  private record Grant(Identifier grantor, boolean inherit, boolean set) {}

  /** Returns nothing if the user has those rights already, or cannot get them. */
  static Optional<Loan> take(Session session, Identifier role) throws SQLException {
    boolean hasOptions = session.connection().getMetaData().getDatabaseMajorVersion() >= 16;
    String grant = "GRANT " + role.quoted() + " TO CURRENT_USER";
    String revoke = "REVOKE " + role.quoted() + " FROM CURRENT_USER";
    if (session
        .query(
            "SELECT 1 FROM pg_roles WHERE rolname = ? AND NOT (pg_has_role(oid, 'USAGE') AND"
                + " pg_has_role(oid, ?))",
            row -> true,
            role.text(),
            hasOptions ? "SET" : "MEMBER")
        .isEmpty()) {
      return Optional.empty();
    }
    // In one transaction, so that no grant is made without knowing how to undo it.
    return session.transaction(
        inside -> {
          List<Grant> before = grants(inside, role, hasOptions);
          if (!inside.attempt(grant + (hasOptions ? " WITH INHERIT TRUE, SET TRUE" : ""))) {
            return Optional.empty();
          }
          // Granting what is there changes its options, or nothing.
          return grants(inside, role, hasOptions).stream()
              .filter(now -> !before.contains(now))
              .findAny()
              .map(
                  now ->
                      before.stream()
                              .filter(old -> old.grantor().equals(now.grantor()))
                              .findAny()
                              .map(
                                  old ->
                                      grant
                                          + " WITH INHERIT "
                                          + old.inherit()
                                          + ", SET "
                                          + old.set())
                              .orElse(revoke)
                          + (hasOptions ? " GRANTED BY " + now.grantor().quoted() : ""))
              .map(undo -> new Loan(role, undo));
        });
  }

  private static List<Grant> grants(Session session, Identifier role, boolean hasOptions)
      throws SQLException {
    return session.query(
        "SELECT pg_get_userbyid(grantor), "
            + (hasOptions ? "inherit_option, set_option" : "true, true")
            + " FROM pg_auth_members WHERE pg_get_userbyid(roleid) = ? AND pg_get_userbyid(member)"
            + " = current_user",
        row -> new Grant(new Identifier(row.getString(1)), row.getBoolean(2), row.getBoolean(3)),
        role.text());
  }
}
