package dev.loam.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.fixtures.FakeApi;
import dev.loam.testing.TestContext;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class PagingTest {
  private final FakeApi server = new FakeApi();
  private final HttpApi api = HttpApi.at(server.base()).build();
  private final TestContext context = new TestContext();

  @AfterEach
  void stop() {
    server.close();
  }

  private List<Integer> all(Paging paging) throws InterruptedException {
    return api.get("/a").list(paging, Integer.class, context).toList();
  }

  private Optional<JsonNode> find(Paging paging, int wanted) throws InterruptedException {
    return api.get("/a").findIn(paging, item -> item.asInt() == wanted, context);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[1] | Link: </a?p=2>; rel=\"last next\"",
        "[1] | Link: <?p=2> ; rel = \"Next\"",
        "[1] | Link: </x>; title=\"a, <b>; rel=next\"; rel=prev,"
            + " <http://inner.invalid/a?p=2>;rel=next",
        "[1] | Link: </x>; rel=prev; rel=next | Link: </a?p=2>; rel=next",
        "{'value': [1], '@odata.nextLink': '/a?p=2'}",
        "{'_embedded': {'all': [1]}, '_links': {'next': {'href': '/a?p=2'}}}"
      })
  void aLinkIsFollowed(String first) throws InterruptedException {
    server.on("GET /a", "200 " + first).on("GET /a?p=2", "200 [2]");
    assertThat(all(Paging.byLink())).containsExactly(1, 2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[1] | Link: </a?p=2>; rel=\"next-archive\"",
        "[1] | Link: </a?p=2>; rel=next; anchor=\"/b\"",
        "[1] | X-Total-Count: 1",
        "{'items': [1], 'total': 1, 'next': null, 'errors': []}",
        "{'items': [1], 'cursor': 'c', 'has_more': false}",
        "{'content': [1], 'last': true, 'totalPages': 1, 'totalElements': 1}"
      })
  void aLastPageProvesAbsence(String only) throws InterruptedException {
    server.on("GET /a", "200 " + only).on("GET /a?p=2", "200 [2]");
    assertThat(find(Paging.byLink(), 2)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[1] | X-Total-Count: 2",
        "[1] | Link: </a>; rel=next",
        "{'items': [1], 'bookmark': 'b', 'total': 2}",
        "{'items': [1], 'meta': {'nextCursor': 'c'}}",
        "{'items': [1], 'IsTruncated': true}",
        "{'content': [1], 'last': false}",
        "{'content': [1], 'page': {'totalPages': 2}}"
      })
  void aListThatMayBePartialProvesPresenceAndNoAbsence(String first) throws InterruptedException {
    server.on("GET /a", "200 " + first);
    assertThat(find(Paging.byLink(), 1)).isPresent();
    assertThatThrownBy(() -> find(Paging.byLink(), 2)).hasMessageContaining("has more pages");
    assertThatThrownBy(() -> all(Paging.byLink())).hasMessageContaining("has more pages");
    assertThat(find(Paging.none(), 2)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{'ok': false, 'errors': ['no']}", "<html></html>", "{'data': null, 'ok': false}"})
  void anAnswerWithNoListIsNoEmptyList(String answer) {
    server.on("GET /a", "200 " + answer);
    assertThatThrownBy(() -> find(Paging.byLink(), 1)).hasMessageContaining("has no list");
  }

  @Test
  void pagesMayStartAtZeroOrAtOneAndEndEmptyOrRepeated() throws InterruptedException {
    server.on("GET /a", "200 [1]").on("GET /a?n=1", "200 [2]").on("GET /a?n=2", "200 []");
    assertThat(all(Paging.byPage("n"))).containsExactly(1, 2);
    server.on("GET /a?n=1", "200 [1]").on("GET /a?n=2", "200 [2]").on("GET /a?n=3", "200 [2]");
    assertThat(all(Paging.byPage("n"))).containsExactly(1, 2);
  }

  @Test
  void aParameterThatTheServerPassesOverProvesNoAbsence() {
    server.on("*", "200 {'items': [1], 'total': 2}");
    for (Paging wrong :
        List.of(Paging.byPage("x"), Paging.byOffset("x"), Paging.byCursor("x", "y"))) {
      assertThatThrownBy(() -> find(wrong, 2)).hasMessageContaining("has more pages");
    }
  }

  @Test
  void aCursorStaysTextAndAnEmptyPageNeedNotBeTheLast() throws InterruptedException {
    server
        .on("GET /a", "200 {'all': [], 'to': 'x&y'}")
        .on("GET /a?c=x%26y", "200 {'all': [2], 'to': ''}");
    assertThat(all(Paging.byCursor("c", "to").itemsAt("all"))).containsExactly(2);
  }

  @Test
  void anItemThatADeleteShiftsOutOfSightIsFoundByTheNextPass() throws InterruptedException {
    server
        .on("GET /a", "200 [1, 2]", "200 [2, 3]")
        .on("GET /a?skip=2", "200 [4]")
        .on("GET /a?skip=3", "200 []");
    assertThat(find(Paging.byOffset("skip"), 3)).isPresent();
    assertThat(find(Paging.byOffset("skip"), 5)).isEmpty();
  }

  @Test
  void aPageIsAskedForOnlyWhenItIsNeeded() throws InterruptedException {
    server.on("GET /a", "200 [1, 2] | Link: </a?p=2>; rel=next");
    assertThat(api.get("/a").list(Paging.byLink(), Integer.class, context).limit(2).toList())
        .containsExactly(1, 2);
    assertThat(server.requests).hasSize(1);
  }
}
