package dev.loam.http;

import dev.loam.api.ProviderException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One answer of a list. */
record Page(Answer answer, Paging paging) {
  private static final List<String> LINKS =
      List.of(
          "@odata.nextLink",
          "nextLink",
          "_links.next.href",
          "links.next",
          "links.next.href",
          "paging.next",
          "next");
  private static final Pattern NOT_ITEMS =
      Pattern.compile("(?i)errors|warnings|messages|_?links|sort");
  private static final Pattern TOTAL = Pattern.compile("(?i)(?!.*page)(.*total.*|(.*\\.)?count)");
  private static final Pattern PAGES =
      Pattern.compile("(?i)(total|num|last).?pages?|page.?count|pages");
  private static final Pattern MORE =
      Pattern.compile(
          "(?i)(?!.*prev).*(next|more|truncated|remaining|cursor|continu|marker|after|(page|paging|skip).?token).*");

  List<JsonNode> items() {
    JsonNode json = answer.json();
    Optional<List<JsonNode>> listed =
        paging.itemsAt.map(keys -> elements(Keys.at(json, keys))).orElseGet(() -> outermost(json));
    // Go writes an empty list as null, and protocol buffers leave it out.
    boolean empty =
        answer.status() == 204
            || json.isNull()
            || (json.isObject() && json.isEmpty())
            || total().equals(OptionalLong.of(0));
    return listed
        .or(() -> Optional.of(List.<JsonNode>of()).filter(any -> empty))
        .orElseThrow(
            () ->
                new ProviderException(
                    "The answer to "
                        + answer.request
                        + " has no list"
                        + paging.itemsAt.map(keys -> " at " + keys).orElse("")));
  }

  private static Optional<List<JsonNode>> elements(JsonNode list) {
    return Optional.of(list)
        .filter(node -> node.isArray() || node.isNull())
        .map(node -> node.valueStream().toList());
  }

  private static Optional<List<JsonNode>> outermost(JsonNode json) {
    if (json.isArray()) {
      return elements(json);
    }
    return json.propertyStream()
        .filter(entry -> !NOT_ITEMS.matcher(entry.getKey()).matches())
        .flatMap(entry -> outermost(entry.getValue()).stream())
        .reduce((some, more) -> Stream.concat(some.stream(), more.stream()).toList());
  }

  Optional<String> nextLink() {
    return answer
        .nextLink()
        .or(
            () ->
                paging.nextAt.isEmpty()
                    ? LINKS.stream()
                        .flatMap(keys -> Keys.text(answer.json(), keys).stream())
                        .filter(link -> link.matches("(https?:|/|\\?).*"))
                        .findFirst()
                    : Keys.text(answer.json(), paging.nextAt));
  }

  /** Returns the largest number that may be the length of the whole list. */
  OptionalLong total() {
    return LongStream.concat(
            Stream.of("X-Total-Count", "X-Total")
                .flatMap(name -> answer.header(name).stream())
                .filter(text -> text.matches("\\d{1,18}"))
                .mapToLong(Long::parseLong),
            numbers(TOTAL))
        .max();
  }

  /** Returns whether anything in the page suggests more than the items and pages so far. */
  boolean hintsAtMore(long items, int pages) {
    List<JsonNode> hints = values(MORE).toList();
    boolean saysNoMore =
        hints.stream().anyMatch(hint -> hint.isBoolean() && !hint.asBoolean())
            && hints.stream().noneMatch(hint -> hint.isBoolean() && hint.asBoolean());
    return total().orElse(0) > items
        || numbers(PAGES).anyMatch(count -> count > pages)
        || values(Pattern.compile("(?i)(is.?)?last"))
            .anyMatch(last -> last.isBoolean() && !last.asBoolean())
        || (!saysNoMore && hints.stream().anyMatch(hint -> !Keys.isZero(hint)));
  }

  private LongStream numbers(Pattern key) {
    return values(key)
        .filter(value -> !value.isContainer() && value.asString().matches("\\d{1,18}"))
        .mapToLong(value -> Long.parseLong(value.asString()));
  }

  /** Returns the values of the matching keys outside the page's lists. */
  private Stream<JsonNode> values(Pattern key) {
    return entries(answer.json())
        .filter(entry -> key.matcher(entry.getKey()).matches())
        .map(Map.Entry::getValue)
        .filter(value -> Keys.isPresent(value) && !value.isArray());
  }

  private static Stream<Map.Entry<String, JsonNode>> entries(JsonNode json) {
    return json.propertyStream()
        .flatMap(entry -> Stream.concat(Stream.of(entry), entries(entry.getValue())));
  }
}
