package dev.loam.it.order;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.InJvm;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.LongRun;
import dev.loam.it.world.Run;
import dev.loam.it.world.Terraform;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Applies seeded edits of small graphs with real Terraform and with the agent. They must accept the
 * same configurations, make the same calls, end with the same objects, and agree on the order of
 * any two calls of which one's resource depends on the other's.
 */
class TerraformOrderIT {
  private static final int EDITS = 3;

  @TempDir Path directory;
  private final Map<String, Integer> seen = new TreeMap<>();

  @Test
  void theAgentDoesWhatTerraformDoesAndInItsOrder() {
    Long only = Long.getLong("loam.seed");
    LongStream seeds =
        only == null ? LongStream.range(0, LongRun.ON ? 300 : 30) : LongStream.of(only);
    SoftAssertions.assertSoftly(softly -> seeds.forEach(seed -> softly.check(() -> tell(seed))));
    System.out.println("Compared with Terraform: " + seen);
    if (only == null) {
      assertThat(seen)
          .containsKeys(
              "refused",
              "create before delete",
              "delete before create",
              "delete before delete",
              "delete before update",
              "update before delete");
    }
  }

  private void tell(long seed) {
    RandomGraph graph = new RandomGraph(seed);
    Items theirs = new Items(seed);
    Items ours = new Items(seed);
    Path home = Io.directory(directory.resolve("seed-" + seed));
    String story = "Seed %d; -Dloam.seed=%1$d runs it alone.".formatted(seed);
    Map<String, Set<String>> before = Map.of();
    try (Terraform terraform = Terraform.attached("terraform", home, theirs.asProvider())) {
      for (int edit = 0; edit <= EDITS; edit++, before = graph.dependencies(), graph.edit()) {
        story += "\n" + graph.json(false);
        Stream.of(theirs, ours).forEach(Items::forgetCalls);
        Io.write(home.resolve("graph.tf.json"), graph.json(true));
        Run plan = terraform.run("plan", "-out=saved");
        InJvm agent =
            new InJvm(
                InJvm.of(ours.asProvider()),
                Map.of(),
                "agent",
                "apply",
                Io.write(home.resolve("agent.json"), graph.json(false)),
                "--auto-approve",
                "--state",
                home.resolve("state.db"));
        String told = story + "\n" + agent.awaitEnd();
        if (plan.status() != 0 && plan.all().contains("Error: Cycle")) {
          // Terraform merges the old edges with the new ones, and can then find no order at all.
          assertThat(told).doesNotContain("Not converged", "Error:");
          seen.merge("too much for Terraform", 1, Integer::sum);
          return;
        }
        if (plan.status() != 0) {
          assertThat(plan.all()).as(told).contains("prevent_destroy");
          assertThat(told).contains("it is protected");
          assertThat(ours.calls()).as(told).noneMatch(call -> call.verb().equals("delete"));
          seen.merge("refused", 1, Integer::sum);
          return;
        }
        assertThat(told).doesNotContain("Not converged", "Error:");
        ApplyGraph order =
            new ApplyGraph(terraform.run("graph", "-plan=saved").expect(0).out(), graph);
        terraform.run("apply", "saved").expect(0);
        // Only a later refresh stores the create_before_destroy that spreads to a new instance.
        terraform.apply().expect(0);
        assertThat(ours.calls()).as(told).isEqualTo(theirs.calls());
        assertThat(ours.objects()).as(told).isEqualTo(theirs.objects());
        compareOrder(order, theirs, ours, before, graph.dependencies(), told);
        seen.merge("applied", 1, Integer::sum);
      }
    }
  }

  private void compareOrder(
      ApplyGraph order,
      Items theirs,
      Items ours,
      Map<String, Set<String>> before,
      Map<String, Set<String>> after,
      String told) {
    BiPredicate<Items.Call, Items.Call> uses =
        (user, used) ->
            user.instance().equals(used.instance())
                || Stream.of(before, after)
                    .anyMatch(
                        graph ->
                            graph
                                .getOrDefault(user.instance(), Set.of())
                                .contains(used.instance()));
    for (Items.Call first : theirs.calls()) {
      for (Items.Call second : theirs.calls()) {
        if ((uses.test(first, second) || uses.test(second, first)) && order.puts(first, second)) {
          assertThat(theirs.endedBefore(first, second)).as("Terraform keeps to its graph").isTrue();
          if (!ours.endedBefore(first, second)
              && waitsForAUser(first, second, ours, before, after)) {
            seen.merge("a removal that waits for its users", 1, Integer::sum);
            continue;
          }
          assertThat(ours.endedBefore(first, second))
              .as("%s%n%s before %s", told, first, second)
              .isTrue();
          seen.merge(first.verb() + " before " + second.verb(), 1, Integer::sum);
        }
      }
    }
  }

  /**
   * The one difference of order. Terraform deletes a removed resource while one that stays still
   * uses it. The agent changes that one first, and so the delete comes after other changes too.
   */
  private static boolean waitsForAUser(
      Items.Call first,
      Items.Call second,
      Items ours,
      Map<String, Set<String>> before,
      Map<String, Set<String>> after) {
    return first.verb().equals("delete")
        && !second.verb().equals("delete")
        && !after.containsKey(first.instance())
        && ours.calls().stream()
            .filter(call -> !call.verb().equals("delete"))
            .filter(
                call -> before.getOrDefault(call.instance(), Set.of()).contains(first.instance()))
            .anyMatch(user -> ours.endedBefore(user, first));
  }
}
