package dev.loam.authoring;

import static dev.loam.authoring.Fake.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.ProviderException;
import dev.loam.api.Secret;
import dev.loam.api.WriteOnly;
import dev.loam.api.model.AllOrNoneOf;
import dev.loam.api.model.AtMostOneOf;
import dev.loam.api.model.Block;
import dev.loam.api.model.Codec;
import dev.loam.api.model.Default;
import dev.loam.api.model.EncodedBy;
import dev.loam.api.model.Matches;
import dev.loam.api.model.Name;
import dev.loam.api.model.OneOf;
import dev.loam.api.model.Range;
import dev.loam.api.model.ReplaceRule;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.ReplacesIf;
import dev.loam.api.model.ServerDefault;
import dev.loam.api.model.Size;
import dev.loam.api.model.ValidatedBy;
import dev.loam.api.model.Validator;
import dev.loam.engine.value.Json;
import dev.loam.schema.Value;
import dev.loam.schema.WhenUnset;
import dev.loam.testing.Planned;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Each Java type and annotation, from a configuration to the author's code and back. */
class ModelsTest {
  enum Tier {
    FREE,
    PAY_AS_YOU_GO,
    @Name("Gold")
    GOLD
  }

  sealed interface Driver {}

  record AmazonEc2(String zone, Optional<Secret<String>> key) implements Driver {}

  record Docker() implements Driver {}

  static final class Uuids implements Codec<UUID, String> {
    @Override
    public String encode(UUID value) {
      return value.toString();
    }

    @Override
    public UUID decode(String stored) {
      return UUID.fromString(stored);
    }
  }

  @SuppressWarnings("ArrayRecordComponent")
  record Everything(
      boolean on,
      byte tiny,
      short small,
      float ratio,
      double real,
      BigDecimal price,
      Tier tier,
      Duration period,
      Instant since,
      URI link,
      Path file,
      byte[] bytes,
      Value free,
      @EncodedBy(Uuids.class) List<UUID> ids,
      Map<String, List<Integer>> ports,
      Driver driver,
      @Block Optional<Docker> single,
      @Block Map<String, AmazonEc2> labelled) {}

  static final String EVERYTHING =
      "{'on':true,'tiny':-128,'small':300,'ratio':0.1,'real':0.1,'price':0.12345678901234567890123,'tier':'pay_as_you_go','period':'90s','since':'2030-01-31T13:00:00+01:00',"
          + "'link':'HTTP://Example.com/a/../b','file':'a//b/','bytes':'AP8=','free':{'a':[1,'x']},'ids':['0000000A-0000-0000-0000-00000000000B'],'ports':{'web':[80,443]},'driver':{'amazon_ec2':{'zone':'b'}},'single':{},'labelled':{'x':{'zone':'c'}}}";

  @OnTerraforms
  void everyTypeArrivesAsJavaAndTheUsersSpellingStaysInState(TestHost host) {
    var fake = new Fake.Plain<Everything>() {};
    try (Scenario scenario = Scenario.on(host, fake.provider())) {
      Value state = scenario.resource("fake_it").apply(json(EVERYTHING));
      assertThat(fake.stored.spec())
          .usingRecursiveComparison()
          .withEqualsForType(Object::equals, Value.class)
          .isEqualTo(
              new Everything(
                  true,
                  (byte) -128,
                  (short) 300,
                  0.1f,
                  0.1,
                  new BigDecimal("0.12345678901234567890123"),
                  Tier.PAY_AS_YOU_GO,
                  Duration.ofSeconds(90),
                  Instant.parse("2030-01-31T12:00:00Z"),
                  URI.create("HTTP://Example.com/a/../b"),
                  Path.of("a/b"),
                  new byte[] {0, -1},
                  Json.parse("{\"a\":[1,\"x\"]}"),
                  List.of(new UUID(10L << 32, 11)),
                  Map.of("web", List.of(80, 443)),
                  new AmazonEc2("b", Optional.empty()),
                  Optional.of(new Docker()),
                  Map.of("x", new AmazonEc2("c", Optional.empty()))));
      for (String name : List.of("period", "since", "link", "file", "ids")) {
        assertThat(state.get(name)).hasToString(json(EVERYTHING).get(name).toString());
      }
    }
  }

