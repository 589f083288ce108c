package dev.loam.engine.provider;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.api.None;
import dev.loam.api.Operation;
import dev.loam.api.Provider;
import dev.loam.api.Registry;
import dev.loam.api.Resource;
import dev.loam.api.ResourceOptions;
import dev.loam.engine.lifecycle.ProviderSchema;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class LazyDefinitionTest {
  record Good(String name) {}

  record Bad(StringBuilder name) {}

  interface GoodType extends Resource<Good, None> {}

  interface BadType extends Resource<Bad, None> {}

  interface ExplicitType extends Resource<Value, Value> {}

  private static Provider provider(Consumer<Registry> declarations) {
    return new Provider() {
      @Override
      public String name() {
        return "p";
      }

      @Override
      public void define(Registry registry) {
        declarations.accept(registry);
      }
    };
  }

  private static <S, R, T extends Resource<S, R>> ResourceOptions<S, R, None> declare(
      Registry registry, String name, Class<T> type) {
    return registry.resource(
        name,
        type,
        () -> {
          throw new AssertionError("no type is run");
        });
  }

  private static Optional<String> outline(Consumer<Registry> declarations) {
    return new ProviderDefinition(provider(declarations), "").outline();
  }

  @Test
  void aCheckedProviderReadsOnlyTheTypesThatAreUsed() {
    Provider provider =
        provider(
            registry -> {
              declare(registry, "good", GoodType.class);
              declare(registry, "bad", BadType.class);
            });
    assertThatThrownBy(() -> new ProviderDefinition(provider, "", outline -> false))
        .hasMessageContaining("StringBuilder");

    ProviderSchema schema = new ProviderDefinition(provider, "", outline -> true).schema();

    assertThat(schema.resources().keySet()).containsExactly("p_bad", "p_good");
    assertThat(schema.resource("p_good").schema().attribute("name")).isPresent();
  }

  @Test
  void eachDeclarationThatChangesASchemaChangesTheOutline() {
    assertThat(
            List.of(
                outline(it -> declare(it, "a", GoodType.class)),
                outline(it -> declare(it, "b", GoodType.class)),
                outline(it -> declare(it, "a", GoodType.class).identity(Good.class)),
                outline(it -> declare(it, "a", GoodType.class).upgrade(0, state -> state)),
                outline(
                    it ->
                        declare(it, "a", GoodType.class)
                            .timeout(Operation.CREATE, Duration.ofHours(1))),
                outline(
                    it ->
                        declare(it, "a", GoodType.class)
                            .timeout(Operation.CREATE, Duration.ofHours(2))),
                outline(
                    it -> {
                      it.connect(Good.class, Good::name);
                      declare(it, "a", GoodType.class);
                    })))
        .doesNotHaveDuplicates()
        .allMatch(Optional::isPresent);
  }

  @Test
  void aProviderWithAnExplicitSchemaHasNoOutline() {
    Schema schema = Schema.builder().build();

    assertThat(outline(it -> declare(it, "a", ExplicitType.class).schema(schema))).isEmpty();
    assertThat(outline(it -> it.connect(schema, settings -> settings))).isEmpty();
  }
}
