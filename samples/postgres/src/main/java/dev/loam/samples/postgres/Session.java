package dev.loam.samples.postgres;

import dev.loam.api.Context;
import dev.loam.api.RejectedException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import org.postgresql.PGConnection;

/** One connection. */
record Session(Connection connection) {
  private static final Pattern MD5_HASH = Pattern.compile("md5[0-9a-f]{32}");
  private static final Pattern SCRAM_VERIFIER =
      Pattern.compile(
          "SCRAM-SHA-256\\$\\d{1,9}:(X{4})*(X{4}|X{3}=|X{2}==)\\$X{43}=:X{43}="
              .replace("X", "[A-Za-z0-9+/]"));

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(sql);
    }
  }

  /** The server gets only a hash, so the password cannot reach its log. A hash is kept as it is. */
  void setPassword(Identifier role, String password) throws SQLException {
    boolean hasScram = connection.getMetaData().getDatabaseMajorVersion() >= 10;
    if (MD5_HASH.matcher(password).matches()
        || (hasScram && SCRAM_VERIFIER.matcher(password).matches())) {
      execute("ALTER ROLE " + role.quoted() + " PASSWORD '" + password + "'");
      return;
    }
    // Hashed again, its text would become the password.
    if (password.startsWith("SCRAM-SHA-256$")) {
      throw new RejectedException(
              hasScram
                  ? "starts like a SCRAM verifier, but is not a valid one"
                  : "is a SCRAM verifier, which needs PostgreSQL 10 or later")
          .at("password");
    }
    connection
        .unwrap(PGConnection.class)
        .alterUserPassword(role.text(), password.toCharArray(), hasScram ? "scram-sha-256" : "md5");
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
    Deque<Loan> loans = new ArrayDeque<>();
    try {
      for (Identifier role : roles) {
        Loan.take(this, role).ifPresent(loans::push);
      }
      return work.run(this);
    } finally {
      for (Loan loan : loans) {
        if (!attempt(loan.undo())) {
          context.warn(
              "The provider's user still has the rights of "
                  + loan.role().text()
                  + ". To take them back, run: "
                  + loan.undo());
        }
      }
    }
  }

  /** Runs a statement, and returns whether it worked. */
  boolean attempt(String sql) {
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
