package dev.loam.authoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.loam.authoring.Shop.Shelves;
import dev.loam.testing.OnHosts;
import dev.loam.testing.ProviderExtension;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;

/** Runs test classes as a user would write them, and looks at what they leave behind. */
class ProviderExtensionTest {
  static Shop shop;

  static List<String> failures(Class<?> tests) {
    shop = new Shop();
    return EngineTestKit.engine("junit-jupiter")
        .selectors(selectClass(tests))
        .execute()
        .allEvents()
        .failed()
        .map(event -> event.getRequiredPayload(TestExecutionResult.class))
        .map(result -> result.getThrowable().orElseThrow().getMessage())
        .toList();
  }

  abstract static class Example {
    @TempDir Path directory;

    @RegisterExtension
    final ProviderExtension extension =
        ProviderExtension.of(() -> shop)
            .withSettings(() -> new Shop.Settings(directory.toString()));

    @BeforeEach
    void stock(Scenario scenario) {
      scenario.resource(Shelves.class).apply(Shop.shelf("first"));
    }

    @AfterEach
    void stopTheServer() {
      shop.calls.add("stop");
    }
  }

  static class Failing extends Example {
    @Test
    void test(Scenario scenario) {
      scenario.resource(Shelves.class).apply(Shop.shelf("second"));
      Thread.currentThread().interrupt();
      throw new AssertionError("the test's own");
    }
  }

  @Test
  void aFailedTestIsCleanedUpBeforeItsServerStops() {
    assertThat(failures(Failing.class)).containsExactly("the test's own");
    assertThat(shop.calls)
        .containsExactly("create first", "create second", "delete second", "delete first", "stop");
  }

  static class FailingEarly extends Example {
    @BeforeEach
    void fail() {
      throw new AssertionError("too early");
    }

    @Test
    void test() {}
  }

  @Test
  void aFailedSetUpIsCleanedUp() {
    assertThat(failures(FailingEarly.class)).containsExactly("too early");
    assertThat(shop.calls).contains("delete first");
  }

  static class Leaking extends Example {
    @OnHosts(TestHost.IN_PROCESS)
    void test() {
      shop.items.put(new Shop.Items.Id("s1", "jam"), Shop.item("s1", "jam"));
    }
  }

  @Test
  void whatCannotBeDestroyedFailsTheTest() {
    assertThat(failures(Leaking.class)).singleElement().asString().contains("is not empty");
  }

  static class Parameterized extends Example {
    @ParameterizedTest
    @EnumSource(names = "AGENT")
    void test(TestHost host, Scenario scenario) {}
  }

  @Test
  void aHostParameterIsRefusedSinceItWouldBeIgnored() {
    assertThat(failures(Parameterized.class)).singleElement().asString().contains("@OnHosts");
  }

  @Test
  void aDestroyThatFailedIsTriedAgainAtTheEnd() {
    Shop own = new Shop();
    Scenario scenario = Scenario.on(TestHost.IN_PROCESS, own, Shop.SETTINGS);
    var shelf = scenario.resource(Shelves.class);
    shelf.apply(Shop.shelf("top"));
    scenario.resource(Shop.Items.class).apply(Shop.item("s1", "jam"));
    assertThatThrownBy(shelf::destroy).hasMessageContaining("is not empty");
    scenario.close();
    assertThat(own.shelves).isEmpty();
    assertThatThrownBy(shelf::apply).hasMessageContaining("The scenario is closed");
  }
}
