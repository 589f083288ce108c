package dev.loam.k8s.kind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.loam.engine.lifecycle.ProviderSchema;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.Names;
import dev.loam.schema.Attribute;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KindTest {
  private static Kind kind(Schema schema, String... types) {
    Map<String, ResourceType> resources =
        Stream.of(types)
            .collect(
                Collectors.toMap(
                    type -> type,
                    type ->
                        new ResourceType(
                            type,
                            schema,
                            0,
                            Schema.builder().build(),
                            0,
                            Duration.ZERO,
                            state -> Duration.ZERO,
                            Set.of(),
                            List.of(),
                            List.of())));
    ProviderSource provider = mock(ProviderSource.class);
    when(provider.name()).thenReturn("x");
    when(provider.schema())
        .thenReturn(
            new ProviderSchema("x", "", Schema.builder().build(), resources, Map.of(), Map.of()));
    return new Kind("x.test", Names.kind("x", types[0]), provider, types[0]);
  }

  @ParameterizedTest
  @CsvSource({
    "x_default_privileges, defaultprivileges",
    "x_policy, policies",
    "x_key, keys",
    "x_address, addresses",
    "x_bus, buses",
    "x_alias, aliases",
    "x_index, indexes",
    "x_levels x_level, levelses"
  })
  void aNameThatIsAPluralAlreadyGetsNoFurtherEnding(String types, String plural) {
    assertThat(kind(Schema.builder().build(), types.split(" ")).plural()).isEqualTo(plural);
  }

  private static Schema tree(int levels, String description) {
    Schema.Builder schema =
        Schema.builder().add(Attribute.of("leaf", Type.STRING).description(description));
    if (levels > 1) {
      Schema inner = tree(levels - 1, description);
      IntStream.range(0, 6)
          .forEach(i -> schema.add(Attribute.block("branch_" + i, Nesting.LIST, inner)));
    }
    return schema.build();
  }

  @Test
  void aLargeSchemaGivesUpDescriptionsAndThenDepth() {
    String words = "words ".repeat(500);
    assertThat(Crds.reduction(Crds.definition(kind(tree(2, words), "x_it")))).isEmpty();
    assertThat(Crds.reduction(Crds.definition(kind(tree(4, words), "x_it"))).orElseThrow())
        .endsWith("descriptions are left out.");
    Value deep = Crds.definition(kind(tree(8, words), "x_it"));
    assertThat(Crds.reduction(deep).orElseThrow()).contains("levels deep");
    assertThat(Json.print(deep))
        .hasSizeLessThan(1 << 20)
        .contains("x-kubernetes-preserve-unknown-fields");
  }
}
