package dev.loam.authoring;

import static dev.loam.authoring.Shop.item;
import static dev.loam.authoring.Shop.shelf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.authoring.Shop.Items;
import dev.loam.authoring.Shop.Shelves;
import dev.loam.schema.Value;
import dev.loam.testing.ProviderExtension;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestResource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Resources that refer to each other, and the mistakes that a test can make in naming things. */
class ReferencesTest {
  final Shop shop = new Shop();

  @RegisterExtension
  final ProviderExtension extension =
      ProviderExtension.of(() -> shop).withSettings(() -> Shop.SETTINGS);

  @Test
  void aDependantThatCanChangeInPlaceIsUpdatedAfterAReplacement(Scenario scenario) {
    var top = scenario.resource(Shelves.class);
    var low = scenario.resource(Shelves.class);
    top.apply(shelf("top"));
    low.apply(shelf("low").withNote("under " + top.ref("id") + " at " + top.ref("width")));
    shop.calls.clear();

    top.apply(shelf("new"));
    assertThat(shop.calls).containsExactly("delete top", "create new", "update low");
    assertThat(low.state().spec().note()).contains("under s3 at 1");
  }

  @Test
  void aDependantIsLeftAloneIfWhatItRefersToStays(Scenario scenario) {
    var shelf = scenario.resource(Shelves.class);
    shelf.apply(shelf("top").withNote("jam"));
    scenario.resource(Items.class).apply(item("elsewhere", shelf.ref("note")));
    shop.calls.clear();

    shelf.apply(shelf("new").withNote("jam"));
    assertThat(shop.calls).containsExactly("delete top", "create new");
  }

  @Test
  void aReplacementReachesThroughAChain(Scenario scenario) {
    var top = scenario.resource(Shelves.class);
    var low = scenario.resource(Shelves.class);
    top.apply(shelf("top"));
    low.apply(shelf("under-" + top.ref("id")));
    scenario.resource(Items.class).apply(item(low.ref("id"), "jam"));
    shop.calls.clear();

    top.apply(shelf("new"));
    assertThat(String.join(", ", shop.calls))
        .isEqualTo(
            "delete jam, delete under-s1, delete top, create new, create under-s3, create jam");
  }

  @Test
  void aDestroyTakesDependantsFirstAndTheyStayGone(Scenario scenario) {
    var shelf = scenario.resource(Shelves.class);
    shelf.apply(shelf("top"));
    scenario.resource(Items.class).apply(item(shelf.ref("id"), "jam"));
    shelf.destroy();
    shelf.apply();
    assertThat(shop.items).isEmpty();
  }

  @Test
  void aReferenceThatStandsAloneKeepsItsType(Scenario scenario) {
    TestResource top = scenario.resource("shop_shelf");
    top.apply(Map.of("name", "top", "tags", List.of("a", "b")));
    Value low = scenario.resource("shop_shelf").apply(Map.of("name", "l", "tags", top.ref("tags")));
    assertThat(low.get("tags")).isEqualTo(top.state().get("tags"));
  }

  @Test
  void anObjectInAMapCountsAsItsText(Scenario scenario) {
    Value state = scenario.resource("shop_shelf").apply(Map.of("name", Shop.SETTINGS));
    assertThat(state.get("name").asString()).isEqualTo("Settings[town=Leeds]");
  }

  @Test
  void aMistakenReferenceSaysWhatIsWrong(Scenario scenario) {
    var top = scenario.resource(Shelves.class);
    var low = scenario.resource(Shelves.class);
    assertThatThrownBy(() -> top.ref("widht")).hasMessageContaining("Did you mean width?");
    assertThatThrownBy(() -> low.apply(shelf(top.ref("id"))))
        .hasMessage("This shop_shelf has no object. Apply it first");
    top.apply(shelf("top"));
    assertThatThrownBy(() -> low.apply(shelf("x" + top.ref("note"))))
        .hasMessageContaining("shop_shelf.note is null");
    low.apply(shelf(top.ref("id")));
    assertThatThrownBy(() -> top.apply(shelf(low.ref("id")))).hasMessageContaining("a cycle");
  }

  @Test
  void aMistakenClassOrHostSaysWhatIsWrong(Scenario scenario) {
    assertThatThrownBy(() -> scenario.resource("shop_item").as(Shelves.class))
        .hasMessageContaining("shop_item is declared with dev.loam.authoring.Shop$Items");
    assertThatThrownBy(() -> Scenario.on(scenario.host(), shop, "Leeds"))
        .hasMessage("shop takes a dev.loam.authoring.Shop$Settings, not a java.lang.String");
    assertThatThrownBy(scenario::module).hasMessageContaining("HCL needs the host TERRAFORM");
    scenario.upgradeTo(
        Fake.defining(
            registry -> {
              registry.resource("a", Items.class, () -> shop.new Items());
              registry.resource("b", Items.class, () -> shop.new Items());
            }));
    assertThatThrownBy(() -> scenario.resource(Items.class))
        .hasMessage("Items is declared as fake_a and fake_b. Choose one by its name");
    assertThatThrownBy(() -> scenario.resource(Shelves.class))
        .hasMessageContaining("Declare it in the provider's define method");
  }
}
