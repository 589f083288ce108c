package dev.loam.it.k8s;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Waits;
import dev.loam.fixtures.lab.Lab;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real controller processes and a real API server, each lost in mid-create. */
class FailoverIT {
  @TempDir Path directory;
  private final Installation installation = new Installation();
  private final List<Object> arguments = installation.install("all");
  private Lab lab;
  private Tenant tenant;
  private Run leader;

  @BeforeEach
  void start() {
    lab = new Lab(directory);
    tenant = new Tenant(installation, lab);
    leader = controller().awaitOutput("Leading");
  }

  @AfterEach
  void stop() {
    leader.close();
  }

  private Run controller() {
    return new Run(
        directory,
        Map.of(),
        Built.LOAM,
        arguments,
        "--providers",
        Built.labJars(),
        "--lease-duration=5s",
        "--poll=1s",
        "--drain=5m");
  }

  /** Returns a thing, a keyed and a named object, each made in the lab but not yet recorded. */
  private List<Tenant.Handle> threeInMidCreate() {
    lab.set("after-create", Lab.Hook.BLOCK);
    List<Tenant.Handle> objects =
        Stream.of("Thing", "Keyed", "Named")
            .map(kind -> tenant.object(kind, "a", "forProvider: {name: " + kind + "}"))
            .toList();
    Waits.until(() -> assertThat(lab.calls("after-create")).as(leader::all).hasSize(3));
    return objects;
  }

  private void expectOneOfEachToTheEnd(List<Tenant.Handle> objects) {
    objects.forEach(Tenant.Handle::synced);
    assertThat(lab.names()).containsExactly("Keyed", "Named", "Thing");
    objects.forEach(object -> object.delete().awaitGone());
    assertThat(lab.names()).isEmpty();
  }

  @Test
  void whenTheLeaderIsKilledTheOtherRecoversWhatItCanAndAsksAboutTheRest() {
    try (Run standby = controller()) {
      List<Tenant.Handle> objects = threeInMidCreate();
      leader.close();
      lab.clear("after-create");
      objects
          .get(0)
          .refused("may or may not have made an object")
          .annotate("external-name", lab.only("Thing").get("id"));
      expectOneOfEachToTheEnd(objects);
    }
  }

  @Test
  void notFindingAnObjectProvesNothingUntilTheOtherControllersCreateHasTimedOut() {
    try (Run standby = controller()) {
      lab.set("before-create", Lab.Hook.BLOCK);
      var named = tenant.object("Named", "a", "forProvider: {name: a}");
      lab.awaitCall("before-create a");
      leader.close();
      lab.clear("before-create");
      named.refused("may only be slow");
      assertThat(lab.names()).isEmpty();
      String longAgo = Instant.now().minus(Duration.ofMinutes(21)).toString();
      installation
          .cluster
          .kubectl(
              "annotate",
              "secrets",
              "--all",
              "--overwrite",
              "-n",
              installation.home,
              "loam.dev/claimed-at=" + longAgo)
          .expect(0);
      named.synced();
      assertThat(lab.names()).containsExactly("a");
    }
  }

  @Test
  void aFrozenLeaderStillSavesItsResultAfterAnotherHasTakenOver() {
    try (Run standby = controller()) {
      List<Tenant.Handle> objects = threeInMidCreate();
      leader.signal("STOP");
      lab.clear("after-create");
      objects.get(0).refused("may or may not have made an object");
      objects.get(1).synced();
      objects.get(2).synced();
      leader.signal("CONT");
      objects.get(0).synced();
      tenant.awaitPolls("Keyed");
      expectOneOfEachToTheEnd(objects);
    }
  }

  @Test
  void anApiServerOutageLosesNoResultAndWatchesResumeFromExpiredHistory() {
    List<Tenant.Handle> objects = threeInMidCreate();
    installation.cluster.killApiServer();
    try {
      lab.clear("after-create");
      leader.awaitOutput("Cannot save the outcome").awaitOutput("No longer leading");
      installation.cluster.compactHistory();
    } finally {
      installation.cluster.startApiServer();
    }
    expectOneOfEachToTheEnd(objects);
    tenant.thing("later", "forProvider: {name: later}").synced();
  }

  @Test
  void sigtermSavesTheSlowCreateAndANewControllerNeedsNoDisk() {
    List<Tenant.Handle> objects = threeInMidCreate();
    leader.signal("TERM");
    lab.clear("after-create");
    leader.expect(0);
    assertThat(tenant.client.leases().inNamespace(installation.home).list().getItems())
        .singleElement()
        .satisfies(lease -> assertThat(lease.getSpec().getHolderIdentity()).isNullOrEmpty());
    leader = controller();
    tenant.awaitPolls("Thing");
    expectOneOfEachToTheEnd(objects);
    assertThat(lab.calls("before-create")).hasSize(3);
  }
}
