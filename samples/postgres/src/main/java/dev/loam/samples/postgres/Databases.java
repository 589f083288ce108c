package dev.loam.samples.postgres;

import dev.loam.api.Context;
import dev.loam.api.Findable;
import dev.loam.api.Importable;
import dev.loam.api.None;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.Default;
import dev.loam.api.model.Description;
import dev.loam.api.model.Range;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.ServerDefault;
import dev.loam.schema.WhenUnset;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Databases. */
@Description("A database. Deleting it deletes its data.")
final class Databases
    implements Updatable<Databases.Spec, None>,
        Importable<Databases.Id, Databases.Spec, None>,
        Findable<Databases.Spec, None> {
  record Spec(
      @Replaces Identifier name,
      @Description("By default, the provider's own user.")
          @ServerDefault(whenUnset = WhenUnset.RESET)
          Optional<Identifier> owner,
      @Description("How many connections it may have at once; -1 for no limit.")
          @Default("-1")
          @Range(min = -1)
          int connectionLimit,
      @Description(
              "How its text sorts, such as `C` or `en_US.utf8`. By default, as the server's does.")
          @Replaces
          @ServerDefault
          Optional<Identifier> lcCollate) {}

  record Id(Identifier name) {}

  private final Server server;

  Databases(Server server) {
    this.server = server;
  }

  @Override
  public None create(Spec spec, Context context) throws SQLException {
    run(
        spec.owner().stream().toList(),
        spec,
        context,
        session ->
            session.execute(
                "CREATE DATABASE "
                    + spec.name().quoted()
                    + " OWNER "
                    + spec.owner().map(Identifier::quoted).orElse("DEFAULT")
                    + " CONNECTION LIMIT "
                    + spec.connectionLimit()
                    // Only the pristine template can be copied into another collation.
                    + spec.lcCollate()
                        .map(collation -> " TEMPLATE template0 LC_COLLATE " + collation.quoted())
                        .orElse("")));
    return None.NONE;
  }

  @Override
  public None update(Spec spec, State<Spec, None> prior, Context context) throws SQLException {
    run(
        spec.owner().stream().toList(),
        spec,
        context,
        owning ->
            owning.transaction(
                session -> {
                  session.execute(
                      "ALTER DATABASE "
                          + spec.name().quoted()
                          + " CONNECTION LIMIT "
                          + spec.connectionLimit());
                  session.execute(
                      "ALTER DATABASE "
                          + spec.name().quoted()
                          + " OWNER TO "
                          + spec.owner().map(Identifier::quoted).orElse("CURRENT_USER"));
                  return None.NONE;
                }));
    return None.NONE;
  }

  private interface Change {
    void make(Session session) throws SQLException;
  }

  /** Makes a change with the rights of the database's present owner, and of a new one. */
  private void run(List<Identifier> newOwner, Spec spec, Context context, Change change)
      throws SQLException {
    server.session(
        context,
        session ->
            session.as(
                Stream.concat(session.ownerOf(spec.name()).stream(), newOwner.stream()).toList(),
                context,
                owning -> {
                  change.make(owning);
                  return None.NONE;
                }));
  }

  @Override
  public Optional<State<Spec, None>> load(Id id, Context context) throws SQLException {
    return server.find(
        context,
        session ->
            session.query(
                "SELECT pg_get_userbyid(datdba), datconnlimit, datcollate FROM pg_database"
                    + " WHERE datname = ?",
                row ->
                    State.of(
                        new Spec(
                            id.name(),
                            Optional.of(new Identifier(row.getString(1))),
                            row.getInt(2),
                            Optional.of(new Identifier(row.getString(3)))),
                        None.NONE),
                id.name().text()));
  }

  @Override
  public Optional<State<Spec, None>> read(State<Spec, None> last, Context context)
      throws SQLException {
    return load(new Id(last.spec().name()), context);
  }

  @Override
  public Optional<None> find(Spec spec, Context context) throws SQLException {
    return load(new Id(spec.name()), context).map(State::status);
  }

  @Override
  public void delete(State<Spec, None> last, Context context) throws SQLException {
    run(
        List.of(),
        last.spec(),
        context,
        session -> session.execute("DROP DATABASE IF EXISTS " + last.spec().name().quoted()));
  }
}
