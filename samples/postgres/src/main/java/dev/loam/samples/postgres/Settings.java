package dev.loam.samples.postgres;

import dev.loam.api.Context;
import dev.loam.api.DataSource;
import dev.loam.api.ProviderException;
import dev.loam.api.model.Description;
import java.sql.SQLException;
import java.util.Optional;

/** Looks up one of the server's settings. */
@Description("One of the server's settings, such as `server_version`.")
final class Settings implements DataSource<Settings.Spec, Settings.Status> {
  record Spec(String name) {}

  record Status(String value, Optional<String> unit) {}

  private final Server server;

  Settings(Server server) {
    this.server = server;
  }

  @Override
  public Status read(Spec spec, Context context) throws SQLException {
    return server
        .session(
            context,
            session ->
                session.query(
                    "SELECT setting, unit FROM pg_settings WHERE lower(name) = lower(?)",
                    row -> new Status(row.getString(1), Optional.ofNullable(row.getString(2))),
                    spec.name()))
        .stream()
        .findFirst()
        .orElseThrow(() -> new ProviderException("The server has no such setting").at("name"));
  }
}
