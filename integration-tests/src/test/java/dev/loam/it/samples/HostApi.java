package dev.loam.it.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.loam.engine.value.Json;
import dev.loam.fixtures.Io;
import dev.loam.it.world.MergePatch;
import dev.loam.schema.Value;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A REST API on loopback that adds defaults, sorts lists, drops what is empty and never shows a
 * secret.
 */
final class HostApi implements AutoCloseable {
  final Map<String, Value> hosts = new ConcurrentHashMap<>();
  final List<String> writes = new CopyOnWriteArrayList<>();
  private final AtomicInteger ids = new AtomicInteger();
  private final HttpServer server =
      Io.io(() -> HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0));

  HostApi() {
    server.createContext("/v1/hosts", this::serve);
    server.start();
  }

  Map<String, Object> settings() {
    return Map.of("base_url", "http://127.0.0.1:" + server.getAddress().getPort() + "/v1/");
  }

  Value only() {
    assertThat(hosts).hasSize(1);
    return hosts.values().iterator().next();
  }

  void edit(String patch) {
    hosts.replaceAll((id, host) -> MergePatch.apply(host, Json.parse(patch)));
  }

  String lastWrite() {
    return writes.get(writes.size() - 1);
  }

  private void serve(HttpExchange exchange) throws IOException {
    String method = exchange.getRequestMethod();
    String text = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    if (method.equals("GET") && exchange.getRequestURI().getPath().equals("/v1/hosts")) {
      answer(exchange, 405, "{}");
      return;
    }
    String id =
        method.equals("POST")
            ? "h " + ids.incrementAndGet()
            : exchange.getRequestURI().getPath().substring("/v1/hosts/".length());
    if (!method.equals("GET")) {
      writes.add((method + " " + text).strip());
    }
    if (text.contains("forbidden")) {
      answer(exchange, 400, "refused: " + text);
      return;
    }
    Value defaults =
        Json.parse(
            "{\"id\": \""
                + id
                + "\", \"state\": \"active\", \"amazonec2Config\": {\"rootSize\": 16}}");
    Value host =
        switch (method) {
          case "POST" ->
              hosts.computeIfAbsent(id, any -> MergePatch.apply(defaults, Json.parse(text)));
          case "PUT" ->
              hosts.computeIfPresent(
                  id, (same, old) -> MergePatch.apply(defaults, Json.parse(text)));
          case "PATCH" ->
              hosts.computeIfPresent(id, (same, old) -> MergePatch.apply(old, Json.parse(text)));
          case "DELETE" -> hosts.remove(id);
          default -> hosts.get(id);
        };
    answer(exchange, host == null ? 404 : 200, host == null ? "{}" : shown(host).toString());
  }

  private static void answer(HttpExchange exchange, int status, String body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(body.getBytes(UTF_8));
    }
  }

  private static Value shown(Value value) {
    if (value.hasElements()) {
      return Value.tuple(
          value.elements().stream().sorted(Comparator.comparing(Value::toString)).toList());
    }
    if (!value.hasEntries()) {
      return value;
    }
    Map<String, Value> entries = new HashMap<>(value.entries());
    entries.remove("secretKey");
    entries.computeIfPresent("password", (key, secret) -> Value.of("********"));
    entries
        .values()
        .removeIf(entry -> entry.equals(Value.of(false)) || entry.equals(Value.object(Map.of())));
    entries.replaceAll((key, entry) -> shown(entry));
    return Value.object(entries);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
