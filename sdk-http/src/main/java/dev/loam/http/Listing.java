package dev.loam.http;

import dev.loam.api.Context;
import dev.loam.api.ProviderException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One pass over a list, which asks for each page when it is needed. */
final class Listing {
  private static final int MOST_PASSES = 4;

  private final Request first;
  private final Paging paging;
  private final Context context;
  private final Set<JsonNode> seen = new HashSet<>();
  private final Set<String> asked = new HashSet<>();
  private Optional<Request> next;
  private int pages;
  private int pagesWithItems;
  private long offset;
  private boolean totalReached;
  private boolean partial;

  Listing(Request first, Paging paging, Context context) {
    this.first = first;
    this.paging = paging;
    this.context = context;
    next = Optional.of(first);
  }

  /**
   * Returns the one item that passes a test. A delete between two pages can shift an item out of
   * sight, so a list of several pages shows absence only if the next pass still has all its items.
   */
  static Optional<JsonNode> only(
      Request first, Paging paging, Predicate<JsonNode> test, Context context)
      throws InterruptedException {
    Optional<Set<JsonNode>> earlier = Optional.empty();
    for (int passes = 0; passes < MOST_PASSES; passes++) {
      Listing pass = new Listing(first, paging, context);
      List<JsonNode> found = new ArrayList<>();
      while (pass.next.isPresent()) {
        pass.nextPage().stream().filter(test).forEach(found::add);
      }
      if (found.size() > 1) {
        throw new ProviderException(
            "The list at "
                + first.path()
                + " has "
                + found.size()
                + " objects that could be this one");
      }
      if (!found.isEmpty()) {
        return Optional.of(found.get(0));
      }
      pass.checkWhole();
      if (pass.pagesWithItems <= 1 || earlier.filter(pass.seen::containsAll).isPresent()) {
        return Optional.empty();
      }
      earlier = Optional.of(pass.seen);
    }
    throw new Exchange(first, context)
        .passing(
            "The list at "
                + first.path()
                + " keeps losing items while it is read, so the object may still be there");
  }

  Stream<JsonNode> items() throws InterruptedException {
    return Stream.iterate(Optional.of(nextPage()), Optional::isPresent, page -> following())
        .flatMap(page -> page.orElseThrow().stream());
  }

  private Optional<List<JsonNode>> following() {
    if (next.isEmpty()) {
      checkWhole();
      return Optional.empty();
    }
    try {
      return Optional.of(nextPage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ProviderException("Stopped reading the list at " + first.path(), e);
    }
  }

  private void checkWhole() {
    if (partial) {
      throw new ProviderException(
          "The list at "
              + first.path()
              + " has more pages, or may have, and Loam cannot tell how to ask for them. Say how it"
              + " is paged, or add a query that finds the object");
    }
  }

  /** Returns the items that no earlier page had. */
  private List<JsonNode> nextPage() throws InterruptedException {
    Request request = next.orElseThrow();
    next = Optional.empty();
    asked.add(request.url());
    // Some APIs refuse a page past the last.
    Optional<Answer> answer =
        pages == 0
            ? request.find(context)
            : Optional.of((totalReached ? request.allow(400, 404, 416) : request).send(context))
                .filter(Answer::isSuccess);
    if (answer.isEmpty()) {
      return List.of();
    }
    Page page = new Page(answer.get(), paging);
    List<JsonNode> items = page.items();
    List<JsonNode> fresh = items.stream().filter(item -> !seen.contains(identity(item))).toList();
    fresh.forEach(item -> seen.add(identity(item)));
    pages++;
    pagesWithItems += fresh.isEmpty() ? 0 : 1;
    offset += items.size();
    totalReached = page.total().stream().anyMatch(total -> total <= offset);
    Optional<Request> after = after(page, items, fresh);
    next = after.filter(other -> !asked.contains(other.url()));
    boolean ranOut =
        items.isEmpty() && paging.kind != Paging.Kind.LINK && paging.kind != Paging.Kind.CURSOR;
    // A cursor that stays the same on an empty page marks the end. Any other circle does not.
    boolean circles = after.isPresent() && next.isEmpty();
    long count =
        paging.kind == Paging.Kind.LINK || paging.kind == Paging.Kind.CURSOR ? offset : seen.size();
    partial =
        circles
            ? !items.isEmpty()
            : next.isEmpty()
                && !ranOut
                && paging.kind != Paging.Kind.NONE
                && page.hintsAtMore(count, pages);
    return fresh;
  }

  private Optional<Request> after(Page page, List<JsonNode> items, List<JsonNode> fresh) {
    return switch (paging.kind) {
      case NONE -> Optional.empty();
      case LINK -> page.nextLink().map(link -> first.movedTo(page.answer().follow(link)));
      case CURSOR ->
          Keys.text(page.answer().json(), paging.nextAt)
              .map(cursor -> first.withQuery(paging.parameter, cursor));
      case OFFSET ->
          Optional.of(first.withQuery(paging.parameter, String.valueOf(offset)))
              .filter(any -> !fresh.isEmpty());
      // The first request has no number. Page 1 repeats it if pages start at 1.
      case PAGE ->
          Optional.of(first.withQuery(paging.parameter, String.valueOf(pages)))
              .filter(any -> !fresh.isEmpty() || (pages == 2 && !items.isEmpty()));
    };
  }

  /** An item may change between two pages, and is the same one as long as its id is. */
  private static JsonNode identity(JsonNode item) {
    return Keys.isZero(item.path("id")) ? item : item.path("id");
  }
}
