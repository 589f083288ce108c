package dev.loam.engine.binding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.api.Secret;
import dev.loam.api.WriteOnly;
import dev.loam.api.model.Block;
import dev.loam.api.model.Default;
import dev.loam.api.model.ExactlyOneOf;
import dev.loam.api.model.Key;
import dev.loam.api.model.Matches;
import dev.loam.api.model.Name;
import dev.loam.api.model.Range;
import dev.loam.api.model.ReplaceRule;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.ReplacesIf;
import dev.loam.api.model.ServerDefault;
import dev.loam.api.model.Stable;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each mistake names the class, the member and the mend. */
class ModelMistakesTest {
  record Unsupported(Thread worker) {}

  @SuppressWarnings("ArrayRecordComponent")
  record AnArray(String[] names) {}

  record NumberKeys(Map<Integer, String> ports) {}

  record OpenList(List<?> things) {}

  record Tree(List<Tree> children) {}

  record BadDefault(@Default("many") int size) {}

  record DefaultOutOfRange(@Default("0") @Range(min = 1) int size) {}

  record OptionalDefault(@Default("a") Optional<String> zone) {}

  record PlainServerDefault(@ServerDefault String zone) {}

  record StableArgument(@Stable String id) {}

  record RangeOnText(@Range(min = 1) String name) {}

  record BadPattern(@Matches("(") String name) {}

  record BlockOfText(@Block List<String> names) {}

  record Inner(String name) {}

  record SecretBlock(@Block Secret<Inner> inner) {}

  record Deep(Map<String, List<Inner>> groups) {}

  record DynamicList(List<Value> items) {}

  record SameName(String userId, @Name("user_id") String user) {}

  record Login(WriteOnly<String> password) {}

  record WriteOnlyInSet(Set<Login> logins) {}

  @ExactlyOneOf({"url", "paht"})
  record Misspelt(Optional<String> url, Optional<String> path) {}

  @ExactlyOneOf({"url", "path"})
  record RequiredChoice(Optional<String> url, String path) {}

  static final class Shrinks implements ReplaceRule<Integer> {
    @Override
    public boolean replaces(Integer before, Integer after) {
      return after < before;
    }
  }

  record WrongRule(@ReplacesIf(Shrinks.class) String size) {}

  record NullableRule(@ReplacesIf(Shrinks.class) @Nullable Integer size) {}

  record Network(@ServerDefault Optional<String> zone) {}

  record Disk(@Replaces Network network, int size) {}

  record Disks(List<Disk> disks) {}

  private static String unqualified(Throwable mistake) {
    return mistake.getMessage().replace("ModelMistakesTest.", "");
  }

  @Test
  void aNestedModelIsNamedWithItsClass() {
    assertThatThrownBy(() -> Model.ofArguments(Unsupported.class))
        .hasMessageStartingWith("ModelMistakesTest.Unsupported.worker: ");
  }

