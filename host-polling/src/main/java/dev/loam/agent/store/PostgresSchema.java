package dev.loam.agent.store;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.diagnostic.Failure;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The tables of a state in PostgreSQL, and who may use them. */
final class PostgresSchema {
  static final int FORMAT = 1;

  /** The server's time, as {@link Database#TIME} writes it. */
  static final String NOW =
      "to_char(clock_timestamp() AT TIME ZONE 'UTC', 'YYYY-MM-DD\"T\"HH24:MI:SS.MS\"Z\"')";

  /**
   * Besides the columns that SQLite has, a record has a summary and an output has what is shown of
   * it. Those two have no secret. A role that cannot set "who" and "at" cannot forge them.
   */
  private static final Map<String, String> MORE_COLUMNS =
      Map.of(
          "records",
          ", summary text",
          "outputs",
          ", shown text",
          "audit",
          ", id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY");

  /**
   * Every commit of the agent begins with {@code check_lease}, which renews the lease. Commits are
   * numbered, so one that is sent twice, or that arrives after a later one, changes nothing.
   */
  private static final String LEASE =
      """
      CREATE TABLE @.loam_state (format int NOT NULL);
      CREATE TABLE @.lease (
        term bigint NOT NULL, holder text NOT NULL, description text NOT NULL,
        expires timestamptz NOT NULL, commits bigint NOT NULL, taken_over timestamptz);
      INSERT INTO @.lease VALUES (0, '', '', now(), 0, NULL);
      CREATE FUNCTION @.check_lease(agent text, confirmed bigint, this bigint, millis bigint)
      RETURNS void LANGUAGE plpgsql AS $$
      DECLARE
        latest bigint;
      BEGIN
        SELECT commits INTO latest FROM @.lease WHERE holder = agent FOR UPDATE;
        IF NOT FOUND THEN
          RAISE 'another agent has taken over' USING ERRCODE = 'LM001';
        ELSIF latest >= this THEN
          RAISE 'this commit has been made' USING ERRCODE = 'LM002';
        ELSIF latest < confirmed THEN
          RAISE 'the database has lost commits' USING ERRCODE = 'LM003';
        END IF;
        UPDATE @.lease SET commits = this, expires = clock_timestamp() + millis * interval '1 ms';
        IF current_setting('synchronous_commit') = 'off' THEN
          PERFORM set_config('synchronous_commit', 'on', true);
        END IF;
      END $$;
      """;

  private static final String READER = "GRANT SELECT ON ALL TABLES IN SCHEMA @ TO #;";

  private static final String OPERATOR =
      """
      GRANT SELECT ON @.loam_state, @.lease, @.statuses, @.audit TO #;
      GRANT SELECT (address, summary) ON @.records TO #;
      GRANT SELECT (name, shown, sensitive) ON @.outputs TO #;
      GRANT INSERT (address, event) ON @.audit TO #;
      GRANT SELECT, DELETE, INSERT (token, address, import_id, expires) ON @.approvals TO #;
      GRANT SELECT, DELETE, INSERT (address) ON @.pauses TO #;
      GRANT SELECT, DELETE, INSERT (id, verb, address, argument, taken) ON @.inbox TO #;
      """;

  private PostgresSchema() {}

  /** Returns the schemas of a database that have a state, whatever the role may read. */
  static List<String> all(PostgresDatabase database) {
    return database.first(
        "SELECT nspname FROM pg_catalog.pg_namespace n JOIN pg_catalog.pg_class c ON c.relnamespace"
            + " = n.oid WHERE relname = 'loam_state' ORDER BY 1");
  }

  /** Starts an empty state, whole or not at all. */
  static void create(PostgresDatabase database) {
    String encoding = database.first("SHOW server_encoding").get(0);
    if (!encoding.equals("UTF8")) {
      throw Failure.of(
          "Cannot start a state",
          database
              + " has the encoding "
              + encoding
              + ", which cannot hold every value. Use a database with UTF8.");
    }
    // Even with IF NOT EXISTS, creating a schema needs a right that its owner may lack.
    boolean hasSchema =
        database
            .first("SELECT nspname FROM pg_catalog.pg_namespace")
            .contains(database.url.schema());
    StringBuilder sql = new StringBuilder(hasSchema ? "" : "CREATE SCHEMA @;");
    for (Table table : Table.values()) {
      sql.append(
          table.columns().stream()
              .map(column -> column + " text" + constraint(table, column))
              .collect(
                  joining(
                      ", ",
                      "CREATE TABLE @." + table.sqlName() + " (",
                      MORE_COLUMNS.getOrDefault(table.sqlName(), "") + ");")));
    }
    sql.append(LEASE).append("INSERT INTO @.loam_state VALUES (" + FORMAT + ");");
    List<Object> parameters = new ArrayList<>();
    String whole =
        database.transaction(
            inSchema(sql.toString(), database),
            List.of(Write.put(Table.FACTS, "key", UUID.randomUUID().toString())),
            parameters);
    try {
      database.send(whole, parameters, row -> {}, false);
    } catch (SQLException e) {
      // Another command may have started it meanwhile.
      if (!database.exists()) {
        throw PostgresDatabase.state(e).equals("42501")
            ? Failure.of(
                "Cannot start a state",
                database
                    + ": This role must own the database, or the schema "
                    + database.url.schema()
                    + ".")
            : database.failure("start", e);
      }
    }
  }

  private static String constraint(Table table, String column) {
    return switch (column) {
      case "who" -> " DEFAULT session_user";
      case "at" -> " DEFAULT " + NOW;
      default -> column.equals(table.key()) && table != Table.AUDIT ? " PRIMARY KEY" : "";
    };
  }

  static void grant(PostgresDatabase database, Rights rights, String role) {
    // PostgreSQL only warns if a grant has no effect, and takes "public" for everyone.
    if (!database.first("SELECT rolname FROM pg_catalog.pg_roles").contains(role)) {
      throw Failure.of("Nothing granted", "There is no role " + role + ". Create it first.");
    }
    if (!database
        .first(
            "SELECT pg_has_role(relowner, 'USAGE') FROM pg_catalog.pg_class WHERE oid = '"
                + database.qualified("lease")
                + "'::regclass")
        .contains("t")) {
      throw Failure.of(
          "Nothing granted", "Only the role that owns the state can give rights to it.");
    }
    database.execute(
        inSchema(
                "BEGIN; GRANT USAGE ON SCHEMA @ TO #;"
                    + (rights == Rights.READER ? READER : OPERATOR)
                    + "COMMIT",
                database)
            .replace("#", "\"" + role.replace("\"", "\"\"") + "\""));
  }

  private static String inSchema(String sql, PostgresDatabase database) {
    return sql.replace("@", "\"" + database.url.schema() + "\"");
  }
}
