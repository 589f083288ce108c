package dev.loam.engine.value;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UrisTest {
  @ParameterizedTest
  @CsvSource({
    "https://a.example, https://a.example/",
    "https://a.example?q, https://a.example:443/?q",
    "http://a.example:/, HTTP://A.Example:80",
    "http://my_host:80/%7euser/%2f, http://MY_HOST/~user/%2F",
    "http://[::AB]:80/a/./b/../c, http://[::ab]/a/c",
    "http://h/../a/%2e%2e/b/., http://h/b/",
    "URN:a:%41, urn:a:A",
    "a/../b, b"
  })
  void theseMeanTheSame(String one, String other) {
    assertThat(Uris.EQUIVALENCE.normalize(one)).isEqualTo(Uris.EQUIVALENCE.normalize(other));
  }

  @ParameterizedTest
  @CsvSource({
    "https://h/a, https://h/a/",
    "https://h/a, https://h/A",
    "https://h/a//b, https://h/a/b",
    "https://h/a%2Fb, https://h/a/b",
    "https://h:80, https://h",
    "https://h/?, https://h/",
    "https://h/#, https://h/",
    "https://Ann@h, https://ann@h",
    "http://h, https://h"
  })
  void theseDoNot(String one, String other) {
    assertThat(Uris.EQUIVALENCE.normalize(one)).isNotEqualTo(Uris.EQUIVALENCE.normalize(other));
  }

  @ParameterizedTest
  @CsvSource({"http://h", "https://me@h:3917/api/v1/?a=$1#top", "file:///a", "urn:a:b"})
  void aMessageShowsANormalizedUriAsAUri(String uri) {
    String message = "url was \"%s\" and is now \"%<s\".";

    assertThat(Uris.readable(message.formatted(Uris.EQUIVALENCE.normalize(uri))))
        .isEqualTo(message.formatted(uri));
  }
}
