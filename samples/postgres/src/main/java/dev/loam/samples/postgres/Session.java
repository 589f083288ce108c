package dev.loam.samples.postgres;

import dev.loam.api.Context;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.postgresql.PGConnection;

/** One connection. */
record Session(Connection connection) {
  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(sql);
    }
  }

  /** The driver sends only a hash, so the password cannot reach the server's log. */
  void setPassword(Identifier role, String password) throws SQLException {
    connection
        .unwrap(PGConnection.class)
        .alterUserPassword(
            role.text(),
            password.toCharArray(),
            connection.getMetaData().getDatabaseMajorVersion() >= 10 ? "scram-sha-256" : "md5");
  }

  <T> List<T> query(String sql, Row<T> reader, String... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setString(i + 1, parameters[i]);
      }
      List<T> rows = new ArrayList<>();
      for (ResultSet row = statement.executeQuery(); row.next(); ) {
        rows.add(reader.read(row));
      }
      return rows;
    }
  }

  interface Row<T> {
    T read(ResultSet row) throws SQLException;
  }

  /**
   * Runs work with the rights of some roles. A hosted service's user is no superuser, but can grant
   * itself the roles that it has made, which it does for just that long. If it cannot, the work
   * fails with the server's own words, or needs no such rights.
   */
  <T> T as(Collection<Identifier> roles, Context context, Server.Work<T> work) throws SQLException {
    if (query("SELECT 1 FROM pg_roles WHERE rolname = current_user AND rolsuper", row -> true)
        .isEmpty()) {
      // Else one operation could take away a membership that another has just found there.
      execute("SELECT pg_advisory_lock(hashtext('loam memberships'))");
    }
    boolean hasSetOption = connection.getMetaData().getDatabaseMajorVersion() >= 16;
    List<Identifier> borrowed = new ArrayList<>();
    try {
      for (Identifier role : roles) {
        if (query(
                        "SELECT 1 FROM pg_roles WHERE rolname = ? AND NOT (pg_has_role(oid,"
                            + " 'USAGE') AND pg_has_role(oid, ?))",
                        row -> true,
                        role.text(),
                        hasSetOption ? "SET" : "MEMBER")
                    .size()
                == 1
            && attempt(
                "GRANT "
                    + role.quoted()
                    + " TO CURRENT_USER"
                    + (hasSetOption ? " WITH INHERIT TRUE, SET TRUE" : ""))) {
          borrowed.add(role);
        }
      }
      return work.run(this);
    } finally {
      for (Identifier role : borrowed) {
        if (!attempt("REVOKE " + role.quoted() + " FROM CURRENT_USER")) {
          context.warn("The provider's user is still a member of " + role.text() + ".");
        }
      }
    }
  }

  private boolean attempt(String sql) {
    try {
      execute(sql);
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  /** Runs work in one transaction. */
  <T> T transaction(Server.Work<T> work) throws SQLException {
    execute("BEGIN");
    boolean done = false;
    try {
      T result = work.run(this);
      execute("COMMIT");
      done = true;
      return result;
    } finally {
      if (!done) {
        attempt("ROLLBACK");
      }
    }
  }

  /** Returns a database's owner, if there is such a database. */
  List<Identifier> ownerOf(Identifier database) throws SQLException {
    return query(
        "SELECT pg_get_userbyid(datdba) FROM pg_database WHERE datname = ?",
        row -> new Identifier(row.getString(1)),
        database.text());
  }
}
