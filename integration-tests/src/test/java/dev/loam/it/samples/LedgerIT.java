package dev.loam.it.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.None;
import dev.loam.api.Operation;
import dev.loam.api.Provider;
import dev.loam.api.Registry;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.Stable;
import dev.loam.engine.value.Json;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.http.CrudResource;
import dev.loam.http.Endpoints;
import dev.loam.http.HttpApi;
import dev.loam.http.Job;
import dev.loam.http.Paging;
import dev.loam.it.world.Terraform;
import dev.loam.samples.rest.RestProvider;
import dev.loam.schema.Value;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Typed resources and the rest sample, each on APIs of every style that fail at random. */
class LedgerIT {
  record Spec(@Replaces String name, int size) {}

  record Id(@Stable long id) {}

  static final class Things extends CrudResource<Id, None, Spec, Id> {
    Things(HttpApi api, Endpoints endpoints) {
      super(api, endpoints);
    }
  }

  record Typed(LedgerApi api) implements Provider {
    @Override
    public String name() {
      return "typed";
    }

    @Override
    public void define(Registry registry) {
      Endpoints endpoints =
          Endpoints.at("/things/{id}")
              .unique("name")
              .envelope(api.wrapped ? "result" : "")
              .job(
                  api.answers == LedgerApi.Answers.GOOGLE_JOB ? Job.at("/{+name}") : Job.standard(),
                  Operation.CREATE)
              .paging(
                  switch (api.pages) {
                    case LINK -> Paging.byLink();
                    case PAGE -> Paging.byPage("at");
                    case OFFSET -> Paging.byOffset("at");
                    case CURSOR -> Paging.byCursor("at", "to");
                  });
      registry
          .resource(
              "thing", Things.class, () -> new Things(HttpApi.at(api.base()).build(), endpoints))
          .visibleWithin(Duration.ofMillis(200));
    }
  }

  private static final List<String> THEIRS = List.of("theirs-0=1", "theirs-1=1", "theirs-2=1");

  @TempDir Path directory;

  static Stream<Arguments> runs() {
    return IntStream.range(0, Boolean.getBoolean("loam.long") ? 60 : 10)
        .mapToObj(seed -> Arguments.of(seed, seed % 2 == seed / 20 % 2));
  }

  /** Applies some things of one size, and returns the command's status. */
  private int apply(
      boolean terraform,
      Provider provider,
      String settings,
      int count,
      Function<Integer, Map<String, ?>> arguments) {
    String type = provider instanceof Typed ? "typed_thing" : "rest_object";
    Map<String, Object> things = new TreeMap<>();
    IntStream.range(0, count).forEach(i -> things.put("t" + i, arguments.apply(i)));
    String config =
        "{\"provider\": {\"%s\": {%s}}, \"resource\": {\"%s\": %s}}"
            .formatted(provider.name(), settings, type, Json.print(Value.fromJava(things)));
    if (terraform) {
      Io.write(directory.resolve("things.tf.json"), config);
      try (Terraform host = Terraform.attached("terraform", directory, provider)) {
        return host.configure("").run("apply", "-auto-approve", "-parallelism=1").status();
      }
    }
    return new InJvm(
            InJvm.of(provider),
            Map.of(),
            "agent",
            "apply",
            Io.write(directory.resolve("agent.yaml"), config),
            "--state",
            directory.resolve("state.db"),
            "--parallelism",
            1)
        .status();
  }

  @ParameterizedTest
  @MethodSource("runs")
  void aTypedResourceIsNeverLostOrDuplicated(int seed, boolean terraform) {
    try (LedgerApi api = new LedgerApi(seed)) {
      for (int count : List.of(3, 1)) {
        IntSupplier apply =
            () ->
                apply(
                    terraform,
                    new Typed(api),
                    "",
                    count,
                    i -> Map.of("name", "ours-" + i, "size", count));
        api.faulty = true;
        int first = apply.getAsInt();
        api.faulty = false;
        int status = apply.getAsInt();
        assertThat(status == 0 || first != 0).as("a success lasts").isTrue();
        assertThat(api.everDuplicated).as("%s", api.ledger).isFalse();
        assertThat(api.contents()).as("%s", api.ledger).containsAll(THEIRS);
        if (status != 0) {
          // Only a create whose object could not be looked for may be left to a person.
          assertThat(api.ledger)
              .anyMatch(line -> line.startsWith("POST"))
              .anyMatch(line -> line.matches("GET .*( 404| 502|, lost|, as 504)"));
          return;
        }
        assertThat(api.contents())
            .as("%s", api.ledger)
            .filteredOn(thing -> !THEIRS.contains(thing))
            .containsExactlyInAnyOrderElementsOf(
                IntStream.range(0, count).mapToObj(i -> "ours-" + i + "=" + count).toList());
      }
    }
  }

  @ParameterizedTest
  @MethodSource("runs")
  void theRestSampleMakesNoSecondObjectWithNoSettings(int seed, boolean terraform) {
    try (LedgerApi api = new LedgerApi(seed)) {
      for (boolean faulty : List.of(true, false)) {
        api.faulty = faulty;
        apply(
            terraform,
            new RestProvider(),
            "\"base_url\": \"" + api.base() + "\"",
            3,
            i -> Map.of("path", "/things", "data", Map.of("name", "ours-" + i, "size", 1)));
      }
      assertThat(api.everDuplicated).as("%s", api.ledger).isFalse();
      assertThat(api.contents()).as("%s", api.ledger).containsAll(THEIRS);
      // One create whose outcome is unknown fails Terraform's next plan, and so stops the others.
      if (!terraform
          || api.ledger.stream().noneMatch(line -> line.matches("POST .*( 502|, lost|, as 504)"))) {
        assertThat(api.contents()).as("%s", api.ledger).hasSizeGreaterThan(THEIRS.size());
      }
    }
  }
}
