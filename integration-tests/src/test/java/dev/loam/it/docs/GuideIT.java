package dev.loam.it.docs;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.agent.Agent;
import dev.loam.agent.Report;
import dev.loam.fixtures.Io;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import dev.loam.it.world.Terraform;
import dev.loam.schema.Value;
import dev.loam.testing.Planned;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The examples in the docs, at work. */
class GuideIT {
  @ParameterizedTest
  @EnumSource(names = {"IN_PROCESS", "TERRAFORM", "AGENT"})
  void aTopicLivesAndDies(TestHost host) {
    try (Scenario scenario = Scenario.on(host, new KafkaProvider(), Map.of("servers", "test"))) {
      TestResource topic = scenario.resource("kafka_topic");
      Value state = topic.apply(Map.of("name", "orders", "partitions", 3));
      assertThat(state.get("retention").asString()).isEqualTo("168h");

      new Admin().put("orders", 9, Optional.empty());
      topic.expectPlan(Planned.UPDATE);
      topic.apply();

      topic.expectImport("orders");
      topic.expectPlan(Map.of("name", "other"), Planned.REPLACE);
      topic.expectError(Map.of("name", "orders", "partitions", 0), "at least 1");
      assertThat(topic.upgrade(0, "{\"shards\": 2}").get("partitions")).isEqualTo(Value.of(2));
    }
  }

  @Test
  void theDataSourceAndTheFunctionAnswer(@TempDir Path directory) {
    new Admin().put("sales.leads", 4, Optional.empty());
    try (Terraform terraform = Terraform.attached("terraform", directory, new KafkaProvider())) {
      terraform.configure(
          """
          provider "kafka" { servers = "test" }
          data "kafka_size" "it" { topic = provider::kafka::qualify("sales", "leads") }
          output "partitions" { value = data.kafka_size.it.partitions }
          """);
      assertThat(terraform.apply().expect(0).all()).contains("partitions = 4");
    }
  }

  @Test
  void theAgentCanBeEmbedded(@TempDir Path directory) throws InterruptedException {
    Path config =
        Io.write(
            directory.resolve("agent.yaml"),
            "provider: {kafka: {servers: test}}\nresource: {kafka_topic: {a: {name: a}}}");
    Path state = directory.resolve("state.db");
    Agent agent = Agent.builder(config, state).provider(new KafkaProvider()).build();
    Report report = agent.apply();
    assertThat(report.changes()).containsEntry("kafka_topic.a", "create");
    assertThat(agent.destroy().problems()).isEmpty();
  }

  @Test
  void theConfigurationsOfLocalFilesInTheDocsAreApplied(@TempDir Path directory) {
    List<String> examples =
        Pattern.compile("(?s)```yaml\n(.*?)```")
            .matcher(Io.read(Built.ROOT.resolve("docs/agent-config.md")))
            .results()
            .map(match -> match.group(1))
            .filter(yaml -> yaml.contains("local_file:"))
            .toList();
    assertThat(examples).hasSize(3);
    for (int i = 0; i < examples.size(); i++) {
      Io.write(directory.resolve(i + ".yaml"), examples.get(i));
      new Run(
              directory,
              Map.of(),
              Built.LOAM,
              "agent",
              "apply",
              i + ".yaml",
              "--providers",
              Built.LOCAL_JARS,
              "--state",
              i + ".db")
          .expect(0);
    }
    assertThat(directory.resolve("labels-dev.json"))
        .hasContent("{\"owner\":\"platform\",\"tier\":\"bronze\"}");
    assertThat(directory.resolve("site/about.txt")).hasContent("About us");
  }

  @Test
  void everyJavaExampleInTheDocsIsCompiledCode() {
    String compiled =
        squeeze(
            Io.files(Path.of("src/test/java/dev/loam/it/docs")).stream()
                .map(Io::read)
                .collect(joining()));
    List<String> examples =
        Stream.concat(
                Stream.of(Built.ROOT.resolve("README.md")),
                Io.files(Built.ROOT.resolve("docs")).stream())
            // TutorialsIT compiles the examples of the tutorials.
            .filter(page -> !page.getFileName().toString().startsWith("tutorial-"))
            .flatMap(
                page -> Pattern.compile("(?s)```java\n(.*?)```").matcher(Io.read(page)).results())
            .map(match -> match.group(1))
            .toList();
    assertThat(examples)
        .isNotEmpty()
        .allSatisfy(
            example -> assertThat(compiled.contains(squeeze(example))).as(example).isTrue());
  }

  @Test
  void everyLinkInTheDocsLeadsToAFileAndAHeading() {
    List<Path> pages = new ArrayList<>(Io.files(Built.ROOT.resolve("docs")));
    Stream.of("README.md", "CHANGELOG.md", "CONTRIBUTING.md")
        .map(Built.ROOT::resolve)
        .forEach(pages::add);
    Pattern link = Pattern.compile("]\\((?!https?:)([^)#\\s]*)(?:#([^)]*))?\\)");

    assertThat(pages)
        .allSatisfy(
            page ->
                link.matcher(Io.read(page))
                    .results()
                    .forEach(
                        match -> {
                          Path target =
                              match.group(1).isEmpty() ? page : page.resolveSibling(match.group(1));
                          assertThat(target).exists();
                          if (match.group(2) != null) {
                            assertThat(anchors(target)).contains(match.group(2));
                          }
                        }));
  }

  private static Stream<String> anchors(Path page) {
    return Io.read(page)
        .lines()
        .filter(line -> line.startsWith("#"))
        .map(
            line ->
                line.toLowerCase(Locale.ROOT).replaceAll("^#+ |[^\\w -]", "").replace(' ', '-'));
  }

  private static String squeeze(String code) {
    return code.replaceAll("@Override|\\s", "");
  }
}
