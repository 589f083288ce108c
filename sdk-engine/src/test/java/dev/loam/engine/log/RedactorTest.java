package dev.loam.engine.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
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
        "cCdhIHNzIncvZA=="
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
}
