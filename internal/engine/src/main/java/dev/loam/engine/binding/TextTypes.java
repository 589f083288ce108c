package dev.loam.engine.binding;

import dev.loam.engine.value.Durations;
import dev.loam.engine.value.FilePaths;
import dev.loam.engine.value.Uris;
import dev.loam.schema.Equivalence;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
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
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Base64;
import java.util.Currency;
import java.util.IllformedLocaleException;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The bindings of the JDK's value types that users write as text. */
final class TextTypes {
  private static final String WITH_ZONE = "a time with its zone, such as 2030-01-31T12:00:00Z";

  private TextTypes() {}

  static @Nullable Binding of(Class<?> type) {
    return switch (type.getName()) {
      case "java.time.Duration" ->
          text(
              Duration.class,
              Durations::parse,
              Durations::print,
              "a duration with a unit, such as 500ms, 30s or 1h30m");
      case "java.time.Instant" ->
          text(Instant.class, text -> OffsetDateTime.parse(text).toInstant(), WITH_ZONE);
      case "java.time.OffsetDateTime" ->
          moment(
              OffsetDateTime.class, OffsetDateTime::parse, DateTimeFormatter.ISO_OFFSET_DATE_TIME);
      case "java.time.ZonedDateTime" ->
          moment(ZonedDateTime.class, ZonedDateTime::parse, DateTimeFormatter.ISO_ZONED_DATE_TIME);
      case "java.time.LocalDate" ->
          text(LocalDate.class, LocalDate::parse, "a date such as 2030-01-31");
      case "java.time.LocalTime" ->
          text(
              LocalTime.class,
              LocalTime::parse,
              DateTimeFormatter.ISO_LOCAL_TIME::format,
              "a time of day such as 23:30 or 23:30:00");
      case "java.time.LocalDateTime" ->
          text(
              LocalDateTime.class,
              LocalDateTime::parse,
              DateTimeFormatter.ISO_LOCAL_DATE_TIME::format,
              "a time with no zone, such as 2030-01-31T12:00:00");
      case "java.time.OffsetTime" ->
          text(
              OffsetTime.class,
              OffsetTime::parse,
              DateTimeFormatter.ISO_OFFSET_TIME::format,
              "a time of day with its offset, such as 23:30:00+01:00");
      case "java.time.Year" -> text(Year.class, Year::parse, "a year such as 2030");
      case "java.time.YearMonth" ->
          text(YearMonth.class, YearMonth::parse, "a month such as 2030-01");
      case "java.time.MonthDay" ->
          text(MonthDay.class, MonthDay::parse, "a day of the year such as --01-31");
      case "java.time.Period" ->
          text(Period.class, Period::parse, "a period such as P30D or P1Y6M");
      case "java.time.ZoneId" -> text(ZoneId.class, ZoneId::of, "a time zone such as Europe/Paris");
      case "java.time.ZoneOffset" ->
          text(ZoneOffset.class, ZoneOffset::of, "an offset such as +01:00 or Z");
      case "java.util.UUID" ->
          text(UUID.class, TextTypes::uuid, "a UUID such as 123e4567-e89b-42d3-a456-426614174000");
      case "java.util.Locale" ->
          text(
              Locale.class,
              tag -> new Locale.Builder().setLanguageTag(tag).build(),
              Locale::toLanguageTag,
              "a language tag such as en-GB");
      case "java.util.Currency" ->
          text(Currency.class, Currency::getInstance, "a currency code such as EUR");
      case "java.util.regex.Pattern" ->
          text(Pattern.class, Pattern::compile, "a regular expression");
      case "java.nio.charset.Charset" ->
          text(Charset.class, Charset::forName, "a character set such as UTF-8");
      case "char", "java.lang.Character" ->
          text(Character.class, TextTypes::character, "one character");
      case "java.net.URI" ->
          text(URI.class, URI::create, "a URI such as https://example.com:8443")
              .implying(attribute -> attribute.equivalence(Uris.EQUIVALENCE));
      case "java.nio.file.Path" ->
          text(Path.class, Path::of, "a file path")
              .implying(attribute -> attribute.equivalence(FilePaths.EQUIVALENCE));
      case "[B" ->
          text(
              byte[].class,
              text -> Base64.getDecoder().decode(text.replaceAll("[\r\n]", "")),
              Base64.getEncoder()::encodeToString,
              "Base64 text");
      default -> null;
    };
  }

  /** The JDK's parser takes groups of any length, so a digit that is lost would go unnoticed. */
  private static UUID uuid(String text) {
    UUID parsed = UUID.fromString(text);
    if (!parsed.toString().equalsIgnoreCase(text)) {
      throw new IllegalArgumentException();
    }
    return parsed;
  }

  private static Character character(String text) {
    if (text.length() != 1) {
      throw new IllegalArgumentException();
    }
    return text.charAt(0);
  }

  /** A user's change of zone is a change, but an API may give the same instant in its own zone. */
  private static <T extends TemporalAccessor> Binding moment(
      Class<T> type, Function<String, T> parse, DateTimeFormatter format) {
    Equivalence sameInstant =
        new Equivalence() {
          @Override
          public String normalize(String text) {
            return format.format(parse.apply(text));
          }

          @Override
          public boolean matches(String wanted, String observed) {
            return Instant.from(parse.apply(wanted)).equals(Instant.from(parse.apply(observed)));
          }
        };
    return text(type, parse, format::format, WITH_ZONE)
        .implying(attribute -> attribute.equivalence(new TextFormat(WITH_ZONE, sameInstant)));
  }

  private static <T> Binding text(Class<T> type, Function<String, T> parse, String form) {
    return text(type, parse, Object::toString, form);
  }

  private static <T> Binding text(
      Class<T> type, Function<String, T> parse, Function<T, String> print, String form) {
    return new Binding(
            Type.STRING,
            (java, path) -> Value.of(print.apply(type.cast(java))),
            (value, path) -> {
              try {
                return parse.apply(value.asString());
              } catch (IllegalArgumentException | DateTimeException | IllformedLocaleException e) {
                // The parser's own message quotes the text, which may be a secret.
                throw new IllegalArgumentException("must be " + form);
              }
            })
        .implying(
            attribute ->
                attribute.equivalence(
                    new TextFormat(form, text -> print.apply(parse.apply(text)))));
  }
}