  static Stream<Arguments> arguments() {
    return Stream.of(
        Arguments.of(
            NullableRule.class,
            "NullableRule.size: its rule could not be asked about a null; make it an Optional"),
        Arguments.of(
            Disks.class,
            "Disks.disks: disks has a server default inside that replaces, which any change to the"
                + " collection would set off; give its elements a key"),
        Arguments.of(
            Unsupported.class,
            "Unsupported.worker: Loam cannot store java.lang.Thread; use a record or a supported"
                + " type, or name a codec with @EncodedBy"),
        Arguments.of(
            AnArray.class, "AnArray.names: Loam cannot store java.lang.String[]; use a List"),
        Arguments.of(
            NumberKeys.class,
            "NumberKeys.ports: a map's keys must be strings; use Map<String, ...>"),
        Arguments.of(
            OpenList.class,
            "OpenList.things: ? does not say what it holds; name a concrete type, as in"
                + " List<String>"),
        Arguments.of(
            Tree.class,
            "Tree.children: Tree contains itself, but a schema has a fixed depth; use a Value or"
                + " @Json text for the inner part"),
        Arguments.of(
            BadDefault.class,
            "BadDefault.size: \"many\" in its @Default is not a number (must be a number such as"
                + " 1200 or 0.5, of at most 4096 digits); correct it"),
        Arguments.of(
            DefaultOutOfRange.class,
            "DefaultOutOfRange.size: its default breaks its own rules (size: must be at least 1);"
                + " change the default"),
        Arguments.of(
            OptionalDefault.class,
            "OptionalDefault.zone: with a default it is never absent; use the plain type instead of"
                + " an Optional"),
        Arguments.of(
            PlainServerDefault.class,
            "PlainServerDefault.zone: it is absent until the server fills it in; make it an"
                + " Optional"),
        Arguments.of(
            StableArgument.class,
            "StableArgument.id: id is stable but not a result; only results can be stable"),
        Arguments.of(
            RangeOnText.class,
            "RangeOnText.name: @Range is for numbers and collections of them; remove it"),
        Arguments.of(
            BadPattern.class,
            "BadPattern.name: its @Matches is not a regular expression: Unclosed group"),
        Arguments.of(
            BlockOfText.class, "BlockOfText.names: only models can be blocks; remove @Block"),
        Arguments.of(
            SecretBlock.class,
            "SecretBlock.inner: inner is a block, which cannot be a result, be secret or have a"
                + " default; make it a nested attribute"),
        Arguments.of(
            Deep.class,
            "Deep.groups: models cannot sit in a collection inside a collection; wrap the inner"
                + " collection in a record"),
        Arguments.of(
            DynamicList.class,
            "DynamicList.items: Terraform cannot hold dynamic values inside a collection; make the"
                + " whole member a Value"),
        Arguments.of(
            SameName.class, "SameName.user: there are two attributes named user_id; rename one"),
        Arguments.of(
            WriteOnlyInSet.class,
            "WriteOnlyInSet.logins: logins is a set, which cannot hold dynamic or write-only"
                + " values; use a list or a map"),
        Arguments.of(
            Misspelt.class,
            "Misspelt: a constraint names paht, which is not one of its members. Did you mean"
                + " path?"),
        Arguments.of(
            RequiredChoice.class,
            "RequiredChoice.path: a constraint lets users leave it out, but it is required; make it"
                + " an Optional"),
        Arguments.of(
            WrongRule.class,
            "WrongRule.size: Shrinks takes java.lang.Integer; make it implement"
                + " ReplaceRule<java.lang.String>"),
        Arguments.of(
            Thread.class,
            "Thread: it is not a model; make it a record, a sealed interface of records, or an"
                + " Immutables type whose annotation processor has run"));
  }

  @ParameterizedTest
  @MethodSource
  void arguments(Class<?> model, String message) {
    assertThatThrownBy(() -> Model.ofArguments(model))
        .isInstanceOf(DefinitionException.class)
        .satisfies(mistake -> assertThat(unqualified(mistake)).isEqualTo(message));
  }

  record Echo(String name) {}

  record ReplacingResult(@Replaces String id) {}

  record Id(String id) {}

  record Ids(List<Id> rules) {}

  record Unkeyed(Set<Inner> rules) {}

  record Rule(@Key String name) {}

  record Keyed(List<Rule> rules) {}

  static Stream<Arguments> pairs() {
    return Stream.of(
        Arguments.of(
            Inner.class,
            Echo.class,
            "Echo.name: Inner has an argument of the same name; rename one, or mark the argument"
                + " @ServerDefault if the server fills it in"),
        Arguments.of(
            Inner.class,
            ReplacingResult.class,
            "ReplacingResult.id: @Replaces is for arguments, and this is a result; remove it, or"
                + " move the member to the arguments"),
        Arguments.of(
            Inner.class, Login.class, "Login.password: a result cannot be write-only; use Secret"),
        Arguments.of(
            Unkeyed.class,
            Ids.class,
            "Unkeyed.rules: a set whose elements have results needs a key to match them by; mark a"
                + " member of the element with @Key"),
        Arguments.of(
            Keyed.class,
            Ids.class,
            "Ids.rules: its elements cannot be matched with those of Keyed.rules; add the key name"
                + " to them"));
  }

  @ParameterizedTest
  @MethodSource
  void pairs(Class<?> spec, Class<?> status, String message) {
    Mistakes mistakes = new Mistakes();
    Models.of(spec, status, true, mistakes);
    assertThatThrownBy(mistakes::throwIfAny)
        .isInstanceOf(DefinitionException.class)
        .satisfies(mistake -> assertThat(unqualified(mistake)).isEqualTo(message));
  }
}
