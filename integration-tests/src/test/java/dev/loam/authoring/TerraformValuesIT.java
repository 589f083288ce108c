package dev.loam.authoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.None;
import dev.loam.api.Secret;
import dev.loam.api.State;
import dev.loam.api.WriteOnly;
import dev.loam.engine.value.Json;
import dev.loam.fixtures.Io;
import dev.loam.it.world.Terraform;
import dev.loam.schema.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Values that only Terraform's own arithmetic and logging can put to the test. */
class TerraformValuesIT {
  @TempDir Path directory;

  record Reals(
      double gibibytes,
      double huge,
      double third,
      float small,
      List<Double> list,
      Set<Double> set) {}

  private static final String REALS =
      """
      resource "fake_it" "a" {
        gibibytes = 5000000000 / 1073741824
        huge      = pow(2, 70)
        third     = 1 / 3
        small     = %s
        list      = [pow(2, 0.5), pow(2, -30), 1 / 1073741824, pow(10, -1) * 2, log(10, 2), 1e30, pow(10, 30)]
        set       = [pow(3, 50), 2 / 3, 7000000000 / 1073741824]
      }
      """;

  @ParameterizedTest
  @ValueSource(strings = {"terraform", "tofu"})
  void whateverTheArithmeticGivesIsAcceptedAndSettles(String program) {
    var fake = new Fake.Plain<Reals>() {};
    try (Terraform terraform = Terraform.attached(program, directory, fake.provider())) {
      terraform.configure(REALS.formatted("2 / 3")).apply().expect(0);
      Reals given = fake.stored.spec();
      assertThat(given.gibibytes()).isEqualTo(5000000000.0 / 1073741824);
      assertThat(given.huge()).isEqualTo(0x1p70);
      assertThat(given.third()).isEqualTo(1.0 / 3);
      assertThat(given.small()).isEqualTo(2f / 3);
      assertThat(given.list()).contains(0x1p-30, 0.2, 1e30);
      assertThat(terraform.attributes("a").get("third").asNumber().precision()).isGreaterThan(100);
      terraform.plan().expect(0);

      terraform.configure(REALS.formatted("1 / 7")).run("plan", "-out=saved").expect(0);
      terraform.run("apply", "saved").expect(0);
      terraform.plan().expect(0);
      assertThat(fake.calls).containsExactly("create", "update");
    }
  }

  record Login(Secret<Value> token, WriteOnly<Value> once) {}

  @Test
  void aSecretValueStaysOutOfTheDebugLog() {
    var fake = new Fake.Plain<Login>() {};
    Path log = directory.resolve("debug.log");
    try (Terraform terraform = Terraform.attached("terraform", directory, fake.provider())) {
      terraform.with("TF_LOG", "debug").with("TF_LOG_PATH", log.toString());
      terraform
          .configure(
              """
              resource "fake_it" "a" {
                token = jsonencode({ k = ["hush-hush"] })
                once  = jsonencode({ k = "hush-once" })
              }
              """)
          .apply()
          .expect(0);
      assertThat(fake.stored.spec().token().reveal())
          .isEqualTo(Json.parse("{\"k\":[\"hush-hush\"]}"));
      assertThat(Io.read(log)).contains("fake_it.a").doesNotContain("hush-");
    }
  }

  record Dynamic(Value token) {}

  record Hidden(Optional<Secret<Value>> token) {}

  @Test
  void stateThatHoldsItAsADynamicValuePlansNothing() {
    String resource = "resource \"fake_it\" \"a\" { token = %s }";
    String token = "{ k = tolist([1, 2]), n = \"12\" }";
    var before = new Fake.Plain<Dynamic>() {};
    var after = new Fake.Plain<Hidden>() {};
    try (Terraform terraform = Terraform.attached("terraform", directory, before.provider())) {
      terraform.configure(resource.formatted("sensitive(" + token + ")")).apply().expect(0);
      after.stored =
          State.of(new Hidden(Optional.of(Secret.of(before.stored.spec().token()))), None.NONE);
      terraform.attach(after.provider()).configure(resource.formatted("jsonencode(" + token + ")"));
      terraform.run("plan", "-refresh=false", "-detailed-exitcode").expect(0);
      terraform.plan().expect(0);
    }
  }
}
