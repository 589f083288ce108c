package dev.loam.authoring;

import static dev.loam.testing.TestHost.TERRAFORM;
import static dev.loam.testing.TestHost.TOFU;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.api.ResourceOptions;
import dev.loam.authoring.Shop.Shelves;
import dev.loam.schema.Value;
import dev.loam.testing.OnHosts;
import dev.loam.testing.Planned;
import dev.loam.testing.ProviderExtension;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestModule;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Scenarios that are written in HCL. */
class HclIT {
  private static final String STOCKED =
      """
      resource "shop_shelf" "s" {
        for_each = toset(["%s"])
        name     = each.key
        width    = 10
      }
      resource "shop_item" "jam" {
        shelf = one(values(shop_shelf.s)).id
        name  = "jam"
      }
      output "shelf" { value = shop_item.jam.shelf }
      """;

  final Shop shop = new Shop();

  @RegisterExtension
  final ProviderExtension extension =
      ProviderExtension.of(() -> shop).withSettings(() -> Shop.SETTINGS);

  @AfterEach
  void nothingIsLeft() {
    assertThat(shop.shelves).isEmpty();
    assertThat(shop.items).isEmpty();
  }

  @OnHosts({TERRAFORM, TOFU})
  void aModuleGivesItsOutputsStatesPlansAndWarnings(Scenario scenario) {
    TestModule module = scenario.module();
    assertThat(module.apply(STOCKED.formatted("top")).get("shelf")).isEqualTo(Value.of("s1"));
    scenario.expectWarning("It blocks the door.");
    assertThat(module.state("shop_shelf.s[\"top\"]", Shelves.class).spec().width()).isEqualTo(10);
    assertThatThrownBy(() -> module.state("shop_shelf.s[top]", Shelves.class))
        .hasMessageContaining("Did you mean shop_shelf.s[\"top\"]?");
    assertThat(module.plan(STOCKED.formatted("low")))
        .isEqualTo(
            Map.of(
                "shop_shelf.s[\"top\"]", Planned.DELETE,
                "shop_shelf.s[\"low\"]", Planned.CREATE,
                "shop_item.jam", Planned.REPLACE));
    assertThat(module.expectError("\nresource \"shop_shelf\" {", "Unclosed")).contains("line 2");
  }

  @OnHosts(TERRAFORM)
  void aProtectedResourceIsCleanedUpToo(Scenario scenario) {
    scenario
        .module()
        .apply(
            """
            resource "shop_shelf" "s" {
              name = "top"
              lifecycle { prevent_destroy = true }
            }
            """);
  }

  @Test
  void aModuleMaySetUpTheProviderAndIsCleanedUpAfterFailingHalfWay() {
    try (Scenario scenario = Scenario.on(TERRAFORM, shop)) {
      scenario
          .module()
          .expectError(
              """
              provider "shop" { town = "York" }
              resource "shop_shelf" "a" { name = "a" }
              resource "shop_shelf" "b" {
                name  = "b"
                width = length(shop_shelf.a.id) - 2
              }
              """,
              "at least 1");
      assertThat(shop.shelves).hasSize(1);
    }
  }

  record Spec(String name) {}

  @Test
  void whatAnInterruptedApplyMadeIsCleanedUp() {
    Thread test = Thread.currentThread();
    var fake =
        new Fake.Plain<Spec>() {
          @Override
          Spec keep(Spec spec) {
            test.interrupt();
            return spec;
          }
        };
    try (Scenario scenario = Scenario.on(TERRAFORM, fake.provider())) {
      assertThatThrownBy(
              () -> scenario.module().apply("resource \"fake_it\" \"x\" { name = \"a\" }"))
          .hasCauseInstanceOf(InterruptedException.class);
    }
    assertThat(fake.calls).containsExactly("create", "delete");
  }

  @Test
  void aSecondPlanThatIsNotEmptyFails() {
    var fake =
        new Fake.Plain<Spec>() {
          @Override
          Spec keep(Spec spec) {
            return new Spec("other");
          }
        };
    try (Scenario scenario =
        Scenario.on(TERRAFORM, fake.provider(ResourceOptions::skipReadAfterWrite))) {
      assertThatThrownBy(
              () -> scenario.module().apply("resource \"fake_it\" \"x\" { name = \"a\" }"))
          .hasMessageContainingAll("fake_it.x should do NOTHING", "\"other\" -> \"a\"");
    }
  }
}
