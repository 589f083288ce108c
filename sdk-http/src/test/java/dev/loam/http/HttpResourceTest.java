package dev.loam.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.api.Operation;
import dev.loam.api.Provider;
import dev.loam.api.Registry;
import dev.loam.api.Secret;
import dev.loam.api.WriteOnly;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.ServerDefault;
import dev.loam.api.model.Stable;
import dev.loam.engine.value.Json;
import dev.loam.fixtures.FakeApi;
import dev.loam.schema.Value;
import dev.loam.schema.WhenUnset;
import dev.loam.testing.Planned;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpResourceTest {
  record Rule(
      String port, @ServerDefault Optional<String> protocol, Optional<Secret<String>> key) {}

  record Spec(
      @Replaces String org,
      String name,
      @ServerDefault(whenUnset = WhenUnset.RESET) Optional<String> color,
      @ResetTo("30") Optional<Integer> days,
      @SentWith(Operation.UPDATE) Optional<Boolean> locked,
      @ReadAs("owner.login") Optional<String> owner,
      Optional<Secret<String>> token,
      WriteOnly<String> password,
      Map<String, String> labels,
      List<Rule> rules) {}

  record Status(@Stable long id, Optional<Secret<String>> made) {}

  record Id(String org, long id) {}

  record Org(String org) {}

  static final class Things extends CrudResource<Id, Org, Spec, Status> {
    Things(HttpApi api, Endpoints endpoints) {
      super(api, endpoints);
    }
  }

  private static final String THING = "{'id': 7, 'name': 'a'}";

  private final FakeApi server =
      new FakeApi()
          .on("GET /o/things", "200 []")
          .on("POST /o/things", "201 " + THING)
          .on("GET /o/things/7", "200 " + THING)
          .on("DELETE /o/things/7", "204");
  private final Endpoints endpoints = Endpoints.at("/{org}/things/{id}").unique("name");
  private final Scenario scenario =
      Scenario.on(
          TestHost.IN_PROCESS,
          new Provider() {
            @Override
            public String name() {
              return "x";
            }

            @Override
            public void define(Registry registry) {
              registry
                  .resource(
                      "thing",
                      Things.class,
                      () -> new Things(HttpApi.at(server.base()).build(), endpoints))
                  .visibleWithin(Duration.ZERO);
            }
          });
  private final TestResource it = scenario.resource("x_thing");

  @AfterEach
  void stop() {
    server.close();
  }

  private static Map<String, Value> thing(String more) {
    return Json.parse(
            ("{'org': 'o', 'name': 'a'" + (more.isEmpty() ? "" : ", ") + more + "}")
                .replace('\'', '"'))
        .entries();
  }

  private void has(String more) {
    server.on("GET /o/things/7", "200 {'id': 7, 'name': 'a', " + more + "}");
  }

  private void assertSent(String body) {
    String last = server.writes().get(server.writes().size() - 1);
    assertThat(Json.parse(last.split(" ", 3)[2])).isEqualTo(Json.parse(body.replace('\'', '"')));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "201 {'id': 7}",
        "201 | Location: http://inner.invalid/o/things/7",
        "303 | Location: /o/things/7",
        "202 {'id': 6} | Location: /jobs/6",
        "202 | Location: /o/things/7"
      })
  void theNewIdIsInTheAnswerOrItsLocationAndIsNeverAJobs(String answer) {
    server
        .on("POST /o/things", answer)
        .on("GET /jobs/6", "200 {'id': 6, 'done': true, 'response': {'id': 7}}");
    assertThat(it.apply(thing("")).get("id")).isEqualTo(Value.of(7));
  }

  @ParameterizedTest
  @ValueSource(strings = {"204", "200 thanks", "0", "504", "500", "202 {'id': 6}"})
  void anObjectWhoseAnswerIsStrangeOrLostIsFoundByItsName(String answer) {
    server.on("POST /o/things", answer).on("GET /o/things", "200 []", "200 [" + THING + "]");
    assertThat(it.apply(thing("")).get("id")).isEqualTo(Value.of(7));
    assertThat(server.writes()).hasSize(1);
  }

  @Test
  void envelopesAndTheIdsPlaceCanBeNamed() {
    endpoints.envelope("data").idAt("made.0.id").requestEnvelope(Operation.CREATE, "thing");
    server
        .on("POST /o/things", "200 {'id': 1, 'made': [{'id': 7}]}")
        .on("GET /o/things/7", "200 {'data': " + THING + "}");
    assertThat(it.apply(thing("")).get("id")).isEqualTo(Value.of(7));
    assertSent("{'thing': {'name': 'a', 'labels': {}, 'rules': []}}");
    server.on("GET /o/things/7", "200 {'data': {'id': 7, 'name': 'b'}}");
    it.expectPlan(Planned.UPDATE);
    server.on("GET /o/things/7", "200 {'ok': false}");
    it.expectError(thing(""), "has no JSON object at data");
  }

  @Test
  void anObjectThatIsThereIsNotTakenOver() {
    server.on("GET /o/things", "200 [" + THING + "]");
    it.expectError(thing(""), "exists already");
    assertThat(server.writes()).isEmpty();
  }

  @Test
  void anObjectThatWasNeverFoundIsNotMadeAgain() {
    server.on("POST /o/things", "201 {'id': 8}");
    assertThatThrownBy(() -> it.apply(thing(""))).isInstanceOf(AssertionError.class);
    it.expectError(thing(""), "has never been found");
    assertThat(server.writes()).hasSize(1);
  }

  @Test
  void aLostCreateThatMadeNothingIsSentAgainByTheNextApply() {
    server.on("POST /o/things", "502", "201 " + THING);
    it.expectError(thing(""), "may have made an object");
    assertThat(it.apply(thing("")).get("id")).isEqualTo(Value.of(7));
  }

  @Test
  void aFailedJobThatLeftNothingIsARejection() {
    server
        .on("POST /o/things", "202 | Operation-Location: /jobs/6", "201 " + THING)
        .on("GET /jobs/6", "200 {'status': 'Failed'}");
    it.expectError(thing(""), "job ended as Failed");
    assertThat(it.apply(thing("")).get("id")).isEqualTo(Value.of(7));
  }

  @Test
  void whatNeverComesBackAsItWasSentIsNoDriftAndWhatOnceDidIs() {
    String rules =
        "'rules': [{'port': '2', 'protocol': 'udp', 'key': '****'}, {'port': '1', 'protocol':"
            + " 'tcp'}]";
    server.on("POST /o/things", "201 {'id': 7, 'made': 'once'}");
    has(
        "'token': '****', 'made': '****', 'color': 'grey', 'days': 0, 'labels': {'k': 'v',"
            + " 'theirs': 'x'}, 'owner': {'login': 'me'}, "
            + rules);
    Value state =
        it.apply(
            thing(
                "'token': 'hush', 'password': 'word', 'owner': 'me', 'labels': {'k': 'v'}, 'rules':"
                    + " [{'port': '1'}, {'port': '2', 'key': 'k'}]"));
    assertSent(
        "{'name': 'a', 'token': 'hush', 'password': 'word', 'owner': 'me', 'labels': {'k': 'v'},"
            + " 'rules': [{'port': '1'}, {'port': '2', 'key': 'k'}]}");
    assertThat(
            List.of(
                state.get("made"),
                state.get("color"),
                state.get("rules").elements().get(1).get("protocol")))
        .map(Value::asString)
        .containsExactly("once", "grey", "udp");

    for (String tampered :
        List.of(
            "'labels': {'k': 'v'}, " + rules,
            "'owner': {'login': 'me'}, 'labels': {}, " + rules,
            "'owner': {'login': 'me'}, 'labels': {'k': 'v'}, 'rules': [{'port': '1'}]")) {
      has(tampered);
      it.expectPlan(Planned.UPDATE);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          PATCH => CHANGES    => NULL  => {'color': null, 'days': 30, 'labels': {'a': null, 'b': '2'}}
          PATCH => CHANGES    => EMPTY => {'color': '', 'days': 30, 'labels': {'b': '2'}}
          POST  => ALL        => OMIT  => {'name': 'a', 'days': 30, 'labels': {'b': '2'}, 'rules': []}
          PUT   => MERGED     => OMIT  => {'id': 7, 'name': 'a', 'days': 30, 'labels': {'b': '2', 'theirs': 'x'}, 'rules': [], 'unknown': 1.10}
          PATCH => JSON_PATCH => NULL  => [{'op': 'remove', 'path': '/color'}, {'op': 'add', 'path': '/days', 'value': 30}, {'op': 'add', 'path': '/labels', 'value': {'b': '2'}}]
          """)
  void anUpdateIsSentAndAFieldIsClearedAsTheEndpointsSay(
      String method, Endpoints.Send send, Endpoints.Clear clear, String body) {
    endpoints.update(method).send(send).clearWith(clear);
    has("'color': 'red', 'days': 1, 'labels': {'a': '1', 'theirs': 'x'}, 'unknown': 1.10");
    it.apply(thing("'color': 'red', 'days': 1, 'labels': {'a': '1'}"));
    server
        .on(method + " /o/things/7", "204")
        .then(method + " /o/things/7", () -> has("'labels': {'b': '2', 'theirs': 'x'}"));
    it.apply(thing("'labels': {'b': '2'}"));
    assertSent(body);
  }

  @Test
  void aWriteOnlyValueIsSentOnlyWithANewVersion() {
    server.on("PATCH /o/things/7", "204");
    it.apply(thing("'password': 'one', 'password_version': 1"));
    it.apply(thing("'password': 'two', 'password_version': 1, 'token': 't'"));
    assertSent("{'token': 't'}");
    it.apply(thing("'password': 'two', 'password_version': 2, 'token': 't'"));
    assertSent("{'password': 'two'}");
  }

  @Test
  void whatOnlyTheUpdateTakesIsSentInASecondCall() {
    server.on("PATCH /o/things/7", "204");
    it.apply(thing("'locked': true"));
    assertThat(server.writes())
        .containsExactly(
            "POST /o/things {\"name\":\"a\",\"labels\":{},\"rules\":[]}",
            "PATCH /o/things/7 {\"locked\":true}");
  }

  @Test
  void anUpdateThatDidNotTakeIsNoSuccess() {
    server.on("PATCH /o/things/7", "204");
    has("'color': 'red'");
    it.apply(thing("'color': 'red'"));
    it.expectError(
        thing("'color': 'blue'"), "color was accepted, but still reads back as it was before");
  }

  @Test
  void aDeleteThatIsNoPlain204IsReadBack() {
    it.apply(thing(""));
    server
        .on("DELETE /o/things/7", "200 " + THING)
        .on("GET /o/things/7", "200 " + THING, "200 " + THING, "404");
    it.destroy();
    assertThat(server.requests).endsWith("GET /o/things/7", "GET /o/things", "GET /o/things/7");
  }

  @Test
  void aListMayHaveOnlyIdsAndAnImportLeavesSecretsUnset() {
    server.on("GET /o/things", "200 {'data': {'keys': [7]}}");
    has("'token': 'sk-...abcd'");
    assertThat(scenario.list(Things.class, new Org("o")))
        .singleElement()
        .satisfies(
            found -> {
              assertThat(found.spec().org() + found.spec().name()).isEqualTo("oa");
              assertThat(found.spec().token()).isEmpty();
            });
  }

  @Test
  void aListWhoseItemsLackTheNameProvesNoAbsence() {
    server.on("GET /o/things", "200 [{'id': 7, 'title': 'a'}]");
    it.expectError(thing(""), "No item of GET /{org}/things has name");
  }

  @Test
  void aKeyThatAnUpdateFailedToRemoveIsNoSuccess() {
    has("'labels': {'a': '1', 'b': '2'}");
    it.apply(thing("'labels': {'a': '1', 'b': '2'}"));
    server.on("PATCH /o/things/7", "204");
    it.expectError(thing("'labels': {'a': '1'}"), "labels");
    it.expectPlan(thing("'labels': {'a': '1'}"), Planned.UPDATE);
  }
}
