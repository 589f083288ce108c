package dev.loam.authoring;

import static dev.loam.authoring.Fake.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.api.Context;
import dev.loam.api.None;
import dev.loam.api.Provider;
import dev.loam.api.ProviderException;
import dev.loam.api.Secret;
import dev.loam.api.State;
import dev.loam.api.model.Block;
import dev.loam.api.model.Default;
import dev.loam.api.model.Equivalent;
import dev.loam.api.model.IgnoreCase;
import dev.loam.api.model.Key;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.ServerDefault;
import dev.loam.api.model.Stable;
import dev.loam.engine.value.Json;
import dev.loam.schema.Equivalence;
import dev.loam.schema.Value;
import dev.loam.testing.Planned;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Faults that users of other SDKs report. Those of the plugin process are tested beside it. */
class TerraformRulesTest {
  static void on(TestHost host, Provider provider, Consumer<TestResource> test) {
    try (Scenario scenario = Scenario.on(host, provider)) {
      test.accept(scenario.resource("fake_it"));
    }
  }

  record Flags(String name, @Default("false") boolean read, @Default("true") boolean write) {}

  record Flagged(Set<Flags> users, @Block Set<Flags> guest) {}

  @OnTerraforms
  void eachElementOfASetGetsItsOwnDefaults(TestHost host) {
    var fake = new Fake.Plain<Flagged>() {};
    on(
        host,
        fake.provider(),
        it -> {
          it.apply(
              json(
                  "{'users':[{'name':'a','read':true},{'name':'b','write':false}],'guest':[{'name':'c','read':true},{'name':'d'}]}"));
          assertThat(fake.stored.spec())
              .isEqualTo(
                  new Flagged(
                      Set.of(new Flags("a", true, true), new Flags("b", false, false)),
                      Set.of(new Flags("c", true, true), new Flags("d", false, true))));
          it.expectError(
              json("{'users':[{'name':'a'},{'name':'a','write':true}]}"),
              "means the same as another element");
        });
  }

  record Member(String name) {}

  record KeyedMember(@Key String name) {}

  record Members(List<Member> ordered, Set<KeyedMember> keyed, Map<String, Member> named) {}

  record Id(@Stable String id) {}

  record KeyedId(String name, @Stable String id) {}

  record MemberIds(List<Id> ordered, List<KeyedId> keyed, Map<String, Id> named) {}

  @OnTerraforms
  void idsFollowAKeyOrGoUnknownAndNeverGoByPosition(TestHost host) {
    var fake =
        new Fake<Members, MemberIds>() {
          @Override
          MemberIds results(Members spec, Context context) {
            return new MemberIds(
                spec.ordered().stream().map(member -> new Id("id-" + member.name())).toList(),
                spec.keyed().stream()
                    .map(member -> new KeyedId(member.name(), "id-" + member.name()))
                    .toList(),
                spec.named().keySet().stream()
                    .collect(Collectors.toMap(key -> key, key -> new Id("id-" + key))));
          }
        };
    on(
        host,
        fake.provider(),
        it -> {
          it.apply(
              json(
                  "{'ordered':[{'name':'a'},{'name':'b'}],'keyed':[{'name':'a'},{'name':'b'}],'named':{'a':{'name':'x'},'b':{'name':'y'}}}"));
          Value state =
              it.apply(
                  json(
                      "{'ordered':[{'name':'b'}],'keyed':[{'name':'b'},{'name':'c'}],'named':{'b':{'name':'z'}}}"));
          assertThat(Json.print(state).replace('"', '\''))
              .isEqualTo(
                  "{'keyed':[{'id':'id-b','name':'b'},{'id':'id-c','name':'c'}],'named':{'b':{'id':'id-b','name':'z'}},'ordered':[{'id':'id-b','name':'b'}]}");
        });
  }

  record Sized(@Default("1") int size) {}

  record Revision(int revision) {}

  @OnTerraforms
  void aChangeThatOnlyADefaultCausesStillRecomputesResults(TestHost host) {
    var fake =
        new Fake<Sized, Revision>() {
          @Override
          Revision results(Sized spec, Context context) {
            return new Revision(calls.size());
          }
        };
    on(
        host,
        fake.provider(),
        it -> {
          it.apply(Map.of("size", 5));
          assertThat(it.apply(Map.of()).entries()).isEqualTo(json("{'size':1,'revision':2}"));
        });
  }

  record Tags(Optional<List<String>> tags) {}

  @OnTerraforms
  void nullAndEmptyKeepTheUsersFormButRealLossIsDrift(TestHost host) {
    var fake = new Fake.Plain<Tags>() {};
    on(
        host,
        fake.provider(),
        it -> {
          for (String config : List.of("{'tags':[]}", "{'tags':null}")) {
            assertThat(it.apply(json(config)).get("tags").isNull())
                .isEqualTo(config.contains("null"));
            for (Optional<List<String>> answer :
                List.of(Optional.<List<String>>empty(), Optional.of(List.<String>of()))) {
              fake.stored = fake.stored.withSpec(new Tags(answer));
              it.expectPlan(Planned.NOTHING);
            }
          }
          assertThat(fake.calls).containsExactly("create");
          it.apply(json("{'tags':['a']}"));
          fake.stored = fake.stored.withSpec(new Tags(Optional.empty()));
          it.expectPlan(Planned.UPDATE);
        });
  }

  record Names(
      @Replaces @IgnoreCase String declared,
      @IgnoreCase Set<String> aliases,
      Optional<String> undeclared) {}

