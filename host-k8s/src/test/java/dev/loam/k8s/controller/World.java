package dev.loam.k8s.controller;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.k8s.state.StateSecret;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A cluster with one provider config, the system behind it, a clock, and what a user can do there.
 */
final class World implements AutoCloseable {
  static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  final FakeApiServer server = new FakeApiServer();
  final Boxes.Store store = new Boxes.Store();

  /** Names the kind that the user writes: boxes, or crates, which can be found by name. */
  final String plural;

  /** Has a line for each thing that has happened. */
  final List<String> story = new ArrayList<>();

  volatile Instant now = START;
  private final List<Replica> replicas = new ArrayList<>();

  World(String plural) {
    this.plural = plural;
    post("providerconfigs", "ProviderConfig", "main", "{'settings': {'region': 'here'}}");
  }

  Replica startReplica() {
    replicas.add(new Replica(this, "controller " + replicas.size()));
    return replicas.get(replicas.size() - 1);
  }

  private void post(String of, String kind, String name, String spec) {
    request(
        "POST",
        of,
        "{'apiVersion': 'sim.loam.dev/v1alpha1', 'kind': '%s', 'metadata': {'name': '%s'}, 'spec': %s}"
            .formatted(kind, name, spec));
  }

  private void request(String method, String path, String body) {
    URI uri = URI.create("/apis/sim.loam.dev/v1alpha1/namespaces/shop/" + path);
    assertThat(server.answer(method, uri, FakeApiServer.json(body)).code()).isEqualTo(200);
  }

  void create(String name, String externalName) {
    post(
        plural,
        plural.equals("boxes") ? "Box" : "Crate",
        name,
        "{'providerConfigRef': {'kind': 'ProviderConfig', 'name': 'main'}, 'managementPolicies':"
            + " ['*'], 'replacementPolicy': 'DeleteFirst', 'forProvider': {'name': '"
            + externalName
            + "', 'size': 1}}");
  }

  /** Sends a merge patch, which is written with single quotes. */
  void patch(String name, String patch) {
    request("PATCH", plural + "/" + name, patch);
  }

  void annotate(String name, String annotation, String value) {
    patch(
        name, "{'metadata': {'annotations': {'loam.dev/%s': '%s'}}}".formatted(annotation, value));
  }

  void delete(String name) {
    request("DELETE", plural + "/" + name, "{}");
  }

  Optional<Value> object(String name) {
    return server.all(plural).stream()
        .filter(each -> each.get("metadata").get("name").equals(Value.of(name)))
        .findFirst();
  }

  /** Returns the reason and the message of an object's Synced condition. */
  String synced(String name) {
    return object(name).stream()
        .flatMap(object -> JsonValues.elements(object.get("status").get("conditions")).stream())
        .filter(condition -> condition.get("type").equals(Value.of("Synced")))
        .map(condition -> condition.get("reason").asString() + " " + condition.get("message"))
        .collect(joining());
  }

  void approve(String name) {
    annotate(
        name,
        "approve",
        object(name).orElseThrow().get("status").get("pendingChange").get("token").asString());
  }

  List<Value> states() {
    return server.all("secrets").stream()
        .filter(each -> each.get("type").equals(Value.of(StateSecret.TYPE)))
        .toList();
  }

  /** Moves the clock on, and has a controller see all events and do all that is then due. */
  void settle(Replica replica, Duration later) {
    now = now.plus(later);
    int passes = 0;
    do {
      replica.deliver(Integer.MAX_VALUE);
      assertThat(passes++).as("passes with no time between them").isLessThan(500);
    } while (replica.work());
  }

  @Override
  public void close() {
    store.referee = (verb, name) -> {};
    replicas.forEach(Replica::close);
  }
}
