package dev.loam.openapi.resource;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WordsTest {
  @ParameterizedTest
  @CsvSource({
    "labels, label",
    "policies, policy",
    "branches, branch",
    "caches, cache",
    "statuses, status",
    "status, status",
    "addresses, address",
    "releases, release",
    "aliases, alias",
    "boxes, box",
    "api_keys, api_key",
    "people, person",
    "skus, sku",
    "dns, dns",
    "cookies, cookie"
  })
  void aCollectionHasASingular(String plural, String singular) {
    assertThat(Words.singular(plural)).isEqualTo(singular);
  }

  @ParameterizedTest
  @CsvSource({
    "clientSecret, true",
    "db_password, true",
    "X-API-Key, true",
    "privateKeyPem, true",
    "refresh_token, true",
    "token_type, false",
    "secretName, false",
    "tokenizer, false",
    "publicKey, false",
    "shipping, false"
  })
  void aNameSuggestsASecret(String name, boolean secret) {
    assertThat(Words.isSecret(name)).isEqualTo(secret);
  }
}
