package dev.loam.engine.binding;

import static dev.loam.engine.binding.Reading.arguments;
import static dev.loam.engine.binding.Reading.attribute;
import static dev.loam.engine.binding.Reading.mistakes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Context;
import dev.loam.api.DataSource;
import dev.loam.api.Document;
import dev.loam.api.Importable;
import dev.loam.api.None;
import dev.loam.api.Operation;
import dev.loam.api.Provider;
import dev.loam.api.ProviderFunction;
import dev.loam.api.Registry;
import dev.loam.api.Resource;
import dev.loam.api.model.Block;
import dev.loam.api.model.Codec;
import dev.loam.api.model.Default;
import dev.loam.api.model.Description;
import dev.loam.api.model.DocumentRules;
import dev.loam.api.model.EncodedBy;
import dev.loam.api.model.ExactlyOneOf;
import dev.loam.api.model.FromEnvironment;
import dev.loam.api.model.IdentifiesTarget;
import dev.loam.api.model.Key;
import dev.loam.api.model.Matches;
import dev.loam.api.model.Name;
import dev.loam.api.model.PartlyManaged;
import dev.loam.api.model.Range;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.Required;
import dev.loam.api.model.Size;
import dev.loam.api.model.Stable;
import dev.loam.api.model.Variadic;
import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.schema.Attribute;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Wherever an annotation can be written, it is honoured or it is reported, with all the others. */
class AnnotationPlacesTest {
  record OnAccessor(String name) {
    @Override
    @Replaces
    public String name() {
      return name;
    }
  }

  record UnderAccessor(@Replaces String name) {
    @Override
    public String name() {
      return name;
    }
  }

  record OnParameter(String name) {
    OnParameter(@Replaces String name) {
      this.name = name.strip();
    }
  }

  interface Named {
    @Replaces
    String name();
  }

  interface Titled extends Named {}

  record OnInterface(String name) implements Titled {}

  @ParameterizedTest
  @ValueSource(
      classes = {OnAccessor.class, UnderAccessor.class, OnParameter.class, OnInterface.class})
  void anyDeclarationOfAMemberCarriesItsAnnotations(Class<?> type) {
    assertThat(attribute(arguments(type), "name").alwaysReplaces()).isTrue();
  }

  @Block
  @Description("Where it runs.")
  sealed interface Driver {
    @Replaces
    String zone();
  }

  record Docker(String zone) implements Driver {}

  record Machine(Driver driver) {}

  @Test
  void aVariantInheritsFromItsSealedInterfacesMethodsOnly() {
    Attribute docker =
        attribute(arguments(Machine.class), "driver").nested().attribute("docker").orElseThrow();
    assertThat(docker.isBlock()).isFalse();
    assertThat(docker.description()).isEmpty();
    assertThat(docker.nested().attribute("zone").orElseThrow().alwaysReplaces()).isTrue();
  }

  interface Sized {
    @Range(min = 1)
    @Description("How many.")
    int size();
  }

  record Resized(@Range(max = 9) @Description("How many shards.") int size) implements Sized {}

  @Test
  void aDescriptionMayBeOverriddenButARuleMayNot() {
    assertThat(mistakes(Resized.class))
        .containsExactly("Sized.size: @Range is hidden by another on Resized.size; keep one");
  }

  @Description("A tier.")
  enum Tier {
    FREE
  }

  static final class Versions implements Codec<Version, Integer> {
    @Override
    public Integer encode(Version version) {
      return version.major();
    }

    @Override
    public Version decode(Integer major) {
      return new Version(major);
    }
  }

  @EncodedBy(Versions.class)
  record Version(@Range(min = 1) int major) {}

  @Name("other")
  @Block
  record Misplaced(
      @Key String name,
      @Variadic List<String> tags,
      @DocumentRules String text,
      @Replaces Document body,
      Tier tier,
      Version version) {
    @Name("none")
    static final String NONE = "";

    @Replaces
    String title(@Size(max = 1) String prefix) {
      return prefix + name;
    }
  }

  @Test
  void anAnnotationThatHasNoEffectWhereItStandsIsAMistake() {
    String stray =
        " has no effect, because this is not a member of the model; move it to one, or remove it";
    String onModel =
        " has no effect on this model; put it on a member that holds the model, or remove it";
    assertThat(mistakes(Misplaced.class))
        .containsExactlyInAnyOrder(
            "Misplaced: @Name" + onModel,
            "Misplaced: @Block" + onModel,
            "Misplaced.name: @Key is for the elements of a list or a set; remove it",
            "Misplaced.tags: @Variadic is for a function's last parameter; remove it",
            "Misplaced.text: @DocumentRules has no effect on a member of this type; remove it",
            "Misplaced.body: @Replaces has no effect on a Document, which takes @DocumentRules;"
                + " remove it",
            "Tier: @Description has no effect on this class; remove it",
            "Version.major: @Range has no effect, because a codec stores this class; remove it",
            "Misplaced.NONE: @Name" + stray,
            "Misplaced.title: @Replaces" + stray,
            "Misplaced.title, parameter 1: @Size" + stray);
  }

