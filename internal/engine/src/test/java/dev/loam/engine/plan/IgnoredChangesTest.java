package dev.loam.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.value.Configs;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.PathText;
import dev.loam.schema.Attribute;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IgnoredChangesTest {
  private static final Schema RULE =
      Schema.builder()
          .add(Attribute.of("port", Type.NUMBER))
          .add(Attribute.of("host", Type.STRING))
          .build();
  private static final Schema SCHEMA =
      Schema.builder()
          .add(Attribute.nested("rules", Nesting.MAP, RULE))
          .add(Attribute.block("list", Nesting.LIST, RULE))
          .add(Attribute.of("tags", Type.map(Type.STRING)))
          .build();

  private static Value value(String json) {
    return Configs.conform(SCHEMA, Json.parse(json.replace('\'', '"')));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          rules.a.port | {'rules':{'a':{'port':1}}} | {'rules':{'a':{'port':2,'host':'h'}}} | {'rules':{'a':{'port':1,'host':'h'}}}
          rules.a.port | {'rules':{'a':{'port':1}}} | {'rules':{}} | {'rules':{}}
          rules.a.port | {} | {'rules':{'a':{'port':2}}} | {'rules':{'a':{'port':2}}}
          list[1].port | {'list':[{'port':1},{'port':1}]} | {'list':[{'port':2},{'port':2}]} | {'list':[{'port':2},{'port':1}]}
          list[0].port | {} | {'list':[{'port':2}]} | {'list':[{'port':2}]}
          tags.owner | {'tags':{'owner':'x','other':'y'}} | {} | {'tags':{'owner':'x'}}
          tags.owner | {} | {'tags':{'owner':'x','mine':'y'}} | {'tags':{'mine':'y'}}
          """)
  void ignoresWhatTerraformDoes(String place, String state, String config, String expected) {
    assertThat(
            new IgnoredChanges(List.of(PathText.steps(place).orElseThrow()))
                .inConfig(SCHEMA, value(config), value(state)))
        .isEqualTo(value(expected));
  }
}
