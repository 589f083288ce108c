package dev.loam.samples.rest;

import dev.loam.api.model.AllOrNoneOf;
import dev.loam.api.model.AtMostOneOf;
import dev.loam.api.model.Description;
import dev.loam.http.Paging;
import java.util.Optional;

/** How a list is split into pages. */
@AtMostOneOf({"linkKey", "pageParameter", "offsetParameter", "cursorParameter", "whole"})
@AllOrNoneOf({"cursorParameter", "cursorKey"})
record PagingRules(
    @Description("The keys that lead to the next page's URL.") Optional<String> linkKey,
    @Description("The query parameter that takes a page's number.") Optional<String> pageParameter,
    @Description("The query parameter that takes the number of items to skip.")
        Optional<String> offsetParameter,
    @Description("The query parameter that takes a cursor.") Optional<String> cursorParameter,
    @Description("The keys that lead to the next cursor.") Optional<String> cursorKey,
    @Description("Whether one answer has the whole list, whatever else it says.")
        Optional<Boolean> whole,
    @Description("The keys that lead to a page's items.") Optional<String> itemsKey) {

  Paging paging() {
    Paging paging =
        linkKey
            .map(Paging::byLink)
            .or(() -> pageParameter.map(Paging::byPage))
            .or(() -> offsetParameter.map(Paging::byOffset))
            .or(() -> cursorParameter.map(name -> Paging.byCursor(name, cursorKey.orElseThrow())))
            .orElse(whole.orElse(false) ? Paging.none() : Paging.byLink());
    return itemsKey.map(paging::itemsAt).orElse(paging);
  }
}
