package dev.loam.samples.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.value.Json;
import dev.loam.fixtures.FakeApi;
import dev.loam.testing.Planned;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RestObjectTest {
  private static final String HOST = "200 {'id': 7, 'name': 'a', 'status': 'running'}";

  private final FakeApi api =
      new FakeApi()
          .on("GET /hosts", "200 []")
          .on("GET /hosts/7", HOST)
          .on("DELETE /hosts/7", "204");
  private final Scenario scenario =
      Scenario.on(
          TestHost.IN_PROCESS,
          new RestProvider(),
          Map.of("base_url", api.base(), "username", "u", "password", "p"));
  private final TestResource it = scenario.resource("rest_object");

  @AfterEach
  void stop() {
    api.on("GET /hosts/7", "404");
    try (api) {
      scenario.close();
    }
  }

  private static Map<String, Object> host(String more) {
    Map<String, Object> arguments =
        new HashMap<>(Map.of("path", "/hosts", "data", Map.of("name", "a")));
    arguments.putAll(Json.parse(("{" + more + "}").replace('\'', '"')).entries());
    return arguments;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "201 {'id': 7}",
        "201 | Location: /hosts/7",
        "303 | Location: http://inner.invalid/hosts/7",
        "201 {'result': {'id': 7}}",
        "201 [{'id': 7}]",
        "200 {'id': 'request-1', 'host': {'id': 7, 'name': 'a'}}",
        "201 {'owner': {'id': 1}} | Location: /hosts/7",
        "200 [{'id': 6, 'name': 'b'}, {'id': 7, 'name': 'a'}]",
        "202 {'id': 7}",
        "202 | Location: /hosts/7"
      })
  void theIdIsFoundWhereverItIs(String answer) {
    api.on("POST /hosts", answer);
    assertThat(it.apply(host("")).get("location").asString()).isEqualTo("/hosts/7");
    assertThat(api.headers.get(0).getFirst("Authorization")).isEqualTo("Basic dTpw");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "303 | Location: /hosts/7",
        "200 {'id': 6, 'status': 'done', 'resource_id': 7}",
        "200 {'done': true, 'result': {'id': 7}}"
      })
  void aJobIsWaitedForAndItsOwnIdIsNotTakenForTheObjects(String ended) {
    api.on("POST /hosts", "202 {'id': 6} | Location: /jobs/6")
        .on("GET /jobs/6", "202", "200 {'id': 6, 'status': 'RUNNING'}", ended)
        .on("GET /hosts/6", "200 {'id': 6, 'name': 'theirs'}");
    assertThat(it.apply(host("")).get("id").asString()).isEqualTo("7");
    api.on("DELETE /hosts/7", "202").on("GET /hosts/7", HOST, HOST, HOST, "404");
    it.destroy();
    assertThat(api.requests).endsWith("GET /hosts/7", "GET /hosts", "GET /hosts/7");
  }

  @Test
  void aJobCanBeDescribedAndItsFailureIsNoRejection() {
    Map<String, Object> arguments =
        host(
            "'job': {'path': '/jobs/{id}', 'status_key': 'phase', 'done': ['ok'], 'failed':"
                + " ['bad'], 'result_key': 'made'}");
    api.on("POST /hosts", "200 {'id': 'j'}")
        .on(
            "GET /jobs/j",
            "200 {'phase': 'bad'}",
            "200 {'phase': 'busy'}",
            "200 {'phase': 'ok', 'made': 7}");
    it.expectError(arguments, "job ended as bad");
    assertThat(it.apply(arguments).get("id").asString()).isEqualTo("7");
  }

  @Test
  void driftIsSeenInAWrappedAnswer() {
    api.on("POST /hosts", "201 {'result': {'id': 7, 'name': 'a'}}")
        .on("GET /hosts/7", "200 {'ok': true, 'result': {'id': 7, 'name': 'a'}}");
    it.apply(host(""));
    api.on("GET /hosts/7", "200 {'ok': true, 'result': {'id': 7, 'name': 'b'}}");
    it.expectPlan(Planned.UPDATE);
  }

  @Test
  void anObjectThatIsOnlyListedIsFoundOnAnyPageAndGoneOnlyAfterTheLast() {
    api.on("POST /hosts", "204")
        .on(
            "GET /all",
            "200 {'items': [{'id': 6, 'name': 'b'}]} | Link: </all?page=2>; rel=\"next\"")
        .on("GET /all?page=2", "200 {'items': [{'id': 7, 'name': 'a'}]}")
        .on("POST /remove?id=7", "200");
    Map<String, Object> arguments =
        host(
            "'search_key': 'name', 'read': {'path': '/all'}, 'delete': {'method': 'post', 'path':"
                + " '/remove?id={id}'}");
    assertThat(it.apply(arguments).get("id").asString()).isEqualTo("7");
    api.on("GET /all?page=2", "200 {'items': [], 'has_more': true}");
    it.expectError(arguments, "has more pages");
    api.on("GET /all?page=2", "200 {'items': []}");
    it.expectPlan(Planned.CREATE);
  }

  @Test
  void aPutNeverOverwritesWhatIsThere() {
    it.expectError(host("'create_method': 'put', 'data': {'id': 7}"), "a PUT would overwrite it");
    assertThat(api.writes()).isEmpty();
  }

  @Test
  void onlyTrackedKeysAreRemovedAndAListKeepsItsNulls() {
    api.on("POST /hosts", "201 {'id': 7}").on("PATCH /hosts/7", "200");
    it.apply(host("'data': {'name': 'a', 'labels': {'mine': 'x'}, 'empty': {}}"));
    api.on("GET /hosts/7", "200 {'id': 7, 'name': 'a', 'rules': [{'k': null}]}");
    it.apply(host("'data': {'name': 'a', 'rules': [{'k': null}]}"));
    assertThat(Json.parse(api.writes().get(1).split(" ", 3)[2]))
        .isEqualTo(Json.parse("{\"labels\": {\"mine\": null}, \"rules\": [{\"k\": null}]}"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "201 {'thanks': true}",
        "200 <html></html>",
        "303 | Location: /login",
        "504",
        "0",
        "202 {'ticket': 1}"
      })
  void noLaterApplyRepeatsACreateThatMayHaveWorked(String answer) {
    api.on("POST /hosts", answer);
    it.expectError(host(""), "terraform state rm");
    it.expectError(host(""), "did not finish");
    assertThatThrownBy(it::destroy).hasMessageContaining("did not finish");
    assertThat(api.writes()).hasSize(1);
  }

  @Test
  void aServerErrorThatLeftTheListEmptyIsARejection() {
    api.on("POST /hosts", "500", "201 {'id': 7}");
    it.expectError(host(""), "HTTP 500");
    assertThat(it.apply(host("")).get("id").asString()).isEqualTo("7");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          made.0.id => {'made': [{'id': 7}]}                         => {'id': 7, 'name': 'NAME'}
          result.id => {'ok': true, 'result': {'id': 7, 'name': 'a'}} => {'ok': true, 'result': {'id': 7, 'name': 'NAME'}}
          """)
  void anIdKeyMayLeadThroughAnEnvelopeAndDriftIsStillSeen(String key, String made, String read) {
    api.on("POST /hosts", "201 " + made).on("GET /hosts/7", "200 " + read.replace("NAME", "a"));
    it.apply(host("'id_key': '" + key + "'"));
    api.on("GET /hosts/7", "200 " + read.replace("NAME", "b"));
    it.expectPlan(Planned.UPDATE);
  }

  @ParameterizedTest
  @CsvSource({"/lamps/, /lamps/7/", "/lamps?v=1, /lamps/7?v=1"})
  void aPathMayEndInASlashOrAQuery(String path, String location) {
    api.on("POST " + path, "201 | Location: " + location)
        .on("GET " + location, HOST)
        .on("DELETE " + location, "204")
        .on("GET " + path, "200 []")
        .then("DELETE " + location, () -> api.on("GET " + location, "404"));
    assertThat(it.apply(host("'path': '" + path + "'")).get("location").asString())
        .isEqualTo(location);
  }

  @Test
  void noPathReachesAParent() {
    it.expectError(
        host("'create_method': 'put', 'data': {'id': '..'}"),
        "a PUT would reach the collection or its parent");
    it.expectError(host("'path': '/hosts/%2E%2e/'"), "has no . or .. segment");
    assertThat(api.requests).isEmpty();
  }

  @Test
  void aListCanBePagedByACursor() {
    api.on("POST /hosts", "201 {'id': 7}")
        .on("GET /all", "200 {'items': [{'id': 6}], 'to': 'c', 'total': 2}")
        .on("GET /all?from=c", "200 {'items': [{'id': 7, 'name': 'a'}], 'total': 2}");
    it.apply(
        host(
            "'read': {'path': '/all'}, 'paging': {'cursor_parameter': 'from', 'cursor_key':"
                + " 'to'}"));
    api.on("GET /all?from=c", "200 {'items': [{'id': 8}], 'total': 2}");
    it.expectPlan(Planned.CREATE);
  }

  @Test
  void aDeleteThatIsSentToALoginPageForgetsNothing() {
    api.on("POST /hosts", "201 {'id': 7}").on("DELETE /hosts/7", "303 | Location: /login");
    it.apply(host(""));
    assertThatThrownBy(it::destroy).hasMessageContaining("still there");
  }
}