  static final class Ordered implements Validator<Limits> {
    @Override
    public void validate(Limits limits) {
      if (limits.low() > limits.high()) {
        throw new ProviderException("must not be above high").at("low");
      }
    }
  }

  @AtMostOneOf({"name", "tags"})
  @AllOrNoneOf({"user", "key"})
  @ValidatedBy(Ordered.class)
  record Limits(
      @Default("1") @Range(min = 1, max = 9) int low,
      @Default("5") int high,
      @Matches("[a-z]+") Optional<String> name,
      @Size(max = 1) @OneOf({"a", "b"}) List<String> tags,
      Optional<String> user,
      Optional<String> key) {}

  static final class Shrinks implements ReplaceRule<Integer> {
    @Override
    public boolean replaces(Integer before, Integer after) {
      return after < before;
    }
  }

  record Volume(@Replaces String zone) {}

  record Disk(@ReplacesIf(Shrinks.class) int size, Map<String, Volume> volumes) {}

  @OnTerraforms
  void replacementFollowsTheRuleAndNestedMembers(TestHost host) {
    try (Scenario scenario = Scenario.on(host, new Fake.Plain<Disk>() {}.provider())) {
      TestResource disk = scenario.resource("fake_it");
      disk.apply(json("{'size':5,'volumes':{'a':{'zone':'x'}}}"));
      disk.expectPlan(json("{'size':6,'volumes':{'b':{'zone':'y'}}}"), Planned.UPDATE);
      disk.expectPlan(json("{'size':4,'volumes':{'a':{'zone':'x'}}}"), Planned.REPLACE);
      disk.expectPlan(json("{'size':5,'volumes':{'a':{'zone':'y'}}}"), Planned.REPLACE);
    }
  }

  record Filled(
      @ServerDefault Optional<String> kept,
      @ServerDefault(whenUnset = WhenUnset.RESET) Optional<String> reset) {}

  @OnTerraforms
  void aServerDefaultIsFilledInYieldsToTheUserAndIsKeptOrResetWhenUnset(TestHost host) {
    var fake =
        new Fake.Plain<Filled>() {
          @Override
          Filled keep(Filled spec) {
            return new Filled(
                spec.kept().or(() -> Optional.of("server")),
                spec.reset().or(() -> Optional.of("server")));
          }
        };
    try (Scenario scenario = Scenario.on(host, fake.provider())) {
      TestResource it = scenario.resource("fake_it");
      assertThat(it.apply(Map.of()).entries())
          .isEqualTo(json("{'kept':'server','reset':'server'}"));
      assertThat(it.apply(json("{'kept':'user','reset':'user'}")).entries())
          .isEqualTo(json("{'kept':'user','reset':'user'}"));
      assertThat(it.apply(Map.of()).entries()).isEqualTo(json("{'kept':'user','reset':'server'}"));
    }
  }

  record Login(WriteOnly<String> password) {}

  @OnTerraforms
  void aWriteOnlyValueIsSentWhenItsVersionChangesAndIsNeverStored(TestHost host) {
    var fake = new Fake.Plain<Login>() {};
    try (Scenario scenario = Scenario.on(host, fake.provider())) {
      TestResource it = scenario.resource("fake_it");
      assertThat(it.apply(json("{'password':'one','password_version':1}")).entries())
          .isEqualTo(json("{'password':null,'password_version':1}"));
      it.expectPlan(json("{'password':'two','password_version':1}"), Planned.NOTHING);
      it.apply(json("{'password':'two','password_version':2}"));
      assertThat(fake.stored.spec().password().reveal()).contains("two");
    }
  }
}
