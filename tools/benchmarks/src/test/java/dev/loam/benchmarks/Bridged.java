package dev.loam.benchmarks;

import dev.loam.fixtures.Io;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import dev.loam.it.world.Terraform;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Times Loam beside Terraform, both on the same Go provider. No cloud provider is configured. */
final class Bridged {
  private static final List<Object> AGENT =
      List.of("agent.yaml", "--state=state.db", "--providers", Built.goMirror());

  private Bridged() {}

  static void files(int most) {
    for (int count : List.of(1, most)) {
      Deque<Terraform> theirs = new ArrayDeque<>();
      Deque<Path> directories = new ArrayDeque<>();
      Deque<Path> ours = new ArrayDeque<>();
      Supplier<Race.Lap> theirApply = () -> Race.Lap.of(() -> theirs.peek().apply().expect(0));
      Supplier<Race.Lap> ourApply = () -> Machine.loam(ours.peek(), "agent", "apply", AGENT);
      int rounds = count == 1 ? 9 : 3;
      String what = count + " files with hashicorp/local";

      new Race()
          .add(
              "terraform",
              () -> {
                directories.push(Machine.newDirectory());
                theirs.push(Terraform.withGoProviders(directories.peek(), Plans.hcl(count)));
                return theirApply.get();
              })
          .add(
              "loam agent",
              () -> {
                ours.push(Plans.configured(count));
                return ourApply.get();
              })
          .run("apply, " + what, count == 1 ? 1 : 0, rounds);
      new Race()
          .add("terraform", () -> Race.Lap.of(() -> theirs.peek().plan().expect(0)))
          .add("loam agent", () -> Machine.loam(ours.peek(), "agent", "plan", AGENT))
          .run("plan, " + what, 0, rounds + 2);
      if (count >= 10) {
        new Race()
            .add("terraform", () -> afterDrift(directories.peek(), count, theirApply))
            .add("loam agent", () -> afterDrift(ours.peek(), count, ourApply))
            .run("apply after a tenth were deleted by hand, " + what, 0, rounds);
      }
    }
  }

  private static Race.Lap afterDrift(Path directory, int count, Supplier<Race.Lap> apply) {
    IntStream.range(0, count / 10)
        .forEach(
            i -> Io.io(() -> Files.deleteIfExists(directory.resolve("files/" + 10 * i + ".txt"))));
    return apply.get();
  }

  static void largeSchemas(int rounds) {
    largeSchema(Built.goMirror(), "google", "google_pubsub_topic", rounds);
    largeSchema(Built.cloudMirror(), "aws", "aws_sqs_queue", rounds);
  }

  private static void largeSchema(Path mirror, String provider, String type, int rounds) {
    Path directory = Machine.newDirectory();
    Terraform terraform =
        Terraform.installed("terraform", directory, "hashicorp/" + provider, mirror)
            .configure("resource \"%s\" \"it\" { name = \"orders\" }".formatted(type));
    Io.write(
        directory.resolve("agent.yaml"), "resource: {%s: {it: {name: orders}}}".formatted(type));
    // Only a plan or an apply leaves a class-data archive, and neither may run on a cloud provider.
    Machine.loam(Plans.configured(1), "agent", "apply", AGENT);
    Function<Object, Race.Lap> validate =
        providers ->
            Machine.loam(directory, "agent", "validate", "agent.yaml", "--providers", providers);

    new Race()
        .add("terraform", () -> Race.Lap.of(() -> terraform.run("validate").expect(0)))
        .add("loam agent, from a mirror", () -> validate.apply(mirror))
        .add("loam agent, with Terraform's lock file", () -> validate.apply(".terraform/providers"))
        .add(
            "the same with an empty cache",
            () -> {
              Map<String, String> environment = new HashMap<>(Machine.environment());
              environment.put("LOAM_CACHE", "false");
              return Machine.watch(
                  () ->
                      new Run(
                          directory,
                          environment,
                          Built.LOAM,
                          "agent",
                          "validate",
                          "agent.yaml",
                          "--providers=.terraform/providers"));
            })
        .run("validate, one resource of " + provider, 1, rounds);
    new Race()
        .add(
            "terraform providers schema -json",
            () -> Race.Lap.of(() -> terraform.run("providers", "schema", "-json").expect(0)))
        .add(
            "loam k8s crds",
            () ->
                Machine.loam(
                    directory,
                    "k8s",
                    "crds",
                    "--providers",
                    mirror,
                    "--use",
                    "hashicorp/" + provider))
        .run("all schemas of " + provider, 0, 3);
  }

  static void imports(int most) {
    for (int count : List.of(most / 10, most)) {
      String id = "00000000-0000-4000-8000-%1$012d";
      String hcl =
          GraphChanges.each(
              count,
              "resource \"random_uuid\" \"u%1$d\" {}\nimport {\n to = random_uuid.u%1$d\n id = \""
                  + id
                  + "\"\n}\n");
      String yaml =
          "resource:\n  random_uuid:\n"
              + GraphChanges.each(count, "    u%d: {}\n")
              + "import:\n"
              + GraphChanges.each(count, "- {to: random_uuid.u%1$d, id: " + id + "}\n");
      Deque<Path> states = new ArrayDeque<>();
      new Race()
          .add(
              "terraform apply, with import blocks",
              () -> {
                Path directory = Machine.newDirectory();
                states.push(directory.resolve("terraform.tfstate"));
                Terraform terraform = Terraform.withGoProviders(directory, hcl);
                return Race.Lap.of(() -> terraform.apply().expect(0));
              })
          .add(
              "loam agent apply, with import entries",
              () ->
                  Machine.loam(
                      Io.write(Machine.newDirectory().resolve("agent.yaml"), yaml).getParent(),
                      "agent",
                      "apply",
                      AGENT))
          .add(
              "loam agent import of Terraform's state",
              () ->
                  Machine.loam(
                      Machine.newDirectory(),
                      "agent",
                      "import",
                      "--tfstate",
                      states.peek(),
                      "--generate-config",
                      AGENT))
          .add(
              "loam k8s import of Terraform's state",
              () ->
                  Machine.loam(
                      Machine.newDirectory(),
                      "k8s",
                      "import",
                      "--tfstate",
                      states.peek(),
                      "--namespace=shop",
                      "--providers",
                      Built.goMirror()))
          .run("importing " + count + " objects of hashicorp/random", 0, 3);
    }
  }
}
