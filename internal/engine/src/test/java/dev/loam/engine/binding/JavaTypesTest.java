package dev.loam.engine.binding;

import static dev.loam.engine.binding.Reading.arguments;
import static dev.loam.engine.binding.Reading.attribute;
import static dev.loam.engine.binding.Reading.config;
import static dev.loam.engine.binding.Reading.uses;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.ImmutableSortedSet;
import dev.loam.api.Document;
import dev.loam.api.Secret;
import dev.loam.api.WriteOnly;
import dev.loam.api.model.Block;
import dev.loam.api.model.FromEnvironment;
import dev.loam.api.model.ValidatedBy;
import dev.loam.api.model.Validator;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.plan.Defaults;
import dev.loam.engine.plan.Spelling;
import dev.loam.engine.plan.Validation;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.Sensitivity;
import dev.loam.engine.value.StateJson;
import dev.loam.schema.Value;
import java.nio.charset.Charset;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jetbrains.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JavaTypesTest {
  record Texts(
      Optional<UUID> id,
      Optional<LocalDate> date,
      Optional<LocalTime> time,
      Optional<LocalDateTime> local,
      Optional<OffsetDateTime> offset,
      Optional<OffsetTime> daily,
      Optional<ZonedDateTime> zoned,
      Optional<Year> year,
      Optional<YearMonth> month,
      Optional<MonthDay> day,
      Optional<Period> period,
      Optional<ZoneId> zone,
      Optional<ZoneOffset> shift,
      Optional<Locale> locale,
      Optional<Currency> currency,
      Optional<Charset> charset,
      Optional<Pattern> pattern,
      Optional<Character> letter) {}

  @ParameterizedTest
  @CsvSource({
    "id, 0000000A-0000-0000-0000-00000000000B, 0000000a-0000-0000-0000-00000000000b, 1-2-3-4-5",
    "date, 2030-01-31, 2030-01-31, 2030-02-31",
    "time, 23:30, 23:30:00, 25:00",
    "local, 2030-01-31T12:00, 2030-01-31T12:00:00, 2030-01-31",
    "offset, 2030-01-31T12:00+01:00, 2030-01-31T12:00:00+01:00, 2030-01-31T12:00",
    "daily, 12:00Z, 12:00:00Z, 12:00",
    "zoned, 2030-01-31T12:00+01:00[Europe/Paris], 2030-01-31T12:00:00+01:00[Europe/Paris], noon",
    "year, 2030, 2030, soon",
    "month, 2030-01, 2030-01, 2030-13",
    "day, --01-31, --01-31, 01-31",
    "period, P1W, P7D, 7d",
    "zone, Europe/Paris, Europe/Paris, Europe/Atlantis",
    "shift, +01, +01:00, CET",
    "locale, EN-gb, en-GB, en_GB",
    "currency, EUR, EUR, euro",
    "charset, utf8, UTF-8, runes",
    "pattern, a+, a+, (a",
    "letter, x, x, xy"
  })
  void theJdksValueTypesAreTextWhoseSpellingStays(
      String name, String written, String printed, String wrong) {
    Model model = arguments(Texts.class);
    Value given = config(model, "{'%s':'%s'}".formatted(name, written));
    Value observed = model.encode(model.decode(given));
    assertThat(observed.get(name).asString()).isEqualTo(printed);
    assertThat(Spelling.keep(model.schema(), given, observed)).isEqualTo(given);
    assertThatThrownBy(() -> model.decode(config(model, "{'%s':'%s'}".formatted(name, wrong))))
        .hasMessageContaining(name + ": must be ");
  }

  @Test
  void theSameInstantInTheServersZoneIsNotDrift() {
    Model model = arguments(Texts.class);
    Value given = config(model, "{'offset':'2030-01-31T13:00:00+01:00'}");
    assertThat(
            Spelling.keep(
                model.schema(), given, config(model, "{'offset':'2030-01-31T12:00:00Z'}")))
        .isEqualTo(given);
  }

  static final class Even implements Validator<Integer> {
    @Override
    public void validate(Integer value) {
      if (value % 2 != 0) {
        throw new IllegalArgumentException("must be even");
      }
    }
  }

  record Absent(
      @ValidatedBy(Even.class) OptionalInt small,
      OptionalLong large,
      OptionalDouble real,
      com.google.common.base.Optional<String> guava,
      @Nullable String comment,
      List<@Nullable String> names,
      @Nullable Integer limit,
      String name) {
    @Override
    public Integer limit() {
      return limit;
    }
  }

  @Test
  void everyKindOfOptionalAndNullableMayBeLeftOut() {
    Model model = arguments(Absent.class);
    assertThat(uses(model))
        .allSatisfy(
            (name, use) ->
                assertThat(use).isEqualTo(name.equals("name") ? "required" : "optional"));
    assertThat(model.decode(config(model, "{'name':'a'}")))
        .isEqualTo(
            new Absent(
                OptionalInt.empty(),
                OptionalLong.empty(),
                OptionalDouble.empty(),
                com.google.common.base.Optional.absent(),
                null,
                List.of(),
                null,
                "a"));
    Value full =
        config(
            model,
            "{'small':3,'large':5000000000,'real':0.1,'guava':'g','comment':'c','names':[],'name':'a'}");
    assertThat(model.encode(model.decode(full))).isEqualTo(full);
    assertThatThrownBy(() -> Validation.check(model.schema(), full, new Call()))
        .hasMessageContaining("small: must be even");
  }

  record Guava(
      ImmutableList<String> list,
      ImmutableSet<Integer> set,
      ImmutableMap<String, ImmutableList<String>> map,
      ImmutableSortedSet<String> sorted,
      ImmutableBiMap<String, String> both,
      ImmutableSetMultimap<String, Integer> ports,
      SortedMap<String, Integer> tree) {}

  @Test
  void guavasAndSortedCollectionsAreListsSetsAndMaps() {
    Model model = arguments(Guava.class);
    Value full =
        config(
            model,
            "{'list':['b','a'],'set':[1],'map':{'k':['v']},'sorted':['b','a'],'both':{'k':'v'},'ports':{'web':[80]},'tree':{'k':1}}");
    Guava made = (Guava) model.decode(full);
    assertThat(made.list()).containsExactly("b", "a");
    assertThat(made.ports().get("web")).containsExactly(80);
    assertThat(model.encode(made)).isEqualTo(full);
    assertThat(((Guava) model.decode(config(model, "{}"))).map()).isEmpty();
  }

  record Reals(Optional<Double> one, Optional<Float> small, List<Double> list, Set<Double> set) {}

  @Test
  void digitsThatADoubleCannotHoldStayInStateUntilTheNumberDrifts() {
    Model model = arguments(Reals.class);
    String third = "0." + "3".repeat(150);
    Value given =
        config(
            model,
            "{'one':%s,'small':%1$s,'list':[%1$s],'set':[%1$s,9007199254740993]}".formatted(third));
    Reals made = (Reals) model.decode(given);
    assertThat(made.one()).contains(1.0 / 3);
    assertThat(made.small()).contains(1f / 3);
    assertThat(Spelling.keep(model.schema(), given, model.encode(made))).isEqualTo(given);
    assertThat(Spelling.keep(model.schema(), given, config(model, "{'one':0.33}")).get("one"))
        .isEqualTo(Value.of(0.33));
    assertThatThrownBy(() -> model.decode(config(model, "{'small':1e39}")))
        .hasMessageContaining("small: is larger than a float can hold");
  }

  record Settings(
      @FromEnvironment("SERVERS") List<String> servers,
      @FromEnvironment("PORTS") Set<Integer> ports,
      @FromEnvironment("LABELS") Map<String, String> labels) {}

  private static Value fromEnvironment(String variable, String text) {
    Model model = arguments(Settings.class);
    return Defaults.fromEnvironment(model.schema(), config(model, "{}"), Map.of(variable, text))
        .get(variable.toLowerCase(Locale.ROOT));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SERVERS | 127.0.0.1:9092        | ["127.0.0.1:9092"]
          SERVERS | b:1, a:2,             | ["b:1","a:2"]
          SERVERS | [::1]:9092,[fe80::1]  | ["[::1]:9092","[fe80::1]"]
          SERVERS | ["a,b", "c"]          | ["a,b","c"]
          PORTS   | 443,80                | [80,443]
          PORTS   | [80]                  | [80]
          LABELS  | a=1, b=x=y            | {"a":"1","b":"x=y"}
          LABELS  | {"a": "1,2"}          | {"a":"1,2"}
          """)
  void aCollectionFromTheEnvironmentIsCommaSeparatedOrJson(
      String variable, String text, String json) {
    assertThat(Json.print(fromEnvironment(variable, text))).isEqualTo(json);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SERVERS | ["a",  | not valid JSON
          PORTS   | 80,web | ports[1]: must be a number
          LABELS  | a=1,b  | must be key=value pairs
          """)
  void aBrokenCollectionNamesItsVariable(String variable, String text, String problem) {
    assertThatThrownBy(() -> fromEnvironment(variable, text))
        .hasMessageContainingAll(variable, problem);
  }

  record Free(Value body) {}

  record Login(Secret<Value> token) {}

  record Hidden(
      Secret<Value> token,
      WriteOnly<Value> once,
      Optional<Secret<Free>> whole,
      @Block List<Login> login) {}

  @Test
  void aSecretValueIsJsonTextWhosePartsAreHidden() {
    Model model = arguments(Hidden.class);
    assertThat(model.schema().type().hasDynamic()).isFalse();
    assertThat(attribute(model, "token").isSensitive()).isTrue();
    Value given = config(model, "{'token':['hush',{'k':'quiet'}]}");
    assertThat(((Hidden) model.decode(given)).token().reveal())
        .isEqualTo(Json.parse("[\"hush\",{\"k\":\"quiet\"}]"));
    assertThat(Sensitivity.secrets(model.schema(), given)).contains("hush", "quiet");
  }

  @Test
  void aSecretValueThatWasStoredAsDynamicOpensWhole() {
    Model model = arguments(Hidden.class);
    String stored =
        """
        {"token": {"value": {"k": [1, 2]}, "type": ["object", {"k": ["list", "number"]}]},
         "whole": {"body": {"value": "12", "type": "string"}},
         "login": {"value": [{"token": true}], "type": ["tuple", [["object", {"token": "bool"}]]]}}
        """;
    Hidden opened = (Hidden) model.decode(StateJson.decode(Json.parse(stored), model.schema()));
    assertThat(opened.token().reveal()).isEqualTo(Json.parse("{\"k\":[1,2]}"));
    assertThat(opened.whole().orElseThrow().reveal().body()).isEqualTo(Value.of("12"));
    assertThat(opened.login()).containsExactly(new Login(Secret.of(Value.of(true))));
  }

  @Test
  void aDocumentRefusesAnObjectThatHasNoFormInJson() {
    for (Object pojo :
        List.of(new Free(Value.of("hush")), List.of(new Object()), Map.of(new Object(), 1))) {
      assertThatThrownBy(() -> Document.of(Map.of("x", pojo)))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("has no form in JSON")
          .hasMessageNotContaining("hush");
    }
    assertThat(
            Document.of(Map.of("day", LocalDate.of(2030, 1, 31), "n", OptionalInt.of(1))).plain())
        .containsOnly(entry("day", "2030-01-31"), entry("n", java.math.BigInteger.ONE));
  }
}
