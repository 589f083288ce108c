package dev.loam.authoring;

import static dev.loam.authoring.Fake.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.api.Context;
import dev.loam.api.model.Block;
import dev.loam.api.model.Key;
import dev.loam.api.model.Stable;
import dev.loam.engine.binding.Model;
import dev.loam.schema.Value;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import dev.loam.testing.TestResource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value.Immutable;
import org.junit.jupiter.api.Test;

/** A provider written with Immutables, whose rules get ids from the server. */
class FirewallTest {
  @Immutable
  interface Rule {
    @Key
    String name();

    @org.immutables.value.Value.Default
    default int port() {
      return 443;
    }

    Optional<String> comment();
  }

  @Immutable
  abstract static class AbstractFirewall {
    @Block
    abstract List<Rule> getRule();

    abstract Map<String, String> labels();

    @org.immutables.value.Value.Derived
    int size() {
      return getRule().size();
    }
  }

  @Immutable
  interface RuleStatus {
    String name();

    @Stable
    int id();
  }

  @Immutable
  interface FirewallStatus {
    List<RuleStatus> rule();
  }

  static final class Firewalls extends Fake<AbstractFirewall, FirewallStatus> {
    private final Map<String, Integer> ids = new HashMap<>();

    @Override
    FirewallStatus results(AbstractFirewall spec, Context context) {
      // The server lists rules in an order of its own.
      return ImmutableFirewallStatus.builder()
          .rule(
              spec.getRule().stream()
                  .map(Rule::name)
                  .sorted()
                  .map(
                      name ->
                          ImmutableRuleStatus.builder()
                              .name(name)
                              .id(ids.computeIfAbsent(name, any -> ids.size() + 1))
                              .build())
                  .toList())
          .build();
    }
  }

  @OnTerraforms
  void idsFollowTheirRulesThroughInsertReorderAndRemoval(TestHost host) {
    try (Scenario scenario = Scenario.on(host, new Firewalls().provider())) {
      TestResource firewall = scenario.resource("fake_it");
      assertThat(rules(firewall, "{'name':'ssh','port':22},{'name':'web'}"))
          .containsExactly("ssh 1 22", "web 2 443");
      assertThat(
              rules(firewall, "{'name':'dns','port':53},{'name':'ssh','port':22},{'name':'web'}"))
          .containsExactly("dns 3 53", "ssh 1 22", "web 2 443");
      assertThat(
              rules(firewall, "{'name':'web'},{'name':'dns','port':53},{'name':'ssh','port':2222}"))
          .containsExactly("web 2 443", "dns 3 53", "ssh 1 2222");
      assertThat(rules(firewall, "{'name':'ssh','port':2222}")).containsExactly("ssh 1 2222");
      firewall.expectError(
          json("{'rule':[{'name':'a'},{'name':'a','port':1}]}"),
          "rule[1]: has the same name as another element");
    }
  }

  static List<String> rules(TestResource firewall, String rules) {
    return firewall.apply(json("{'rule':[" + rules + "]}")).get("rule").elements().stream()
        .map(rule -> rule.get("name").asString() + " " + rule.get("id") + " " + rule.get("port"))
        .toList();
  }

  @Test
  void stateThatLacksAMemberStillOpens() {
    RuleStatus status =
        (RuleStatus) Model.ofResults(RuleStatus.class).decode(Value.object(Map.of()));
    assertThat(status).isEqualTo(ImmutableRuleStatus.builder().name("").id(0).build());
  }

  @Immutable
  interface Dependent {
    String name();

    @org.immutables.value.Value.Default
    default String title() {
      return name();
    }
  }

  @Test
  void aDefaultThatDependsOnAnotherMemberIsAMistake() {
    assertThatThrownBy(() -> Model.ofArguments(Dependent.class))
        .hasMessage(
            "Dependent.title: its default depends on name(), which a plan may not know; make it an"
                + " Optional and choose the value in the resource");
  }
}
