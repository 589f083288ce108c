package dev.loam.it.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Provider;
import dev.loam.engine.value.Json;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.it.postgres.Estate.Entry;
import dev.loam.it.world.Postgres;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An estate under {@code loam agent apply}. */
final class AgentEstate implements Estate {
  private final Provider provider;
  private final Path directory;
  private final Map<String, Entry> entries = new TreeMap<>();
  private int port;

  AgentEstate(Provider provider, Path directory) {
    this.provider = provider;
    this.directory = directory;
  }

  @Override
  public void connectTo(int other) {
    port = other;
  }

  @Override
  public void declare(Entry entry) {
    entries.put(address(entry), entry);
  }

  @Override
  public void remove(Entry entry) {
    entries.remove(address(entry));
  }

  @Override
  public void expectConverged(Entry entry) {
    assertThat(apply(entry).get("phase").toJava()).isEqualTo("ok");
  }

  @Override
  public void expectGone(Entry entry) {
    assertThat(apply(entry).toJava()).isNull();
  }

  @Override
  public String expectHeld(Entry entry, String text) {
    Value status = apply(entry);
    // One hold stands for all that have its cause.
    Matcher blocked =
        Pattern.compile("It waits for (\\S+), which is held")
            .matcher(status.get("message").asString());
    status = blocked.find() ? status(blocked.group(1)) : status;
    assertThat(status.get("message").asString()).contains(text);
    assertThat(status.get("phase").asString()).isEqualTo("held");
    return status.get("message").asString();
  }

  @Override
  public void approve(Entry entry) {
    List<String> command = List.of(status(address(entry)).get("command").asString().split(" "));
    new InJvm(List.of(), Map.of(), command.subList(1, command.size())).expect(0);
  }

  private String address(Entry entry) {
    return provider.prefix + "_" + entry.kind() + "." + entry.name();
  }

  private Value apply(Entry entry) {
    Map<String, Map<String, Object>> resources = new TreeMap<>();
    for (Entry each : entries.values()) {
      resources
          .computeIfAbsent(provider.prefix + "_" + each.kind(), any -> new TreeMap<>())
          .put(
              each.name(),
              Value.fromJava(each.arguments())
                  .with("lifecycle", Value.fromJava(Map.of("prevent_destroy", each.protect()))));
    }
    Map<String, Object> settings =
        Map.of(
            "host",
            "127.0.0.1",
            "port",
            port,
            "username",
            "admin",
            "password",
            Postgres.PASSWORD,
            provider.sslSetting,
            "disable");
    List<Map<String, String>> imports =
        entries.values().stream()
            .filter(each -> !each.importId().isEmpty())
            .map(each -> Map.of("to", address(each), "id", each.importId()))
            .toList();
    Path config =
        Io.write(
            directory.resolve("agent.json"),
            Json.print(
                Value.fromJava(
                    Map.of(
                        "provider",
                        Map.of(provider.prefix, settings),
                        "resource",
                        resources,
                        "import",
                        imports))));
    assertThat(agent("apply", config, "--providers", provider.path()).awaitEnd())
        .doesNotContain("Error:", "failed");
    return status(address(entry));
  }

  private Value status(String address) {
    return agent("status", "--json")
        .expect(0)
        .lines()
        .map(Json::parse)
        .filter(line -> line.get("address").asString().equals(address))
        .findFirst()
        .orElse(Value.nullOf(Type.DYNAMIC));
  }

  private InJvm agent(Object... arguments) {
    return new InJvm(
        List.of(), Map.of(), "agent", List.of(arguments), "--state", directory.resolve("state.db"));
  }

  @Override
  public void close() {}
}
