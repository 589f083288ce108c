package dev.loam.openapi;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.api.Provider;
import dev.loam.engine.lifecycle.ProviderSchema;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.fixtures.FakeApi;
import dev.loam.fixtures.Io;
import dev.loam.schema.Attribute;
import dev.loam.schema.Value;
import dev.loam.schema.WhenUnset;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GeneratorTest {
  private static final Path SHOP = Path.of("src/test/resources/shop/shop.yaml");

  @TempDir static Path shared;
  private static GeneratedProject shop;
  private static Provider provider;
  private static ProviderSchema schema;

  @TempDir Path directory;

  @BeforeAll
  static void build() {
    shop = new GeneratedProject(shared).init(SHOP, "shop");
    provider = shop.provider();
    schema = new ProviderDefinition(provider, "").schema();
  }

  private static Attribute category(String name) {
    return schema.resource("shop_category").schema().attribute(name).orElseThrow();
  }

  @Test
  void initListsWhatItFoundAndSaysWhatItGuessedAndLeftOut() {
    assertThat(Io.read(shop.config()))
        .endsWith(
            "resources:\n"
                + "  category: /categories/{categoryId}\n"
                + "  price: /categories/{id}/prices/{priceId}\n");
    assertThat(shop.printed)
        .contains(
            "/reports/{id}: it can only be read",
            "shop.yaml:",
            "nothing is fetched",
            "api_token is taken to be secret",
            "children is JSON text, since it contains itself",
            "{categoryId} in its path is the field id",
            "under data",
            "add unique: name");
    assertThat(Io.read(shop.generate().resolve("com/acme/shop/CategoryResource.java")))
        .doesNotContain(".unique(");
    assertThat(shared.resolve("api/parts/parts.yaml")).exists();
  }

  @Test
  void theDocumentsTextStaysText() {
    assertThat(Io.read(shop.generate().resolve("com/acme/shop/CategoryResource.java")))
        .matches("\\p{ASCII}*");
    assertThat(category("n2fa_code").constraints())
        .anyMatch(rule -> rule.description().contains("a\\\"b"));
    assertThat(schema.resource("shop_category").schema().description())
        .isEqualTo("A \"shelf\" */ \\u0022); System.exit(1); // $L $S \u00e9 \ud83d\ude00");
  }

  @Test
  void eachFieldHasTheUseThatTheDocumentImplies() {
    assertThat(category("name").isRequired()).isTrue();
    assertThat(category("id").isStable()).isTrue();
    assertThat(
            Stream.of("api_token", "pin", "token_type", "class")
                .filter(name -> category(name).isSensitive()))
        .containsExactly("api_token", "pin");
    assertThat(category("category_count").serverDefault()).contains(WhenUnset.RESET);
    assertThat(category("source").nested().type().attributes()).containsOnlyKeys("url", "bucket");
    assertThat(schema.resource("shop_price").identity().description()).isEqualTo("category_id/id");
    assertThat(schema.resource("shop_price").can(ResourceType.Ability.UPDATE)).isFalse();
    assertThat(schema.settings().type().attributes())
        .containsKeys("base_url", "api_key", "token", "client_id")
        .doesNotContainKey("password");
  }

  @Test
  void aGeneratedResourceSpeaksAsItsDocumentSaysAndHoldsOnlyUsersToItsBounds() {
    String stored =
        "200 {'data': {'id': 7, 'name': 'a', 'count': %s, 'pin': '***', 'extra': {'k': 1, 'theirs':"
            + " 2}, 'source': {'bucket': 'b', 'depth': 1}}}";
    try (FakeApi server = new FakeApi()) {
      server
          .on("GET /v2/categories?name=a", "200 {'items': [], 'nextPageToken': 'n'}")
          .on("GET /v2/categories?name=a&page_token=n", "200 {}")
          .on("POST /v2/categories", "201 | Location: /v2/categories/7")
          .on("GET /v2/categories/7", stored.formatted(5))
          .on("PATCH /v2/categories/7", "204")
          .then(
              "PATCH /v2/categories/7",
              () -> server.on("GET /v2/categories/7", stored.formatted(0)));
      try (Scenario scenario =
          Scenario.on(
              TestHost.IN_PROCESS,
              provider,
              Map.of("base_url", server.base(), "api_key", "hush"))) {
        TestResource it = scenario.resource("shop_category");
        Map<String, Object> arguments =
            new HashMap<>(
                Map.of(
                    "name",
                    "a",
                    "pin",
                    "1234",
                    "category_count",
                    5,
                    "extra",
                    "{\"k\": 1}",
                    "source",
                    Map.of("bucket", Map.of("bucket", "b"))));
        it.expectError(Map.of("name", "A"), "must match");
        it.expectError(Map.of("name", "a", "category_count", 0), "at least 1");
        it.apply(arguments);
        arguments.remove("category_count");
        assertThat(it.apply(arguments).get("category_count")).isEqualTo(Value.of(0));
        assertThat(server.writes())
            .containsExactly(
                "POST /v2/categories"
                    + " {\"name\":\"a\",\"count\":5,\"pin\":\"1234\",\"extra\":{\"k\":1},\"source\":{\"bucket\":\"b\"}}",
                "PATCH /v2/categories/7"
                    + " {\"name\":\"a\",\"count\":3,\"pin\":\"1234\",\"extra\":{\"k\":1},\"source\":{\"bucket\":\"b\",\"depth\":1}}");
        assertThat(server.headers)
            .allMatch(headers -> headers.getFirst("X-Api-Key").equals("hush"));
        it.abandon();
      }
    }
  }

  @Test
  void theSameInputsGiveTheSameBytesAndWhatIsUnchangedIsNotWritten() throws IOException {
    GeneratedProject again = new GeneratedProject(directory).init(SHOP, "shop");
    Path file = again.generate().resolve("com/acme/shop/CategoryResource.java");
    assertThat(Io.files(again.generate()).stream().map(Io::read))
        .containsExactlyInAnyOrderElementsOf(
            Io.files(shop.generate()).stream().map(Io::read).toList());
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    Io.write(again.config(), Io.read(again.config()).replaceFirst("  price: .*\n", ""));
    assertThat(again.generate().resolve("com/acme/shop/PriceResource.java")).doesNotExist();
    assertThat(Files.getLastModifiedTime(file).toMillis()).isZero();
    assertThat(again.run("discover", directory)).isZero();
    assertThat(again.printed)
        .contains("  price: /categories/{id}/prices/{priceId}")
        .doesNotContain("  category:");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          /categoris/{id}                                                     => has no path /categoris/{id}
          /reports/{id}                                                       => nothing creates it
          {path: "/categories/{id}", fields: {nmae: {secret: true}}}          => has no field nmae in this resource. Did you mean name?
          {path: "/categories/{id}", fields: {name: {secrte: true}}}          => Did you mean secret?
          {path: "/categories/{id}", fields: {name: {set: true}}}             => name is not a list
          {path: "/categories/{id}", fields: {id: {secret: true}}}            => cannot be secret
          {path: "/categories/{id}", update: "PUT /categories/{id}"}          => the document has no PUT /categories/{id}
          {path: "/categories/{id}", parameters: {slug: name}}                => no path of this resource has the parameter slug
          {path: "/categories/{id}", send: some}                              => send must be one of changes, all
          {path: "/categories/{id}", paging: {cursor: c}}                     => cursor with next
          {path: "/categories/{id}", class: "a.B); System.exit(1"}            => must be the name of a Java class
          {unique: name}                                                      => needs path
          """)
  void aStaleOrMistypedEntryFailsWithItsLine(String entry, String problem) {
    GeneratedProject project = new GeneratedProject(directory).init(SHOP, "shop");
    Io.write(
        project.config(),
        Io.read(project.config()).replaceFirst("  price: .*\n", "") + "  other: " + entry + "\n");
    assertThatThrownBy(project::generate).hasMessageContainingAll("loam-openapi.yaml:7", problem);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          {"openapi": "3.2.0", "paths": {}}      => api.yaml:1: version 3.2.0 is not supported
          {"paths": {}}                          => not an OpenAPI document
          {"openapi": "3.0.0"                    => not valid YAML
          {"swagger": "2.0", "paths": []}        => paths must be a map
          {"swagger": "2.0", "paths": {"/a/{id}": {"$ref": "#/paths/~1a~1{id}"}}} => leads back to itself
          {"swagger": "2.0", "paths": {"/a/{id}": {"$ref": "gone.yaml"}}}         => gone.yaml, which is not a file
          {"swagger": "2.0", "paths": {"/a\\" + x": {}}}                          => only the characters of a URL
          """)
  void aMalformedDocumentGetsAnErrorWithItsPlaceAndNothingIsWritten(
      String document, String problem) {
    GeneratedProject project = new GeneratedProject(directory.resolve("out"));
    assertThat(
            project.run(
                "init",
                Io.write(directory.resolve("api.yaml"), document),
                "--name",
                "a",
                "--out",
                project.directory))
        .isOne();
    assertThat(project.printed).contains("api.yaml:1", problem);
    assertThat(project.directory).doesNotExist();
  }

  @Test
  void initOverwritesNothing() {
    Io.write(directory.resolve("pom.xml"), "mine");
    assertThat(
            new GeneratedProject(directory).run("init", SHOP, "--name", "shop", "--out", directory))
        .isOne();
    assertThat(Io.files(directory)).hasSize(1);
  }

  @Test
  void schemasThatAllReferToEachOtherEndAsJson() {
    String properties =
        IntStream.range(0, 12)
            .mapToObj(i -> "p%d: {$ref: '#/definitions/T%d'}".formatted(i, i))
            .collect(joining(", "));
    Path document =
        Io.write(
            directory.resolve("api.yaml"),
            """
            swagger: "2.0"
            paths:
              /things/{id}:
                get: {responses: {200: {schema: {$ref: "#/definitions/T0"}}}}
                put: {parameters: [{name: body, in: body, schema: {$ref: "#/definitions/T0"}}]}
                delete: {}
            definitions:
            """
                + IntStream.range(0, 12)
                    .mapToObj(i -> "  T%d: {properties: {%s}}\n".formatted(i, properties))
                    .collect(joining()));
    Provider tangled =
        new GeneratedProject(directory.resolve("out")).init(document, "a").provider();
    assertThat(
            new ProviderDefinition(tangled, "").schema().resource("a_thing").schema().attributes())
        .hasSize(13)
        .noneMatch(Attribute::isNested);
  }

  @Test
  void aContractsFailureSaysWhichLineWouldMendIt() {
    try (FakeApi server =
        new FakeApi().on("GET /v2/categories", "200 {}").on("*", "422 {'error': 'no'}")) {
      DynamicTest category =
          new OpenApiContract(shop.config(), () -> provider, Map.of("base_url", server.base()))
              .on(TestHost.IN_PROCESS)
              .findFirst()
              .orElseThrow();
      assertThatThrownBy(category.getExecutable()::execute)
          .hasMessageContainingAll(
              "category failed in creating it",
              "loam-openapi.yaml:6",
              "add under tests: category: {create:");
    }
  }

  @Test
  void aRemovedBoolIsNeverTakenToBeFalse() {
    Path document =
        Io.write(
            directory.resolve("users.yaml"),
            """
            openapi: 3.0.0
            paths:
              /users/{name}:
                put: {requestBody: &body {content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}}}
                patch: {requestBody: *body}
                get: {responses: {200: *body}}
                delete: {}
            components:
              schemas:
                User:
                  properties:
                    active: {type: boolean}
                    admin: {type: boolean, default: false}
                    title: {type: string}
            """);
    GeneratedProject project = new GeneratedProject(directory.resolve("out")).init(document, "hr");
    assertThat(project.printed).contains("keep their values when a user removes them: active");
    var user = new ProviderDefinition(project.provider(), "").schema().resource("hr_user").schema();
    assertThat(
            Stream.of("active", "admin", "title")
                .map(name -> user.attribute(name).orElseThrow().serverDefault().orElseThrow()))
        .containsExactly(WhenUnset.KEEP, WhenUnset.RESET, WhenUnset.RESET);
  }
}
