package dev.loam.authoring;

import static dev.loam.authoring.Fake.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Io;
import dev.loam.it.world.Kubernetes;
import dev.loam.it.world.Terraform;
import dev.loam.launcher.Host;
import dev.loam.testing.TestHost;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs {@link TerraformRulesTest} on real hosts, with the cases that only they can show. */
class TerraformRulesIT extends TerraformRulesTest {
  @Test
  void aFiveMegabyteStringCanBeUpdated(@TempDir Path directory) {
    var fake = new Fake.Plain<Member>() {};
    try (Terraform terraform = Terraform.attached("terraform", directory, fake.provider())) {
      for (String letter : List.of("a", "b")) {
        Io.write(directory.resolve("large.txt"), letter.repeat(5_000_000));
        terraform
            .configure("resource \"fake_it\" \"a\" { name = sensitive(file(\"large.txt\")) }")
            .apply()
            .expect(0);
      }
    }
    assertThat(fake.calls).containsExactly("create", "update");
    assertThat(fake.stored.spec().name()).hasSize(5_000_000).startsWith("b");
  }

  @ParameterizedTest
  @EnumSource(TestHost.class)
  void decomposedTextIsNoDriftOnAnyHost(TestHost host) {
    if (host == TestHost.KUBERNETES) {
      System.setProperty("LOAM_TEST_KUBECONFIG", Kubernetes.shared().admin().toString());
    }
    var fake =
        new Fake.Plain<Accents>() {
          @Override
          Accents keep(Accents spec) {
            return new Accents("e\u0301", Map.of("e\u0301", "x"), Set.of("e\u0301"));
          }
        };
    on(
        host,
        fake.provider(),
        it -> it.apply(json("{'text':'\u00e9','keyed':{'\u00e9':'x'},'members':['\u00e9']}")));
    assertThat(fake.calls).containsExactly("create", "delete");
  }

  @Test
  void theWorkOnASetGrowsInStepWithItsSize() {
    List<Long> comparisons =
        Stream.of(1000, 3000)
            .map(
                size -> {
                  Counting.CALLS.set(0);
                  var fake =
                      new Fake.Plain<Hosts>() {
                        @Override
                        Hosts keep(Hosts spec) {
                          return new Hosts(
                              spec.host().stream()
                                  .map(host -> new Host(host.name(), Optional.of(80)))
                                  .collect(Collectors.toSet()));
                        }
                      };
                  on(
                      TestHost.AGENT,
                      fake.provider(),
                      it ->
                          it.apply(
                              Map.of(
                                  "host",
                                  IntStream.range(0, size)
                                      .mapToObj(i -> Map.of("name", "h" + i))
                                      .toList())));
                  return Counting.CALLS.get();
                })
            .toList();
    assertThat(comparisons.get(1)).isBetween(2 * comparisons.get(0), 4 * comparisons.get(0));
  }
}
