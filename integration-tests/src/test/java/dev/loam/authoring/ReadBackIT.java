package dev.loam.authoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Context;
import dev.loam.api.None;
import dev.loam.api.State;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.it.world.Terraform;
import dev.loam.schema.Value;
import dev.loam.testing.TestHost;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs {@link ReadBackTest} on real hosts, with the cases that only they can show. */
class ReadBackIT extends ReadBackTest {
  @ParameterizedTest
  @EnumSource(names = {"TERRAFORM", "AGENT"})
  void aStaleReadAfterACreateIsWaitedOut(TestHost host) {
    class Lagging extends Fake.Plain<Tagged> {
      final AtomicInteger reads = new AtomicInteger();

      @Override
      public Optional<State<Tagged, None>> read(State<Tagged, None> last, Context context)
          throws Exception {
        return reads.incrementAndGet() < 3
            ? Optional.of(last.withSpec(new Tagged(Map.of())))
            : super.read(last, context);
      }
    }
    Lagging fake = new Lagging();
    settles(host, fake.provider(), Map.of("tags", Map.of("team", "x")));
    assertThat(fake.calls).containsExactly("create", "delete");
  }

  @Test
  void underTerraformANewObjectIsWaitedForUntilItCanBeSeen() {
    class Invisible extends Fake.Plain<Tagged> {
      final AtomicInteger reads = new AtomicInteger();

      @Override
      public Optional<State<Tagged, None>> read(State<Tagged, None> last, Context context)
          throws Exception {
        return reads.incrementAndGet() < 5 ? Optional.empty() : super.read(last, context);
      }
    }
    settles(TestHost.TERRAFORM, new Invisible().provider(), Map.of("tags", Map.of("team", "x")));
  }

  @Test
  void aDynamicValueIsComparedByContentAndKeepsItsConfiguredType(@TempDir Path directory) {
    class ThroughJson extends Fake.Plain<Free> {
      @Override
      Free keep(Free spec) {
        return new Free(
            Value.fromJava(spec.body().toJava()).with("zones", Value.fromJava(List.of("b", "a"))));
      }
    }
    try (Terraform terraform =
        Terraform.attached("terraform", directory, new ThroughJson().provider())) {
      terraform.configure(
          """
          resource "fake_it" "a" {
            body = {items = tolist([{n = "x"}]), labels = tomap({k = "v"}), zones = toset(["a", "b"])}
          }
          """);
      terraform.apply().expect(0);
      terraform.plan().expect(0);
      assertThat(terraform.attributes("a").get("body").get("type").toString())
          .contains("list", "map", "set");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'',true",
    "'',false",
    "alphabet = \"digits\",true",
    "alphabet = \"digits\",false",
    "seed = \"s\",true"
  })
  void underTerraformWhatAnImportCouldNotSeeReplacesNothingButALaterEditDoes(
      String arguments, boolean withABlock, @TempDir Path directory) {
    Tokens fake = new Tokens();
    try (Terraform terraform = Terraform.attached("terraform", directory, fake.provider())) {
      terraform.configure(
          token(arguments) + (withABlock ? "import {\n to = fake_it.a\n id = \"a\"\n}" : ""));
      if (!withABlock) {
        terraform.run("import", "fake_it.a", "a").expect(0);
      }
      terraform.apply().expect(0);
      terraform.plan().expect(0);
      assertThat(fake.calls).isEmpty();
      terraform.configure(token("alphabet = \"hex\"")).apply().expect(0);
      assertThat(fake.calls).containsExactly("delete", "create");
    }
  }

  @Test
  void whatAnImportSawToBeUnsetStillReplaces(@TempDir Path directory) {
    try (Terraform terraform =
        Terraform.attached("terraform", directory, new Tokens().provider())) {
      terraform.configure(token("zone = \"b\"") + "import {\n to = fake_it.a\n id = \"a\"\n}");
      assertThat(terraform.plan().expect(2).all()).contains("1 to destroy");
    }
  }

  @ParameterizedTest
  @CsvSource({"'',0", "alphabet: digits,0", "seed: s,0", "zone: b,1"})
  void theAgentImportsDespiteWhatItCouldNotSee(
      String argument, int status, @TempDir Path directory) {
    Tokens fake = new Tokens();
    Path config =
        Io.write(
            directory.resolve("agent.yaml"),
            "resource: {fake_it: {a: {name: a, "
                + argument
                + "}}}\nimport: [{to: fake_it.a, id: a}]");
    Function<String, InJvm> agent =
        command ->
            new InJvm(
                InJvm.of(fake.provider()),
                Map.of(),
                "agent",
                command,
                config,
                "--state",
                directory.resolve("state.db"));
    agent.apply("apply").expect(status);
    agent.apply("plan").expect(status);
    assertThat(fake.calls).isEmpty();
  }
}
