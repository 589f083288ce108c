package dev.loam.samples.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.loam.api.RejectedException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerTest {
  @ParameterizedTest
  @CsvSource({
    "localhost,PREFER",
    "127.0.0.1,PREFER",
    "[::1],PREFER",
    "db.example.com,VERIFY_FULL",
    "127.0.0.1.example.com,VERIFY_FULL",
    "10.0.0.1,VERIFY_FULL"
  })
  void aServerBeyondLoopbackIsVerifiedByDefault(String host, Server.SslMode mode) {
    assertThat(
            new Server.Settings(
                    host,
                    5432,
                    "a",
                    Optional.empty(),
                    "postgres",
                    Optional.empty(),
                    Optional.empty(),
                    Optional.empty())
                .effectiveSslMode())
        .isEqualTo(mode);
  }

  @Test
  void aNameStaysANameAndIsNeverCutShort() {
    assertThat(new Identifier("a\"; DROP").quoted()).isEqualTo("\"a\"\"; DROP\"");
    assertThatThrownBy(() -> new Identifier("\u00e9".repeat(32))).hasMessageContaining("63 bytes");
  }

  @Test
  void aFailedTransactionIsRolledBack() throws SQLException {
    Connection connection = mock();
    Statement statement = mock();
    when(connection.createStatement()).thenReturn(statement);
    assertThatThrownBy(
            () ->
                new Session(connection)
                    .transaction(
                        session -> {
                          throw new RejectedException("no");
                        }))
        .hasMessage("no");
    verify(statement).execute("ROLLBACK");
    verify(statement, never()).execute("COMMIT");
  }
}
