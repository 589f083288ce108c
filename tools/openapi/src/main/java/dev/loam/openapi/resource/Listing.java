package dev.loam.openapi.resource;

import dev.loam.openapi.config.Entry;
import dev.loam.openapi.document.Endpoint;
import dev.loam.openapi.document.JsonSchema;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * How a list is paged.
 *
 * @param method the name of a factory of {@code Paging}
 * @param arguments what that takes
 */
public record Listing(String method, List<String> arguments, Optional<String> itemsAt) {
  private static final String CURSOR =
      "cursor|after|(next|page|nextpage|continuation|pagination|skip)(token|cursor)|continue|marker|next";
  private static final String NEXT =
      ".*(next(?!.*(url|link|uri))|cursor|continu|marker|pagetoken|after).*";

  static boolean mayBeOne(Endpoint endpoint) {
    return endpoint
            .response()
            .filter(
                answer ->
                    !answer.isScalar()
                        && (answer.kind() != JsonSchema.Kind.OBJECT || !arrays(answer).isEmpty()))
            .isPresent()
        || endpoint.response().isEmpty();
  }

  /** Returns the schema of each array in a page, by its keys. */
  private static Map<String, JsonSchema> arrays(JsonSchema page) {
    Map<String, JsonSchema> found = flat(page);
    found
        .entrySet()
        .removeIf(
            entry ->
                entry.getValue().kind() != JsonSchema.Kind.ARRAY
                    || entry
                        .getKey()
                        .matches("(?i)(.*\\.)?(errors|warnings|messages|_?links|sort)"));
    return found;
  }

  private static Map<String, JsonSchema> flat(JsonSchema page) {
    Map<String, JsonSchema> found = page.properties();
    page.properties()
        .forEach(
            (key, part) ->
                part.properties().forEach((inner, schema) -> found.put(key + "." + inner, schema)));
    return found;
  }

  /** Returns the schema of a list's items, if the document has it. */
  static Optional<JsonSchema> item(Endpoint list) {
    return list.response()
        .flatMap(
            page ->
                page.kind() == JsonSchema.Kind.ARRAY
                    ? Optional.of(page)
                    : largest(page).map(Map.Entry::getValue))
        .map(JsonSchema::element);
  }

  private static Optional<Map.Entry<String, JsonSchema>> largest(JsonSchema page) {
    return arrays(page).entrySet().stream()
        .max(Comparator.comparingInt(entry -> entry.getValue().element().properties().size()));
  }

  static Listing of(Endpoint list, Entry entry, Consumer<String> notes) {
    JsonSchema page = list.response().orElse(JsonSchema.NONE);
    Optional<String> items =
        entry
            .map("paging")
            .flatMap(own -> own.text("items"))
            .or(
                () ->
                    largest(page)
                        .map(Map.Entry::getKey)
                        .filter(any -> arrays(page).size() > 1)
                        .map(
                            keys ->
                                entry
                                    .text("envelope")
                                    .filter(
                                        outer -> !outer.equals("none") && !keys.startsWith(outer))
                                    .map(outer -> outer + "." + keys)
                                    .orElse(keys)));
    Optional<Listing> said = entry.map("paging").flatMap(own -> said(own, items));
    if (said.isPresent()) {
      return said.get();
    }
    // Spring's Pageable may be shown as one parameter, whose properties are the real ones.
    List<String> parameters =
        list.parameters("query").stream()
            .flatMap(
                each ->
                    each.schema().kind() == JsonSchema.Kind.OBJECT
                        ? each.schema().properties().keySet().stream()
                        : Stream.of(each.name()))
            .toList();
    Function<String, Optional<String>> named =
        pattern ->
            parameters.stream().filter(name -> Words.squash(name).matches(pattern)).findFirst();
    Optional<String> next =
        flat(page).entrySet().stream()
            .filter(
                each ->
                    each.getValue().kind() == JsonSchema.Kind.STRING
                        && Words.squash(each.getKey()).matches(NEXT)
                        && !each.getKey().matches("(?i).*(prev|start|before|links).*"))
            .map(Map.Entry::getKey)
            .min(Comparator.comparing(keys -> !Words.squash(keys).contains("next")));
    Optional<Listing> guess =
        named
            .apply(CURSOR)
            .flatMap(name -> next.map(keys -> new Listing("byCursor", List.of(name, keys), items)))
            .or(
                () ->
                    named
                        .apply("page(number|no|num|index)?")
                        .map(name -> new Listing("byPage", List.of(name), items)))
            .or(
                () ->
                    named
                        .apply("(page)?offset|skip|first|start(index|at)?")
                        .filter(
                            name ->
                                list.parameters("query").stream()
                                    .anyMatch(
                                        each ->
                                            each.name().equals(name)
                                                && each.schema().kind() != JsonSchema.Kind.STRING))
                        .map(name -> new Listing("byOffset", List.of(name), items)));
    guess.ifPresent(
        found -> notes.accept("its list is paged by the parameter " + found.arguments.get(0)));
    if (guess.isEmpty() && named.apply(CURSOR + "|limit|startingafter|since(id)?").isPresent()) {
      notes.accept(
          "its list takes a limit or a cursor, but the document does not say how to get the next"
              + " page. Unless it has links, set paging");
    }
    return guess.orElse(new Listing("byLink", List.of(), items));
  }

  private static Optional<Listing> said(Entry own, Optional<String> items) {
    if (Stream.of("link", "page", "offset", "cursor", "whole").filter(own.keys()::contains).count()
            > 1
        || own.keys().contains("cursor") != own.keys().contains("next")) {
      throw own.mistake("", "paging takes one of link, page, offset, whole, and cursor with next");
    }
    return own.text("link")
        .map(
            keys -> new Listing("byLink", keys.equals("header") ? List.of() : List.of(keys), items))
        .or(() -> own.text("page").map(name -> new Listing("byPage", List.of(name), items)))
        .or(() -> own.text("offset").map(name -> new Listing("byOffset", List.of(name), items)))
        .or(
            () ->
                own.text("cursor")
                    .map(
                        name ->
                            new Listing(
                                "byCursor", List.of(name, own.text("next").orElseThrow()), items)))
        .or(
            () ->
                own.flag("whole")
                    .filter(whole -> whole)
                    .map(any -> new Listing("none", List.of(), items)));
  }
}
