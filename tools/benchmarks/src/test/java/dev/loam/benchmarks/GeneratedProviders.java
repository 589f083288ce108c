package dev.loam.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.loam.fixtures.FakeApi;
import dev.loam.fixtures.Io;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import dev.loam.it.world.Terraform;
import dev.loam.openapi.GeneratedProject;
import dev.loam.openapi.Generator;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Generates a provider with many resources, and plans one of them beside a provider that has few.
 */
final class GeneratedProviders {
  private GeneratedProviders() {}

  static void run(int types) {
    Race generating = new Race();
    Race planning = new Race();
    try (FakeApi server =
        new FakeApi()
            .on("GET /things0", "200 []")
            .on("POST /things0", "201 {'id': 1}")
            .on("GET /things0/1", "200 {'id': 1, 'name': 'a'}")) {
      for (int count : List.of(5, types)) {
        Path directory = Built.SCRATCH.resolve("openapi-" + UUID.randomUUID());
        GeneratedProject project =
            new GeneratedProject(directory.resolve("project"))
                .init(Io.write(directory.resolve("api.yaml"), document(count)), "local");
        generating.add(
            count + " resources",
            () ->
                Race.Lap.of(
                    () ->
                        new Run(
                                directory,
                                Map.of(),
                                Path.of(System.getProperty("java.home"), "bin/java"),
                                "-cp",
                                System.getProperty("java.class.path"),
                                Generator.class.getName(),
                                project.config(),
                                directory.resolve(UUID.randomUUID().toString()))
                            .expect(0)));
        Path mirror =
            ManyTypes.mirror(
                directory,
                project.compile(),
                Io.files(Built.ROOT.resolve("samples/platform/target/provider")).stream()
                    .filter(jar -> jar.toString().matches(".*(loam-sdk-http|jackson)[^/]*"))
                    .toList());
        Terraform terraform =
            Terraform.installed("terraform", directory, "example.com/loam/local", mirror)
                .configure(
                    "provider \"local\" { base_url = \"%s\" }\nresource \"local_things0\" \"it\" { name = \"a\" }"
                        .formatted(server.base()))
                .with("LOAM_CACHE", "false");
        terraform.apply().expect(0);
        terraform.with("LOAM_CACHE", "");
        planning.add(
            count + " resources",
            () -> Machine.settled(Race.Lap.of(() -> terraform.plan().expect(0))));
      }
      generating.run("generating, in a new JVM", 1, 3);
      planning.run("terraform plan, one resource of a generated provider", 2, 11);
    }
  }

  static String document(int count) {
    String fields =
        IntStream.range(0, 12)
            .mapToObj(
                i ->
                    "field%d: {type: string, description: Some words., maxLength: 99}".formatted(i))
            .collect(joining(", "));
    return "swagger: '2.0'\npaths:\n"
        + IntStream.range(0, count)
            .mapToObj(
                i ->
                    """
                      /things%1$d:
                        get: {responses: {200: {schema: {type: array, items: {$ref: '#/definitions/Thing'}}}}}
                        post: {parameters: [{name: body, in: body, schema: {$ref: '#/definitions/Thing'}}]}
                      /things%1$d/{id}:
                        get: {responses: {200: {schema: {$ref: '#/definitions/Thing'}}}}
                        patch: {parameters: [{name: body, in: body, schema: {$ref: '#/definitions/Thing'}}]}
                        delete: {}
                    """
                        .formatted(i))
            .collect(joining())
        + "definitions:\n"
        + "  Thing: {required: [name], properties: {id: {type: integer, readOnly: true}, name:"
        + " {type: string}, rules: {type: array, items: {properties: {port: {type: integer}}}}, "
        + fields
        + "}}\n";
  }
}
