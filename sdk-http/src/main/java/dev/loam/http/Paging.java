package dev.loam.http;

import java.util.Optional;

/**
 * How an API splits a list into pages. A list that may be partial never counts as whole: reading
 * past what is known of it throws.
 *
 * <pre>{@code
 * api.get("/teams").list(Paging.byCursor("cursor", "meta.next").itemsAt("teams"), context)
 * }</pre>
 *
 * <p>Each {@code keys} leads into a page's JSON, with dots between the keys.
 */
public final class Paging {
  enum Kind {
    NONE,
    LINK,
    PAGE,
    OFFSET,
    CURSOR
  }

  final Kind kind;
  final String parameter;
  final String nextAt;
  final Optional<String> itemsAt;

  private Paging(Kind kind, String parameter, String nextAt, Optional<String> itemsAt) {
    this.kind = kind;
    this.parameter = parameter;
    this.nextAt = nextAt;
    this.itemsAt = itemsAt;
  }

  /** Says that one answer has the whole list, whatever else it has. */
  public static Paging none() {
    return new Paging(Kind.NONE, "", "", Optional.empty());
  }

  /**
   * Follows the {@code Link} header (RFC 8288), or a link in the page where OData, HAL or JSON:API
   * has it. The last page must show no other sign of more, such as a cursor or a larger total.
   */
  public static Paging byLink() {
    return byLink("");
  }

  /** Like {@link #byLink()}, for a link at some other keys. */
  public static Paging byLink(String keys) {
    return new Paging(Kind.LINK, "", keys, Optional.empty());
  }

  /** Counts pages in a query parameter until one is empty. They may start at 0 or at 1. */
  public static Paging byPage(String parameter) {
    return new Paging(Kind.PAGE, parameter, "", Optional.empty());
  }

  /** Gives the number of items to skip in a query parameter, until a page is empty. */
  public static Paging byOffset(String parameter) {
    return new Paging(Kind.OFFSET, parameter, "", Optional.empty());
  }

  /** Gives what each page has at {@code keys} back in a query parameter, until one has nothing. */
  public static Paging byCursor(String parameter, String keys) {
    return new Paging(Kind.CURSOR, parameter, keys, Optional.empty());
  }

  /** Says where a page has its items. Without this, they are those of its outermost lists. */
  public Paging itemsAt(String keys) {
    return new Paging(kind, parameter, nextAt, Optional.of(keys));
  }
}