  private static List<String> mistakesOf(Consumer<Registry> definition) {
    Provider provider =
        new Provider() {
          @Override
          public String name() {
            return "acme";
          }

          @Override
          public void define(Registry registry) {
            definition.accept(registry);
          }
        };
    return mistakes(() -> new ProviderDefinition(provider, "").checkForBuild());
  }

  record Limits(@Default("1") @Range(min = 1) int size) {}

  record Rule(@Key String name) {}

  record RuleStatus(@Key String name, @Stable int id) {}

  record Spec(String name, Limits limits, @Block List<Rule> rule) implements Named {}

  record Status(@Stable String id, Limits effective, @Block List<RuleStatus> rule) {}

  record Id(String name) implements Named {}

  interface Things extends Importable<Id, Spec, Status> {}

  interface Lookup extends DataSource<Spec, Status> {}

  @Test
  void aSharedModelMayHaveAnnotationsForOnlyOneOfItsRoles() {
    assertThat(
            mistakesOf(
                registry -> {
                  registry.dataSource("thing", Lookup.class, () -> null);
                  registry.resource("thing", Things.class, () -> null);
                }))
        .isEmpty();
  }

  @Test
  void withoutThatRoleTheyAreMistakes() {
    assertThat(mistakesOf(registry -> registry.dataSource("thing", Lookup.class, () -> null)))
        .map(mistake -> mistake.substring(0, mistake.indexOf(" has no effect on the ")))
        .containsExactlyInAnyOrder(
            "Named.name: @Replaces", "Status.id: @Stable", "RuleStatus.id: @Stable");
  }

  record Partial(@PartlyManaged Map<String, String> config) {}

  @ParameterizedTest
  @EnumSource(names = "ARGUMENTS", mode = EnumSource.Mode.EXCLUDE)
  void anAnnotationThatNoRoleNamesIsOnlyForAResourcesArguments(Role role) {
    assertThat(mistakes(Partial.class)).isEmpty();
    assertThat(mistakes(() -> Reading.whole(Partial.class, role)))
        .singleElement()
        .asString()
        .startsWith("Partial.config: @PartlyManaged ");
  }

  record Settings(@Replaces String url, String alias, String version) {}

  record Broken(Thread worker) {}

  @ExactlyOneOf({"paht", "ulr"})
  record First(
      @Range(min = 1) @Matches("(") @Size(min = 2, max = 1) String name,
      @Default("x") int port,
      @Default("[]") @Required List<String> zones,
      @Default("{}") Broken broken,
      @IdentifiesTarget Optional<String> url,
      Optional<String> path,
      int count) {}

  record FirstStatus(@Range(min = 1) int size, String path) {}

  record FirstId(String nmae, int port) {}

  interface Firsts extends Importable<FirstId, First, FirstStatus> {}

  record Second(Broken broken) {}

  interface Seconds extends Resource<Second, None> {
    @Override
    None create(@Replaces Second spec, Context context);
  }

  interface Thirds extends DataSource<Thread, String> {}

  record Parameters(@FromEnvironment("A") String text, @Variadic String rest) {}

  static final class Join implements ProviderFunction<Parameters, Broken> {
    @Override
    public Broken call(Parameters parameters) {
      return new Broken(Thread.currentThread());
    }
  }

  @Test
  void oneBuildReportsEachMistakeOfEveryTypeOnceAndNoneThatFollowsFromAnother() {
    assertThat(
            mistakesOf(
                registry -> {
                  registry.connect(Settings.class, settings -> settings);
                  registry.resource("first", Firsts.class, () -> null);
                  registry
                      .resource("Second", Seconds.class, () -> null)
                      .timeout(Operation.CREATE, Duration.ZERO);
                  registry.dataSource("third", Thirds.class, () -> null);
                  registry.function("join", new Join());
                }))
        .map(mistake -> String.join(" ", List.of(mistake.split(" ", -1)).subList(0, 4)))
        .containsExactlyInAnyOrder(
            "Settings.url: @Replaces has no",
            "Settings.alias: Terraform reserves this",
            "Settings.version: Terraform reserves this",
            "Broken.worker: Loam cannot store",
            "First.name: @Range is for",
            "First.name: its @Matches is",
            "First.name: its @Size has",
            "First.port: \"x\" in its",
            "First.zones: it has both",
            "First.url: @IdentifiesTarget is for",
            "First.count: Terraform reserves this",
            "First: a constraint names",
            "First: a constraint names",
            "FirstStatus.size: @Range is for",
            "FirstStatus.path: First has an",
            "FirstId.nmae: the resource has",
            ".define: \"Second\" is not",
            "Seconds: its timeout is",
            "Seconds.create, parameter 1: @Replaces",
            "Thread: it is not",
            "String: it is not",
            "Parameters.text: @FromEnvironment has no",
            "Parameters.rest: only a List");
  }
}
