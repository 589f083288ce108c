package dev.loam.engine.version;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VersionConstraintTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "~> 3.6|3.10.0|true",
        "~> 3.6|4.0.0|false",
        "~> 3.6.1|3.7.0|false",
        "~> 3.6.1|3.6.0|false",
        "3.6|3.6.0|true",
        ">= 1.2, != 1.5.0|1.5.0|false",
        ">=1.2,<2|1.9.9|true",
        "> 1|2.0.0-beta1|false",
        "> 1.0.0-beta1|1.0.0|true",
        "!= 2.0.0-rc1|2.0.0|true",
        "<= 2.0.0-rc1|2.0.0|false",
        ">= 2.0.0-rc1|2.0.0-rc1|false",
        "2.0.0-rc1|2.0.0|false",
        "2.0.0-beta1|2.0.0-beta1|true"
      })
  void followsTerraformsRules(String constraint, String version, boolean allowed) {
    assertThat(VersionConstraint.parse(constraint).allows(version)).isEqualTo(allowed);
  }

  @Test
  void refusesAnotherNotation() {
    assertThatThrownBy(() -> VersionConstraint.parse("^3.6"))
        .hasMessageContaining("is not a constraint such as");
  }
}
