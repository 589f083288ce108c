package dev.loam.agent.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresUrlTest {
  @ParameterizedTest
  @CsvSource({
    "postgresql://db.example.com/loam, '', verify-full",
    "postgresql://127.0.0.1.example.com/loam, '', verify-full",
    "'postgresql://localhost,db.example.com/loam', '', verify-full",
    "postgres://localhost:5433/loam, '', prefer",
    "postgresql://[::1]/loam, '', prefer",
    "postgresql://db.example.com/loam, require, require",
    "postgresql://db.example.com/loam?sslmode=disable, require, disable"
  })
  void tlsIsVerifiedExceptOnLoopbackOrByChoice(String url, String variable, String mode) {
    assertThat(PostgresUrl.parse(url, Map.of("PGSSLMODE", variable)).properties())
        .containsEntry("sslmode", mode);
  }

  @Test
  void theUrlWinsOverTheEnvironmentAndItsNamesStayText() {
    Map<String, String> environment =
        Map.of("PGUSER", "other", "PGPORT", "6000", "PGPASSWORD", "hush");
    PostgresUrl url =
        PostgresUrl.parse("postgresql://ann%40acme@db/a%3Fb+c?schema=prod-eu", environment);

    assertThat(url.jdbc()).isEqualTo("jdbc:postgresql://db:6000/a%3Fb%2Bc");
    assertThat(url.schema()).isEqualTo("prod-eu");
    assertThat(url.properties())
        .containsEntry("user", "ann@acme")
        .containsEntry("password", "hush");
    assertThat(url.toString()).doesNotContain("hush");
    assertThat(PostgresUrl.parse("postgresql://db/loam", environment).properties())
        .containsEntry("user", "other");
  }

  @ParameterizedTest
  @CsvSource({
    "postgresql://ann:hush@db/loam, PGPASSWORD",
    "postgresql://ann:hush/more@db/loam, PGPASSWORD",
    "postgresql://db/loam?password=hush, PGPASSWORD",
    "jdbc:postgresql://db/hush, USER@HOST",
    "mysql://db/hush, USER@HOST",
    "host=db password=hush, PGPASSWORD",
    "postgresql:/db/hush, USER@HOST",
    "postgresql://hush, USER@HOST",
    "postgresql://db/loam?shema=hush, schema",
    "postgresql://db/loam?schema=a\"hush, letters",
    "postgresql://db/loam?sslmode=hush, verify-full"
  })
  void aWrongUrlIsRefusedWithoutBeingRepeatedOrTakenForAFile(String url, String advice) {
    assertThatThrownBy(() -> Store.of(url, Map.of()))
        .hasMessageContaining(advice)
        .hasMessageNotContaining("hush");
  }
}
