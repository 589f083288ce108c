package dev.loam.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.Waits;
import dev.loam.fixtures.lab.Lab;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
          {1: 'a', '1': 'b'}                  => two of them are 1
          int(var.pin)                        => since it has a secret
          lists.range(100000000)              => past the limit
          lists.range(9999).map(a, lists.range(9999).map(b, 1).size()) => past the limit
          """)
  void validateNamesTheFileTheLineAndTheMistake(String expression, String message) {
    output(expression);
    assertThat(validate().expect(1)).contains("agent.yaml:18", message).doesNotContain("MARKER");
  }

  private String valueOf(String names, String expression, Object... arguments) {
    write(
        names + "\nresource: {}\noutput:\n  it:\n    value: |-\n      ${{ " + expression + " }}\n");
    agent("apply", arguments).expect(0);
    return onState("output", "it").expect(0).stripTrailing();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          var.ten / var.four => 2.5
          local.half / 2 => 2.5
          var.ten / 4 + 7 / 2 => 5.5
          string(1e7) + ' ' + string(local.build.version) => 10000000 1.10
          '%s %.1f %d'.format([local.build.version, local.build.version, var.ten]) => 1.10 1.1 10
          [local.build.version, local.build.commit].join(' ') => 1.10 1234e56
          [3, 1].sort().map(v, string(v)) + local.names.sort().map(v, string(v) + v).reverse() => ["1","3","bb","aa"]
          local.names.sortBy(n, n).slice(0, 1) + [[1], [2.0]].flatten() + [1, 1.0].distinct() => ["a",1,2,1]
          urlencode('a b/é~*') => a+b%2F%C3%A9~%2A
          yaml.encode(['NO', 'on', '22:22', '1_000', '2024-01-02', '0777', '1.2.3', 'node']).split('\\n').join('') => - 'NO'- 'on'- '22:22'- '1_000'- '2024-01-02'- '0777'- 1.2.3- node
          [0, 1].exists(n, 1 / n == 1) && (1 / 0 == 1 || true) => true
          cel.bind(l, [], (l + [1]) + l) => [1]
          [1].map(n, [n]).map(l, (l + [2]) + l) => [[1,2,1]]
          type(local.names) == list && type(var.ten) == double => true
          """)
  void aValueKeepsItsMeaning(String expression, String value) {
    String names =
        """
        variable: {ten: {type: number, default: 10.0}, four: {type: number, default: 4.0}}
        locals: {build: {version: 1.10, commit: 1234e56}, names: [b, a], half: '${{ var.ten / 2 }}'}\
        """;
    assertThat(valueOf(names, expression)).isEqualTo(value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          1.10 => 'v' + var.it + string(var.it) + var.it.trim() => v1.101.101.10
          1.10 => var.it == '1.10' && var.it == 1.1 && var.it > 1 => true
          3 => [var.it * 2, size(lists.range(var.it)), 'abcd'.substring(var.it)] => [6,3,"d"]
          3 => math.greatest(var.it, 2) => 3
          true => var.it ? 'yes' : 'no' => yes
          """)
  void aVariableWithNoTypeIsTheSameFromAFlagAndFromAFile(
      String text, String expression, String value) {
    Path file = Io.write(directory.resolve("vars.yaml"), "it: " + text);
    assertThat(valueOf("variable: {it: {}}", expression, "--var", "it=" + text)).isEqualTo(value);
    assertThat(valueOf("variable: {it: {}}", expression, "--var-file", file)).isEqualTo(value);
  }

  @Test
  void twoVariablesThatCouldBeNumbersOrStringsAreNotGuessedAt() {
    write(
        "variable: {a: {default: 1}, b: {default: 2}}\n"
            + "resource: {}\n"
            + "locals: {it: '${{ var.a + var.b }}'}");
    assertThat(validate().expect(1)).contains("could be numbers or strings");
  }

  /** Each has X for a string, and gives a string. */
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          json.decode(json.encode({'k': X})).k + yaml.decode(yaml.encode([X]))[0] => ab-cab-c
          base64.encode(X) + string(base64.decode(base64.encode(bytes(X)))) + urlencode(X) => YWItYw==ab-cab-c
          {'k': X}.transformMap(k, v, base64.encode(v)).k + sha256(X).substring(0, 0) => YWItYw==
          merge({'k': 'x'}, {'k': X}).k + string(size(X)) + string(X.size()) => ab-c44
          X.upperAscii() + X.lowerAscii().trim().reverse() + X.charAt(1) + X.substring(1, 2) => AB-Cc-babb
          X.split('-').reverse().join('+') + X.replace('-', '') + '%s!'.format([X]) + strings.quote(X) => c+ababcab-c!"ab-c"
          string(X.indexOf('-') + X.lastIndexOf('c')) + string(X.contains('b') && X.startsWith('a') && X.endsWith('c') && X.matches('^a.*c$')) => 5true
          regex.replace(X, '(a)(b)', r'\\2\\1') + regex.extract(X, '-(.)').orValue('') + regex.extractAll(X, '[a-z]+').join('') => ba-ccabc
          [X, 'a', X].distinct().sort().last().value() + [[X]].flatten().first().orValue('') + [X, 'z'].sortBy(e, size(e)).slice(0, 1)[0] => ab-cab-cz
          string(sets.contains([X, 'a'], [X]) && sets.intersects([X], [X]) && !sets.equivalent([X], []) && X in [X] && X in {X: 1}) => true
          {'k': X}.?k.optMap(v, v + '!').or(optional.none()).value() + [?optional.ofNonZeroValue(X), ?optional.none()][0] + optional.unwrap([optional.of(X)])[0] => ab-c!ab-cab-c
          cel.bind(x, X, [x].transformList(i, e, e + string(i))[0] + [x].transformMapEntry(i, e, {e: e})[x]) => ab-c0ab-c
          string([X].all(e, e != '') && [X].exists_one(e, e == X) && [X].exists(i, e, i == 0) && has({'k': X}.k)) + [X].filter(e, e > 'a')[0] => trueab-c
          string(math.least(size(X), 9) + math.abs(-size(X)) + int(math.ceil(double(size(X)) / 3.0)) + math.bitShiftLeft(size(X), 1)) => 18
          string((timestamp('2024-01-02T00:00:00Z') + duration(string(size(X)) + 'h')).getHours()) + string(uint(size(X)) * 2u) => 48
          """)
  void eachFunctionTakesALiteralAVariableASecretAndAnUnknown(String expression, String value) {
    Map<String, String> sources =
        Map.of(
            "literal",
            "'ab-c'",
            "variable",
            "var.plain",
            "secret",
            "var.hidden",
            "unknown",
            "terraform_data.later.output");
    StringBuilder yaml =
        new StringBuilder(
            """
            variable: {plain: {default: ab-c}, hidden: {default: ab-c, sensitive: true}}
            resource:
              terraform_data: {later: {input: ab-c}}
              lab_thing:
            """);
    sources.forEach(
        (name, source) ->
            yaml.append(
                "    %s:\n      name: %1$s\n      note: |-\n        ${{ %s }}\n"
                    .formatted(name, expression.replace("X", source))));
    write(yaml.toString());

    assertThat(agent("plan").expect(2)).containsOnlyOnce("note = (sensitive)");
    apply();

    sources
        .keySet()
        .forEach(name -> assertThat(lab.only(name)).as(name).containsEntry("note", value));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "local.s.replace('x', local.s)",
        "regex.replace(local.s, '.', local.s)",
        "regex.extractAll(local.s, 'x*y|x')",
        "lists.range(9999).map(n, 'x').join(local.s)",
        "lists.range(9999).map(n, local.s + string(n))",
        "lists.range(9999).map(n, local.s)",
        "'%.999999999f'.format([1.5])",
        "'x'.matches('(((x{999}){999}){999}){999}')",
        "cel.bind(l, lists.range(300000), l.all(i, i in l))",
        "cel.bind(l, lists.range(300000), l.all(i, sets.contains(l, [i])))",
        "cel.bind(a, lists.range(99).map(n, local.s), cel.bind(b, a.map(n, a), cel.bind(c, a.map(n,"
            + " b), json.encode(a.map(n, c)))))",
        "cel.bind(a, lists.range(99), cel.bind(b, a.map(n, a), cel.bind(c, a.map(n, b), cel.bind(d,"
            + " a.map(n, c), d == d))))",
        "lists.range(9999).all(a, lists.range(9999).all(b, 1 / 0 == 1)) || true"
      })
  void anExpressionThatWouldFillTheMemoryOrNeverEndIsRefused(String expression) {
    write(
        "locals:\n  s: "
            + "x".repeat(100_000)
            + "\n  it: |-\n    ${{ "
            + expression
            + " }}\nresource: {}");
    assertThat(validate().expect(1)).contains("agent.yaml:3", "past the limit");
  }

  @Test
  void manyInstancesOfAnExpressionShareOneLimit() {
    things(
        "a: {count: 9999, name: a, note: '${{ lists.range(999).map(n, string(count.index)).join(\""
            + "x".repeat(5000)
            + "\") }}'}");
    assertThat(validate().expect(1)).contains("for a configuration");
  }

  @Test
  void theInstancesOfAResourceWhoseKeysComeFromAFileCanFeedAnother() {
    Io.write(directory.resolve("keys.json"), "[\"x\"]");
    things(
        "a: {for_each: \"${{ json.decode(file('keys.json')) }}\", name: 'a-${{ each.key }}'}",
        "b: {for_each: '${{ lab_thing.a }}', name: 'b-${{ each.key }}', note: '${{ each.value.name"
            + " }}'}");
    apply();
    agent("plan").expect(0);
    assertThat(lab.only("b-x")).containsEntry("note", "a-x");

    Io.write(directory.resolve("keys.json"), "[\"y\"]");
    apply();
    assertThat(lab.names()).containsExactly("a-y", "b-y");
  }

  @Test
  void whatAnExpressionOnlyPassesAlongArrivesAsAPlainReferenceGivesIt() {
    List<String> scalars =
        List.of(
            "1.10",
            "1234e56",
            "0x1F",
            "010",
            "+1",
            ".5",
            "10.0",
            "1e3",
            "-0",
            "True",
            "no",
            "'7'",
            "text",
            "12345678901234567890.10",
            "9007199254740993");
    List<String> ways =
        List.of(
            "merge({'k': X}, {'other': 1}).k",
            "[X].filter(e, true)[0]",
            "[X, X].map(e, e).reverse().slice(0, 1)[0]",
            "(true ? X : X)",
            "{'k': X}.?k.orValue(X)",
            "cel.bind(v, X, dyn(v))",
            "[[X]].flatten().distinct().sortBy(e, 1).first().value()",
            "{'k': X}.transformMap(k, v, v)['k']",
            "(lab_thing.base.size > 0 ? [X] + [] : [])[0]");
    Random random = new Random(38);
    StringBuilder locals = new StringBuilder("locals:\n");
    StringBuilder things = new StringBuilder("resource:\n  lab_thing:\n    base: {name: base}\n");
    StringBuilder outputs = new StringBuilder("output:\n");
    int cases = 60;
    for (int i = 0; i < cases; i++) {
      locals.append("  a%d: %s\n".formatted(i, scalars.get(random.nextInt(scalars.size()))));
      locals.append(
          "  b%d: \"${{ %s }}\"\n"
              .formatted(i, ways.get(random.nextInt(ways.size())).replace("X", "local.a" + i)));
      String passed = ways.get(random.nextInt(ways.size())).replace("X", "local.b" + i);
      for (List<String> way :
          List.of(List.of("plain" + i, "local.a" + i), List.of("passed" + i, passed))) {
        things.append(
            "    %s: {name: %1$s, note: \"${{ %s }}\", parent: \"v${{ %2$s }}\"}\n"
                .formatted(way.get(0), way.get(1)));
        outputs.append("  %s: {value: \"${{ %s }}\"}\n".formatted(way.get(0), way.get(1)));
      }
    }
    write(locals.toString() + things + outputs);

    apply();

    Map<String, String> shown =
        onState("output")
            .expect(0)
            .lines()
            .map(line -> line.split(" = ", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    for (int i = 0; i < cases; i++) {
      Map<String, String> plain = lab.only("plain" + i);
      assertThat(lab.only("passed" + i))
          .as("case %d", i)
          .containsEntry("note", plain.get("note"))
          .containsEntry("parent", plain.get("parent"));
      assertThat(shown).containsEntry("passed" + i, shown.get("plain" + i));
    }
    agent("plan").expect(0);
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
