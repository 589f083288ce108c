package dev.loam.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.fixtures.lab.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** CEL between the braces. */
class ExpressionsTest extends AgentFixture {
  private static final String NAMES =
      """
      variable:
        n: {type: number, default: 3}
        word: {default: ab}
        pin: {default: MARKER-pin, sensitive: true}
      locals:
        tags: {team: core, cost-center: 7}
        my-name: hyphen
        exact: 12345678901234567890.123456789
        list: [b, a]
        double: "${{ var.n * 2 }}"
        none: null
      resource:
        lab_thing:
          a: {name: a, size: 2}
          my-b: {name: b}
      """;

  private void output(String expression) {
    write(NAMES + "output:\n  it:\n    value: |-\n      ${{ " + expression + " }}\n");
  }

  private InJvm validate() {
    return new InJvm(providers, environment, "agent", "validate", config);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
              var.n + 1                                     => 4
              local.double - var.n                          => 3
              var.n-1                                       => 2
              var.n > 2.5 ? 'big' : 'small'                 => big
              var.word.upperAscii() + '-' + string(var.n)   => AB-3
              '%s:%d'.format([var.word, var.n])             => ab:3
              local.my-name                                 => hyphen
              local['my-name'] + '!'                        => hyphen!
              local.tags.cost-center                        => 7
              local.exact                                   => 12345678901234567890.123456789
              json.encode([local.exact])                    => [12345678901234567890.123456789]
              local.list.sort().join(',')                   => a,b
              local.list.map(x, x + x).filter(x, x != 'aa') => ["bb"]
              local.tags.transformMap(k, v, k)              => {"cost-center":"cost-center","team":"team"}
              has(local.tags.owner) ? local.tags.owner : 0  => 0
              local.tags.?owner.orValue('nobody')           => nobody
              local.none == null                            => true
              merge(local.tags, {'team': {'a': 1}})         => {"cost-center":7,"team":{"a":1}}
              json.decode('{"a": [1, 2.5]}').a[1]           => 2.5
              yaml.decode('a: {b: c}').a.b                  => c
              yaml.decode(yaml.encode({'a': 'no', 'b': '1'})) => {"a":"no","b":"1"}
              base64.encode('é')                            => w6k=
              string(base64.decode('w6k='))                 => é
              base64.decode('w6k=')                         => é
              sha256('abc').substring(0, 8)                 => ba7816bf
              file('motd.txt')                              => hello
              '}}'                                          => }}
              local.list.transformMapEntry(i, e, {e: i})    => {"a":1,"b":0}
          math.greatest(var.n, 9)                       => 9
              lab_thing.a.size > 1.5 && lab_thing.a.size != null => true
          lab_thing.a.size * 10                         => 20
              lab_thing.my-b.name                           => b
              lab_thing['my-b'].name + lab_thing.a.name     => ba
              lab_thing.a.note == null                      => true
              lab_thing.a.facts.ratio + 0.1                 => 2
          """)
  void anExpressionGivesItsValue(String expression, String value) {
    Io.write(directory.resolve("motd.txt"), "\ufeffhello");
    output(expression);
    apply();
    assertThat(onState("output", "it").expect(0)).isEqualTo(value + "\n");
    agent("plan").expect(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          var.wrod + 'x'                      => Did you mean word?
          local.tgas.team + 'x'               => there is no local tgas. Did you mean tags?
          lab_thing.a.sise + 1                => has no attribute sise. Did you mean size?
          lab_thing.aa.size + 1               => Did you mean lab_thing.a?
          sha265('a')                         => Did you mean sha256?
          var.word.upperAsci()                => Did you mean upperAscii?
          lab_thing.a.name + 1                => no matching overload
          lab_thing.a.size + 'x'              => no matching overload
          lab_thing.a.size.upperAscii()       => no matching overload
          var.word + 1                        => overload
          1 +                                 => in 1 +:
          each.key + 'x'                      => there is no each.key here
          var.n / 0                           => by zero
          local.exact + 1                     => overload
          file('nowhere.txt')                 => nowhere.txt does not exist
          json.decode('{')                    => in json.decode
          int(var.pin)                        => since it has a secret
          lists.range(100000000)              => past the limit
          lists.range(9999).map(a, lists.range(9999).map(b, 1).size()) => past the limit
          """)
  void validateNamesTheFileTheLineAndTheMistake(String expression, String message) {
    output(expression);
    assertThat(validate().expect(1)).contains("agent.yaml:18", message).doesNotContain("MARKER");
  }

  @Test
  void aVeryLongExpressionIsRefusedInFewWords() {
    output("local.tags" + ".b".repeat(500_000));
    assertThat(validate().expect(1)).contains("agent.yaml:18", "limit").hasSizeLessThan(1000);
  }

  @Test
  void aLocalIsCheckedThoughNothingUsesItAndACycleIsSpeltOut() {
    write("locals: {a: '${{ local.b + 1 }}', b: '${{ local.a + 1 }}'}\nresource: {}");
    assertThat(validate().expect(1)).contains("cycle", "local.a", "local.b");
  }

  @Test
  void anUnknownFlowsThroughAndTheRestStaysKnown() {
    things(
        "a: {name: a}",
        "b: {name: \"${{ lab_thing.a.name + 'b' }}\", note: '${{ sha256(lab_thing.a.id) }}'}");
    assertThat(agent("plan").expect(2)).contains("name = \"ab\"", "note = (known after apply)");
    apply();
    assertThat(lab.only("ab").get("note")).hasSize(64);
  }

  @Test
  void whatIsMadeFromASecretIsSecret() {
    write(
        """
        variable: {pin: {default: MARKER-pin, sensitive: true}}
        locals: {loud: "${{ var.pin.replace('-', '_') }}"}
        resource:
          lab_thing:
            a: {name: a, note: "${{ local.loud }}"}
            b: {name: b, note: "${{ lab_thing.a.token.replace('-', '+') }}"}
        output: {it: {value: "${{ [lab_thing.a.note][0] }}"}}
        """);
    lab.set("before-create.b", Lab.Hook.FAIL);
    assertThat(
            agent("plan").expect(2)
                + agent("apply").expect(1)
                + onState("output").expect(0)
                + onState("show", "lab_thing.a").expect(0))
        .contains("the lab broke", "it = (sensitive)")
        .doesNotContain("MARKER");
    assertThat(lab.only("a")).containsEntry("note", "MARKER_pin");
  }

  @Test
  void aRunningAgentSeesAFileChange() {
    Io.write(directory.resolve("note.txt"), "one");
    things("a: {name: a, note: \"${{ file('note.txt') }}\"}");
    try (InJvm run = agent("run", "--poll=50ms").awaitOutput("created")) {
      Io.write(directory.resolve("note.txt"), "two");
      Waits.until(() -> assertThat(lab.only("a")).containsEntry("note", "two"));
      assertThat(run.output()).doesNotContain("failed");
    }
  }

  @Test
  void aDynamicValueIsReadAsYamlAndJsonSay() {
    write("resource: {}\noutput: {it: {value: [0x1F, +1, .5, !!int '5', 0o17, '1', no]}}");
    apply();
    assertThat(onState("output", "it").expect(0)).isEqualTo("[31,1,0.5,5,15,\"1\",\"no\"]\n");
    config =
        Io.write(
            directory.resolve("agent.json"),
            "{\"resource\": {}, \"output\": {\"it\": {\"value\": \"a\u007fb\"}}}");
    apply();
    assertThat(onState("output", "it").expect(0)).isEqualTo("a\u007fb\n");
  }
}
