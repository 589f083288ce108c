package dev.loam.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.api.Secret;
import dev.loam.api.WriteOnly;
import dev.loam.api.model.Stable;
import dev.loam.engine.value.Json;
import dev.loam.fixtures.FakeApi;
import dev.loam.schema.Value;
import dev.loam.testing.TestContext;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

class ModelJsonTest {
  record Login(
      Secret<String> token,
      Secret<Map<String, Integer>> pins,
      WriteOnly<String> password,
      Optional<Secret<String>> hint,
      OptionalInt tries,
      Duration lifetime,
      Value extra,
      JsonText policy) {}

  record Made(@Stable long id, List<Part> parts) {}

  record Part(int size) {}

  @org.immutables.value.Value.Immutable
  interface Queue {
    String queueName();

    Optional<Duration> maxAge();

    List<Secret<String>> keys();

    @org.immutables.value.Value.Default
    default int size() {
      return 5;
    }
  }

  private final FakeApi server = new FakeApi();
  private final TestContext context = new TestContext();
  private HttpApi api = HttpApi.at(server.base()).build();

  @AfterEach
  void stop() {
    server.close();
  }

  private Answer answer(String json) throws InterruptedException {
    server.on("GET /a", "200 " + json);
    return api.get("/a").send(context);
  }

  private <T> T roundTrip(T model, Class<T> type, String json) throws InterruptedException {
    server.on("POST /a", "200 " + json);
    T back = api.post("/a").json(model).send(context).as(type);
    assertThat(Json.parse(server.writes().get(0).substring("POST /a ".length())))
        .isEqualTo(Json.parse(json.replace('\'', '"')));
    assertThat(back).isEqualTo(model);
    return back;
  }

  @Test
  void aRecordGoesOutAndComesBackAsItIs() throws InterruptedException {
    Login back =
        roundTrip(
            new Login(
                Secret.of("t"),
                Secret.of(Map.of("a", 1)),
                WriteOnly.of("p"),
                Optional.of(Secret.of("h")),
                OptionalInt.empty(),
                Duration.ofMinutes(90),
                Json.parse("{\"k\": [1.5]}"),
                new JsonText(api.json.readTree("{\"a\": true}"))),
            Login.class,
            "{'token': 't', 'pins': {'a': 1}, 'password': 'p', 'hint': 'h', 'tries': null,"
                + " 'lifetime': 'PT1H30M', 'extra': {'k': [1.5]}, 'policy': {'a': true}}");
    assertThat(back.password().reveal()).contains("p");
  }

  @Test
  void aWriteOnlyWithNoValueIsLeftOutSoThatItClearsNothing() throws InterruptedException {
    record Change(String name, WriteOnly<String> password) {}
    roundTrip(new Change("a", WriteOnly.absent()), Change.class, "{'name': 'a'}");
  }

  @Test
  void aKotlinDataClassNeedsNoJacksonModule() throws InterruptedException {
    roundTrip(
        new Account("a", 1, false, Secret.of("p"), List.of("x")),
        Account.class,
        "{'login': 'a', 'id': 1, 'isPublic': false, 'password': 'p', 'tags': ['x']}");
    assertThat(answer("{'login': 'a', 'id': 1}").as(Account.class))
        .isEqualTo(new Account("a", 1, true, null, List.of()));
  }

  @Test
  void anImmutablesTypeFollowsTheMappersNames() throws InterruptedException {
    api =
        HttpApi.at(server.base())
            .mapper(
                JsonMapper.builder()
                    .propertyNamingStrategy(
                        tools.jackson.databind.PropertyNamingStrategies.SNAKE_CASE)
                    .build())
            .build();
    roundTrip(
        ImmutableQueue.builder()
            .queueName("q")
            .maxAge(Duration.ofDays(1))
            .addKeys(Secret.of("k"))
            .build(),
        Queue.class,
        "{'queue_name': 'q', 'max_age': 'PT24H', 'keys': ['k'], 'size': 5}");
    assertThat(answer("{'queue_name': 'q'}").as(ImmutableQueue.class).size()).isEqualTo(5);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          Made    => {'id': 1, 'parts': [{'size': 'hush'}]} => parts[0].size does not fit the type int
          Made    => {'parts': []}                          => id is missing
          Made    => {'id': null}                           => id is missing
          Account => {'login': 'a', 'id': 'hush'}           => id does not fit the type long
          Account => {'login': 'a'}                         => id is missing
          Account => ['hush']                               => it does not fit the type Account
          """)
  void aMismatchNamesTheFieldAndNotItsValue(String type, String json, String problem)
      throws InterruptedException {
    Answer answer = answer(json);
    Class<?> model = type.equals("Made") ? Made.class : Account.class;
    assertThatThrownBy(() -> answer.as(model)).hasMessageEndingWith(problem).hasNoCause();
  }

  @Test
  void anEnvelopeIsTakenOff() throws InterruptedException {
    Answer answer = answer("{'made': [{'size': 3}], 'a.b': {'size': 4}}");
    assertThat(List.of(answer.at("made.0").as(Part.class), answer.at("a.b").as(Part.class)))
        .containsExactly(new Part(3), new Part(4));
    assertThatThrownBy(() -> answer.at("result").as(Part.class))
        .hasMessageContaining("has nothing at result");
  }
}
