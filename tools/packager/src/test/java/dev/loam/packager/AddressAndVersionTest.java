package dev.loam.packager;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected values are what Terraform 1.15 makes of the same text. */
class AddressAndVersionTest {
  @ParameterizedTest
  @CsvSource({
    "Example.COM, Acme, example.com/acme/n",
    "example.com:8443, my-org, example.com:8443/my-org/n",
    "example.com:443, a, example.com/a/n",
    "localhost:0080, a, localhost:80/a/n",
    "abc--d.com, a, abc--d.com/a/n"
  })
  void anAddressIsSpeltAsTerraformLooksForIt(String host, String namespace, String address) {
    assertThat(SourceAddress.of(host, namespace, "n")).isEqualTo(address);
  }

  @ParameterizedTest
  @CsvSource({
    "example.com, my--org, my--org",
    "example.com, a_b, a_b",
    "example.com, com.acme, com.acme",
    "example.com, .., ..",
    "example.com:70000, a, example.com:70000",
    "a..com, a, a..com",
    "ab--c.com, a, ab--c.com",
    "a-.com, a, a-.com",
    "https://example.com, a, https://example.com"
  })
  void anAddressThatTerraformRefusesIsRefusedByItsWrongPart(
      String host, String namespace, String wrong) {
    assertThatThrownBy(() -> SourceAddress.of(host, namespace, "n"))
        .hasMessageContaining("\"" + wrong + "\"");
  }

  @ParameterizedTest
  @CsvSource({"2026.01.5, 2026.1.5", "1, 1.0.0", "1.2-SNAPSHOT, 1.2.0", "1.0.0-rc.1, 1.0.0-rc.1"})
  void aVersionIsSpeltAsTerraformAsksForIt(String declared, String version) {
    assertThat(ProviderVersion.of(declared)).isEqualTo(version);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0.0.0",
        "0-SNAPSHOT",
        "1.2.3.4",
        "1.0.0-a..b",
        "1.0.Final",
        "99999999999999999999"
      })
  void aVersionThatTerraformCannotInstallIsRefused(String declared) {
    assertThatThrownBy(() -> ProviderVersion.of(declared)).hasMessageContaining(declared);
  }
}
