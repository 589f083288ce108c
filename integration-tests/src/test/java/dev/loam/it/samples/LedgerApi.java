package dev.loam.it.samples;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.loam.engine.value.Json;
import dev.loam.fixtures.Io;
import dev.loam.schema.Value;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/**
 * An API whose paging, envelope and jobs a seed picks, behind a gateway that loses requests and
 * answers. It allows two objects of one name, and its ledger says whether there ever were.
 */
final class LedgerApi implements AutoCloseable {
  enum Pages {
    LINK,
    PAGE,
    OFFSET,
    CURSOR
  }

  enum Answers {
    BODY,
    LOCATION,
    NOTHING,
    MICROSOFT_JOB,
    GOOGLE_JOB
  }

  private record Reply(int status, Object json, Map<String, String> headers) {
    Reply(int status, Object json) {
      this(status, json, Map.of());
    }
  }

  private static final int PAGE = 2;

  final Pages pages;
  final Answers answers;
  final boolean wrapped;
  final List<String> ledger = new CopyOnWriteArrayList<>();
  volatile boolean faulty = true;
  volatile boolean everDuplicated;

  private final Random random;
  private final Map<Long, Value> things = new TreeMap<>();
  private final Map<Long, Integer> polls = new HashMap<>();
  private final HttpServer server =
      Io.io(() -> HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0));
  private long ids;
  private int unrouted;

  LedgerApi(int seed) {
    random = new Random(seed * 7919L);
    pages = Pages.values()[seed % Pages.values().length];
    answers = Answers.values()[seed % Answers.values().length];
    wrapped = seed % 3 == 0;
    IntStream.range(0, 3)
        .forEach(i -> add(Value.fromJava(Map.of("name", "theirs-" + i, "size", 1))));
    server.createContext("/", this::serve);
    server.start();
  }

  URI base() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/v1");
  }

  synchronized List<String> contents() {
    return things.values().stream()
        .map(thing -> thing.get("name").asString() + "=" + thing.get("size"))
        .toList();
  }

  private long add(Value thing) {
    everDuplicated |=
        things.values().stream().anyMatch(other -> other.get("name").equals(thing.get("name")));
    things.put(++ids, thing.with("id", Value.of(ids)));
    return ids;
  }

  private synchronized void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String method = exchange.getRequestMethod();
      int fault = faulty ? random.nextInt(method.equals("GET") ? 60 : 7) : -1;
      unrouted = fault == 0 ? 2 + random.nextInt(3) : faulty ? unrouted - 1 : 0;
      Reply reply =
          unrouted > 0
              ? new Reply(404, Map.of("message", "no route"))
              : fault == 1
                  ? new Reply(502, "")
                  : answer(
                      method, exchange.getRequestURI(), exchange.getRequestBody().readAllBytes());
      ledger.add(
          method
              + " "
              + exchange.getRequestURI()
              + " "
              + reply.status
              + (fault == 2 ? ", lost" : fault == 3 ? ", as 504" : ""));
      if (fault != 2) {
        byte[] body =
            reply.json.equals("") || fault == 3
                ? new byte[0]
                : Json.print(Value.fromJava(reply.json)).getBytes(UTF_8);
        reply.headers.forEach(exchange.getResponseHeaders()::add);
        exchange.getResponseHeaders().add("Connection", "close");
        exchange.sendResponseHeaders(
            fault == 3 ? 504 : reply.status, body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
      }
    }
  }

  private Reply answer(String method, URI uri, byte[] body) {
    String path = uri.getPath();
    if (path.equals("/v1/things")) {
      return method.equals("GET") ? page(uri.getQuery()) : created(add(Json.parse(body)));
    }
    long id =
        path.matches(".*/\\d{1,9}") ? Long.parseLong(path.substring(path.lastIndexOf('/') + 1)) : 0;
    if (path.matches("(/v1)?/operations/\\d+")) {
      boolean done = polls.merge(id, 1, Integer::sum) > 1;
      return new Reply(
          200,
          answers == Answers.GOOGLE_JOB
              ? done
                  ? Map.of("done", true, "response", things.get(id))
                  : Map.of("name", "operations/" + id)
              : Map.of(
                  "id",
                  1,
                  "status",
                  done ? "Succeeded" : "Running",
                  "resourceLocation",
                  "/v1/things/" + id));
    }
    if (!path.startsWith("/v1/things/") || !things.containsKey(id)) {
      return new Reply(404, Map.of("message", "no route"));
    }
    if (method.equals("DELETE")) {
      things.remove(id);
      return new Reply(204, "");
    }
    if (method.equals("PATCH")) {
      things.put(id, things.get(id).with("size", Json.parse(body).get("size")));
    }
    return new Reply(200, wrap(things.get(id)));
  }

  private Object wrap(Object json) {
    return wrapped ? Map.of("ok", true, "result", json) : json;
  }

  private Reply created(long id) {
    return switch (answers) {
      case BODY -> new Reply(201, wrap(things.get(id)));
      case LOCATION -> new Reply(201, "", Map.of("Location", "/v1/things/" + id));
      case NOTHING -> new Reply(204, "");
      case MICROSOFT_JOB ->
          new Reply(202, Map.of("id", 1), Map.of("Operation-Location", "/operations/" + id));
      case GOOGLE_JOB -> new Reply(200, Map.of("name", "operations/" + id));
    };
  }

  private Reply page(String query) {
    int at = query == null ? 0 : Integer.parseInt(query.substring("at=".length()));
    int skip = pages == Pages.PAGE ? Math.max(0, at - 1) * PAGE : at;
    List<Value> items = things.values().stream().skip(skip).limit(PAGE).toList();
    boolean more = skip + PAGE < things.size();
    return switch (pages) {
      case LINK ->
          new Reply(
              200,
              wrap(items),
              more ? Map.of("Link", "<?at=" + (skip + PAGE) + ">; rel=\"last next\"") : Map.of());
      case PAGE, OFFSET -> new Reply(200, wrap(items));
      case CURSOR ->
          new Reply(200, Map.of("items", items, "to", more ? String.valueOf(skip + PAGE) : ""));
    };
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
