package dev.loam.agent;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.value.Json;
import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.lab.Lab;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigTest extends AgentFixture {
  private InJvm check(String command) {
    return new InJvm(providers, environment, "agent", command, config);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a: {name: a, sise: 2}                            | agent.yaml:3: lab_thing has no sise. Did you mean size?
          a: {name: a, size: big}                          | agent.yaml:3: lab_thing.a: Invalid configuration: size: must be a number
          a: {name: a, size: 010}                          | agent.yaml:3: a number with a leading zero could be octal or decimal
          a: {size: 2}                                     | name: is required
          a: {name: a, id: x}                              | id: is a result
          a: {name: "${{ lab_thing.aa.id }}"}              | lab_thing.aa is not in the configuration. Did you mean lab_thing.a?
          a: {name: "${{ lab_thing.a.idd }}"}              | lab_thing.a has no attribute idd. Did you mean id?
          a: {name: "${{ lab_thing.a.note }}"}             | in a cycle: lab_thing.a -> lab_thing.a
          a: {name: "${{ upper(x) }}"}                     | there is no name or function upper
          a: {name: ${{ var.x }}}                          | Put quotes around a value with a reference in it
          a: {name: a, name: b}                            | name is given twice
          a: {name: a, lifecycle: {pol: 1s}}               | lifecycle has no pol. Did you mean poll?
          a: {name: a, lifecycle: {poll: 10}}              | poll must be a duration with a unit
          a: {name: a, provider: lab.eu}                   | lab has no configuration lab.eu
          a: {name: a, secret: "MARKER, note: [}           | not valid YAML
          """)
  void aMistakeGivesTheFileTheLineTheCauseAndTheNearestName(String line, String message) {
    things(line);
    assertThat(check("validate").expect(1)).contains(message).doesNotContain("MARKER");
  }

  @Test
  void aPastedNoBreakSpaceIsNamed() {
    write("resource:\n  lab_thing:\n    a:\n      name:\u00a0a\n      size: 1\n");
    assertThat(check("validate").expect(1)).contains("Line 4 has a no-break space");
  }

  @Test
  void aLongerCycleIsSpeltOut() {
    things(
        "a: {name: a, depends_on: [lab_thing.b]}",
        "b: {name: b, note: '${{ lab_thing.c.id }}'}",
        "c: {name: c, depends_on: [lab_thing.a]}");
    assertThat(check("validate").expect(1))
        .contains("lab_thing.a -> lab_thing.b -> lab_thing.c -> lab_thing.a");
  }

  @Test
  void inputPastALimitIsRefusedWithItsAliasesCounted() {
    write(
        "x-0: &a0 [x, x, x, x, x, x, x, x, x]\n"
            + IntStream.range(1, 12)
                .mapToObj(
                    i -> "x-" + i + ": &a" + i + " [" + ("*a" + (i - 1) + ", ").repeat(9) + "]\n")
                .collect(joining()));
    assertThat(check("validate").expect(1)).contains("with its aliases written out");
    write("resource: " + "[".repeat(100_000));
    assertThat(check("validate").expect(1)).contains("deeper than the limit of 64");
    write("#".repeat(33 << 20));
    assertThat(check("validate").expect(1)).contains("larger than the limit of 32 MiB");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0644", "1.10", "no", "2026-01-01", "1e3", "0x1F", "12:30"})
  void textStaysAsTypedEvenThroughAVariable(String text) {
    write(
        "variable: {v: {default: "
            + text
            + "}}\nresource: {lab_thing: {a: {name: "
            + text
            + ", note: '${{ var.v }}'}}}");
    apply();
    assertThat(lab.only(text)).containsEntry("note", text);
  }

  @Test
  void aDirectoryOfFilesWithAliasesDataVariablesAndOutputs() {
    config = directory.resolve("config");
    Io.write(
        config.resolve("providers.json"),
        "\ufeff{\r\n"
            + "\t\"provider\": {\r\n"
            + "\t\t\"lab\": [{}, {\"alias\": \"other\", \"directory\": \"${{ var.where }}\"}]\r\n"
            + "\t}\r\n"
            + "}");
    Io.write(config.resolve(".main.yaml.swp"), "junk");
    Io.write(
        config.resolve("main.yaml"),
        """
        x-common: &common {size: "${{ var.size }}"}
        variable:
          where: {}
          size: {type: number, default: 1}
          note: {default: unset}
        resource:
          lab_thing:
            a: {<<: *common, name: a, note: "${{ var.note }} $${{ kept }}"}
            b: {provider: lab.other, name: b, size: "${{ data.lab_lookup.a.size }}"}
        data:
          lab_lookup:
            a: {name: "${{ lab_thing.a.name }}"}
        output:
          typed: {value: ["${{ lab_thing.b.size }}", "${{ lab_thing.a.facts.on }}"]}
        """);
    environment.putAll(Map.of("LOAM_VAR_note", "environment", "LOAM_VAR_size", "2"));
    List<Object> inputs =
        List.of(
            "--var",
            "where=" + directory.resolve("other"),
            "--var-file",
            Io.write(directory.resolve("vars.yaml"), "size: 3"));

    assertThat(agent("plan", inputs).expect(2))
        .contains("+ size = (known after apply)", "Plan: 2 to create.");
    assertThat(state).doesNotExist();
    agent("apply", inputs).expect(0);
    assertThat(lab.only("a")).containsEntry("note", "environment ${{ kept }}");
    assertThat(new Lab(directory.resolve("other")).only("b")).containsEntry("size", "3");
    assertThat(onState("output", "typed").expect(0)).isEqualTo("[3,false]\n");
  }

  @Test
  void sensitivityFollowsReferencesIntoPlansErrorsOutputsAndRemovals() {
    String chain =
        """
        variable: {pin: {default: MARKER-pin, sensitive: true}}
        resource:
          lab_thing:
            a: {name: a}
            b: {name: b, note: "${{ lab_thing.a.token }} ${{ var.pin }}"}
            c: {name: c, size: %d, note: "${{ lab_thing.b.note }}"}
        output: {leak: {value: "${{ lab_thing.c.note }}"}}
        """;
    write(chain.formatted(1));
    StringBuilder seen = new StringBuilder(agent("plan").expect(2) + apply());
    lab.set("update", Lab.Hook.FAIL);
    write(chain.formatted(2));
    seen.append(agent("apply").expect(1))
        .append(onState("status").expect(0))
        .append(onState("output").expect(0))
        .append(onState("audit").expect(0));
    write(
        "resource: {lab_thing: {c: {name: c, note: plain}}}\n"
            + "output: {leak: {value: '${{ lab_thing.c.note }}'}}");
    seen.append(agent("plan", "--json").expect(2))
        .append(agent("apply").expect(1))
        .append(onState("output", "--json").expect(0));

    assertThat(seen)
        .contains("the lab broke", "note = (sensitive)", "leak = (sensitive)")
        .doesNotContain("MARKER");
    assertThat(onState("output", "leak").expect(0)).contains("MARKER-pin");
  }

  @Test
  void onlyATerminalOrTheFlagGivesColour() {
    plainThings(1);
    assertThat(agent("plan").expect(2)).doesNotContain("\033");
    assertThat(agent("plan", "--color=always").expect(2))
        .contains("\033[32m+ name = \"t0\"\033[0m");
    assertThat(
            agent("plan", "--json")
                .expect(2)
                .lines()
                .map(line -> Json.parse(line).get("event").asString()))
        .containsExactly("notice", "planned", "summary");
    agent("plan", "--no-such-flag").expect(1);
  }
}
