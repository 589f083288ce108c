package dev.loam.engine.redaction;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedactorTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "p'a ss\"w/d",
        "p'a ss\\\"w/d",
        "p%27a+ss%22w%2Fd",
        "p''a ss\"w/d",
        "cCdhIHNzIncvZA==",
        "p'\\''a ss\"w/d",
        "p&#39;a ss&quot;w/d",
        "p'a ss\\\"w\\/d",
        "p%27a%20ss%22w%2fd",
        "p%27a%20ss%22w/d",
        "70276120737322772F64"
      })
  void masksASecretInTheFormsThatLibrariesQuoteItIn(String form) {
    assertThat(Redactor.redact("got <" + form + ">", Set.of("p'a ss\"w/d")))
        .isEqualTo("got <(sensitive)>");
  }

  @Test
  void leavesNoFragmentOfSecretsThatOverlap() {
    assertThat(Redactor.redact("x abcdefgh y", Set.of("abcde", "defgh")))
        .isEqualTo("x (sensitive) y");
  }

  @Test
  void masksAShortSecretOnlyWhereItStandsAlone() {
    assertThat(Redactor.redact("pin=at that", Set.of("at"))).isEqualTo("pin=(sensitive) that");
  }

  @Test
  void masksOneLineOfALongKey() {
    assertThat(
            Redactor.redact(
                "line MIIEvQIBADAN", Set.of("-----BEGIN-----\nMIIEvQIBADAN\n-----END-----")))
        .isEqualTo("line (sensitive)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "u:", "me:", "ann:"})
  void masksASecretInsideALongerBase64Text(String before) {
    Function<String, String> masked =
        secret ->
            Redactor.redact(
                Base64.getUrlEncoder().encodeToString((before + secret + "\n").getBytes(UTF_8)),
                Set.of(secret));
    assertThat(masked.apply("a>>>secret???z"))
        .contains(Redactor.MASK)
        .isEqualTo(masked.apply("aother>>wordsz"));
  }

  @Test
  void leavesASentenceReadableWhoseWordsAreAlsoSecrets() {
    assertThat(
            Redactor.redact(
                "only 1 broker(s), no leader; given {min=1, \"acks\": \"no\"}", Set.of("1", "no")))
        .isEqualTo(
            "only 1 broker(s), no leader; given {min=(sensitive), \"acks\": \"(sensitive)\"}");
  }

  @Test
  void aLoggerMasksItsParametersAndStackTraces() {
    List<String> lines = new ArrayList<>();
    java.util.logging.Logger backend = java.util.logging.Logger.getLogger("embedded");
    backend.setFilter(line -> !lines.add(line.getMessage()));
    System.Logger log =
        new RedactingLogger(
            System.getLogger(backend.getName()), text -> Redactor.redact(text, Set.of("hunter2")));
    log.log(System.Logger.Level.WARNING, "as {0}", "hunter2");
    log.log(System.Logger.Level.WARNING, () -> "failed", new IllegalStateException("hunter2"));
    assertThat(lines)
        .hasSize(2)
        .allSatisfy(line -> assertThat(line).contains(Redactor.MASK).doesNotContain("hunter2"));
  }

  @Test
  void anAddressStaysWholeThoughASecretIsPartOfIt() {
    assertThat(
            Redactor.redact(
                "billing: forget random_password.billing_db",
                Set.of("billing"),
                Set.of("random_password.billing_db")))
        .isEqualTo("(sensitive): forget random_password.billing_db");
  }
}
