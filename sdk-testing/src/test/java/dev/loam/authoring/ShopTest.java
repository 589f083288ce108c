package dev.loam.authoring;

import static dev.loam.authoring.Shop.item;
import static dev.loam.authoring.Shop.shelf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.api.WriteOnly;
import dev.loam.authoring.Shop.Addresses;
import dev.loam.authoring.Shop.Dust;
import dev.loam.authoring.Shop.Item;
import dev.loam.authoring.Shop.Items;
import dev.loam.authoring.Shop.Keys;
import dev.loam.authoring.Shop.Label;
import dev.loam.authoring.Shop.Shelves;
import dev.loam.schema.Value;
import dev.loam.testing.Planned;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the kit does on a host: in process here, and on real ones where a subclass says so. */
class ShopTest {
  final Shop shop = new Shop();

  Scenario on(TestHost host) {
    return Scenario.on(host, shop, Shop.SETTINGS);
  }

  @OnTerraforms
  void aResourceTakesAndReturnsItsOwnModels(TestHost host) {
    try (Scenario scenario = on(host)) {
      var shelf = scenario.resource(Shelves.class);
      var state = shelf.apply(shelf("top").withNote("${x}"));
      assertThat(state.spec()).isEqualTo(shelf("top").withNote("${x}"));
      assertThat(state.status().id()).isEqualTo("s1");
      shelf.expectPlan(shelf("top").withTags("a"), Planned.UPDATE);
      shelf.expectError(shelf("top").withWidth(0), "at least 1");
    }
    assertThat(shop.shelves).isEmpty();
  }

  @OnTerraforms
  void aWriteOnlyValueIsSentButNotStored(TestHost host) {
    try (Scenario scenario = on(host)) {
      var item = scenario.resource(Items.class);
      item.apply(new Item("s", "jam", WriteOnly.of("1234")));
      assertThat(pin()).contains("1234");
      var state = item.apply(new Item("s", "jam", WriteOnly.of("5678").withVersion(2)));
      assertThat(pin()).contains("5678");
      assertThat(state.spec().pin().reveal()).isEmpty();
      assertThat(state.spec().pin().version()).contains(2L);
    }
  }

  private Optional<String> pin() {
    return shop.items.get(new Items.Id("s", "jam")).pin().reveal();
  }

  @OnTerraforms
  void aReplacementTakesWhatRefersToItAlongInOrder(TestHost host) {
    try (Scenario scenario = on(host)) {
      var item = scenario.resource(Items.class);
      var shelf = scenario.resource(Shelves.class);
      shelf.apply(shelf("top"));
      item.apply(item(shelf.ref("id"), "jam"));
      shop.calls.clear();

      shelf.apply(shelf("low"));
      assertThat(shop.calls)
          .containsExactly("delete jam", "delete top", "create low", "create jam");
      assertThat(item.state().spec().shelf()).isEqualTo("s2");
      shop.calls.clear();
    }
    assertThat(shop.calls).containsExactly("delete jam", "delete low");
  }

  @OnTerraforms
  void aSoundResourceWithACompositeIdKeepsTheContract(TestHost host) {
    try (Scenario scenario = on(host)) {
      scenario.resource(Items.class).checkContract(new Item("a/b", "jam", WriteOnly.of("1234")));
      assertThat(shop.calls).containsExactly("create jam", "delete jam", "delete jam");
    }
  }

  @OnTerraforms
  void anImportIsComparedByTheKeysThatAreManaged(TestHost host) {
    try (Scenario scenario = on(host)) {
      var shelf = scenario.resource(Shelves.class);
      var state = shelf.apply(shelf("top").withFinish(Map.of("wood", "oak")));
      shop.shelves.put(
          "s1", state.withSpec(shelf("top").withFinish(Map.of("wood", "oak", "paint", "red"))));
      shelf.expectImport("s1");

      shop.shelves.put("s1", state.withSpec(shelf("top").withFinish(Map.of("wood", "ash"))));
      assertThatThrownBy(() -> shelf.expectImport("s1")).hasMessageContainingAll("finish", "ash");
    }
  }

  @OnTerraforms
  void warningsAreThoseOfTheLastStep(TestHost host) {
    try (Scenario scenario = on(host)) {
      var shelf = scenario.resource(Shelves.class);
      shelf.apply(shelf("top").withWidth(10));
      assertThat(scenario.warnings()).singleElement().asString().contains("It blocks the door.");
      shelf.expectPlan(shelf("top"), Planned.UPDATE);
      scenario.expectWarning("Items may fall.");
      assertThatThrownBy(() -> scenario.expectWarning("door"))
          .hasMessageContainingAll("should warn \"door\"", "Items may fall.");
      shelf.expectPlan(Planned.NOTHING);
      assertThat(scenario.warnings()).isEmpty();
    }
  }

  @OnTerraforms
  void aDataSourceAnswersInItsOwnModel(TestHost host) {
    try (Scenario scenario = on(host)) {
      assertThat(scenario.read(Addresses.class, new Addresses.Street("${High} St")).text())
          .isEqualTo("${High} St, Leeds");
      scenario.expectWarning("The map is old.");
    }
  }

  @OnTerraforms
  void aFunctionIsCalledWithItsParametersInOrder(TestHost host) {
    try (Scenario scenario = on(host)) {
      assertThat(scenario.call(Label.class, new Label.Words("-", List.of("${a}", "b"))))
          .isEqualTo(new Label.Text("${a}-b", 2));
      assertThat(scenario.call("label", Map.of("separator", "-")).get("count"))
          .isEqualTo(Value.of(0));
      assertThatThrownBy(() -> scenario.call(Label.class, new Label.Words("", List.of())))
          .isInstanceOf(AssertionError.class)
          .hasMessageContainingAll("Cannot call label", "at least 1");
    }
  }

  @OnTerraforms
  void anEphemeralResourceIsOpenDuringTheCheckAndClosedIfThatFails(TestHost host) {
    try (Scenario scenario = on(host)) {
      assertThatThrownBy(
              () ->
                  scenario.open(
                      Keys.class,
                      new Keys.Door("back"),
                      key -> {
                        throw new AssertionError(key.code().reveal() + " after " + shop.calls);
                      }))
          .hasMessage("code for back after [open]");
      assertThat(shop.calls)
          .isEqualTo(
              host == TestHost.IN_PROCESS
                  ? List.of("open", "renew", "close")
                  : List.of("open", "close"));
    }
  }

  @OnTerraforms
  void anActionGivesItsProgress(TestHost host) {
    try (Scenario scenario = on(host)) {
      assertThat(scenario.invoke(Dust.class, new Dust.Job(2)))
          .containsExactly("round 1", "round 2");
      assertThatThrownBy(() -> scenario.invoke("shop_dust", Map.of("rounds", 0)))
          .hasMessageContainingAll("Cannot invoke shop_dust", "at least 1");
    }
  }

  @OnTerraforms
  void aListGivesTheObjectsThatMatch(TestHost host) {
    try (Scenario scenario = on(host)) {
      var top = scenario.resource(Shelves.class).apply(shelf("top").withTags("a"));
      scenario.resource(Shelves.class).apply(shelf("low"));
      assertThat(scenario.list(Shelves.class, new Shelves.Query(Optional.of("t"))))
          .containsExactly(top);
      assertThat(scenario.list("shop_shelf", Map.of())).hasSize(2);
    }
  }
}