  @OnTerraforms
  void declaredEquivalenceKeepsTheSpellingAndOtherwiseTheObjectIsKeptAndItsUpdateFails(
      TestHost host) {
    var fake =
        new Fake.Plain<Names>() {
          @Override
          Names keep(Names spec) {
            UnaryOperator<String> lower = text -> text.toLowerCase(Locale.ROOT);
            return new Names(
                lower.apply(spec.declared()),
                spec.aliases().stream().map(lower).collect(Collectors.toSet()),
                spec.undeclared().map(lower));
          }
        };
    on(
        host,
        fake.provider(options -> options.visibleWithin(Duration.ofMillis(200))),
        it -> {
          assertThatThrownBy(() -> it.apply(json("{'declared':'a','undeclared':'Mixed'}")))
              .hasMessageContaining("second plan");
          it.expectError(
              json("{'declared':'a','undeclared':'Mixed'}"),
              "undeclared was accepted, but still reads back as it was before");
          assertThat(
                  it.apply(json("{'declared':'MiXed','aliases':['A','b']}"))
                      .get("declared")
                      .asString())
              .isEqualTo("MiXed");
          assertThat(fake.calls).containsExactly("create", "update", "delete", "create");
          it.expectPlan(json("{'declared':'MIXED','aliases':['A','b']}"), Planned.NOTHING);
        });
  }

  record Large(List<BigInteger> numbers, long exact) {}

  @OnTerraforms
  void largeIntegersStayExact(TestHost host) {
    var fake = new Fake.Plain<Large>() {};
    List<BigInteger> numbers =
        List.of(
            BigInteger.TWO.pow(63), BigInteger.TWO.pow(64), new BigInteger("7227701560655103597"));
    on(
        host,
        fake.provider(),
        it -> {
          assertThat(
                  it.apply(Map.of("numbers", numbers, "exact", 7227701560655103597L))
                      .get("numbers"))
              .hasToString(numbers.toString());
          assertThat(fake.stored.spec()).isEqualTo(new Large(numbers, 7227701560655103597L));
        });
  }

  @OnTerraforms
  void aHalfMadeObjectIsSavedAndTainted(TestHost host) {
    var fake =
        new Fake<Sized, Id>() {
          @Override
          Id results(Sized spec, Context context) {
            if (calls.size() == 1) {
              stored = State.of(spec, new Id("half"));
              context.checkpoint(new Id("half"));
              throw new IllegalStateException("the second call failed");
            }
            return new Id("whole");
          }
        };
    on(
        host,
        fake.provider(),
        it -> {
          it.expectError(Map.of(), "the second call failed");
          it.expectPlan(Map.of(), Planned.REPLACE);
          it.apply(Map.of());
          assertThat(fake.calls).containsExactly("create", "delete", "create");
        });
  }

  record Account(Secret<String> password, int size) {}

  @OnTerraforms
  void aFailedUpdateKeepsThePriorStateOrItsCheckpoint(TestHost host) {
    var fake =
        new Fake.Plain<Account>() {
          @Override
          None results(Account spec, Context context) {
            if (spec.password().reveal().equals("refused")) {
              context.checkpoint(State.of(new Account(Secret.of("first"), spec.size()), None.NONE));
              throw new ProviderException("it will not take " + spec.password().reveal())
                  .at("password");
            }
            return None.NONE;
          }

          @Override
          public Optional<State<Account, None>> read(State<Account, None> last, Context context) {
            return stored == null ? Optional.empty() : Optional.of(last);
          }
        };
    on(
        host,
        fake.provider(),
        it -> {
          it.apply(Map.of("password", "first", "size", 1));
          it.expectError(Map.of("password", "refused", "size", 2), "it will not take (sensitive)");
          it.expectPlan(Map.of("password", "refused", "size", 2), Planned.UPDATE);
          it.expectPlan(Map.of("password", "first", "size", 2), Planned.NOTHING);
        });
  }

  record Accents(String text, Map<String, String> keyed, Set<String> members) {}

  static final class AddsLines implements Equivalence {
    @Override
    public String normalize(String text) {
      return text.strip();
    }

    @Override
    public boolean matches(String wanted, String observed) {
      return observed.lines().toList().containsAll(wanted.lines().toList());
    }
  }

  record Documents(
      @dev.loam.api.model.Json String policy, @Equivalent(AddsLines.class) String settings) {}

  record Merged(String mergedSettings) {}

  @OnTerraforms
  void aDocumentKeepsItsTextWhileTheServerRewritesOrAddsToIt(TestHost host) {
    var fake =
        new Fake<Documents, Merged>() {
          @Override
          Documents keep(Documents spec) {
            return new Documents("{\n \"b\": 2.0,\n \"a\": 1\n}", spec.settings() + "\nadded: 1");
          }

          @Override
          Merged results(Documents spec, Context context) {
            return new Merged(keep(spec).settings());
          }
        };
    on(
        host,
        fake.provider(),
        it -> {
          Value state = it.apply(Map.of("policy", "{\"a\":1,\"b\":2}", "settings", "x: 1\ny: 2"));
          assertThat(state.get("policy").asString()).isEqualTo("{\"a\":1,\"b\":2}");
          assertThat(state.get("merged_settings").asString()).endsWith("added: 1");
          it.expectPlan(Map.of("policy", "{\"a\":1,\"b\":2}", "settings", "x: 1"), Planned.UPDATE);
          it.expectError(
              Map.of("policy", "{\"a\":", "settings", ""), "policy: not valid JSON at line 1");
        });
  }

  static final class Counting implements Equivalence {
    static final AtomicLong CALLS = new AtomicLong();

    @Override
    public String normalize(String text) {
      CALLS.incrementAndGet();
      return text;
    }
  }

  record Host(@Equivalent(Counting.class) String name, @ServerDefault Optional<Integer> port) {}

  record Hosts(@Block Set<Host> host) {}
}
