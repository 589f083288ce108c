package dev.loam.authoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.agent.state.Status;
import dev.loam.api.Context;
import dev.loam.api.None;
import dev.loam.api.Operation;
import dev.loam.api.Provider;
import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
import dev.loam.api.RetryableException;
import dev.loam.api.State;
import dev.loam.fixtures.Io;
import dev.loam.fixtures.lab.Lab;
import dev.loam.fixtures.lab.LabProvider;
import dev.loam.it.world.Run;
import dev.loam.it.world.Terraform;
import dev.loam.schema.Value;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs {@link LifecycleTest} on real hosts, with the cases that only they can show. */
class LifecycleIT extends LifecycleTest {
  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @ValueSource(strings = {"terraform", "tofu"})
  @interface OnBoth {}

  @TempDir Path directory;
  private Terraform terraform;

  @AfterEach
  void detach() {
    terraform.close();
  }

  private Terraform attach(String program, Provider provider) {
    terraform = Terraform.attached(program, directory, provider);
    return terraform;
  }

  private Terraform topic(String more) {
    return terraform.configure(
        "resource \"fake_it\" \"a\" {\n cluster = \"c\"\n name = \"n\"\n" + more + "\n}\n");
  }

  private static String flat(Run run) {
    return run.all().replaceAll("\\s+", " ");
  }

  @OnBoth
  void importsByCompositeIdAndGeneratesAConfigurationThatPlansNothing(String program) {
    attach(program, new Topics().provider());
    assertThat(flat(topic("").run("import", "fake_it.a", "just-one").expect(1)))
        .contains("Write it as cluster/name");
    assertThat(flat(terraform.run("import", "fake_it.a", "c/missing").expect(1)))
        .contains("There is no object with the identity");

    terraform
        .configure(
            "provider \"fake\" {}\n"
                + "import {\n"
                + " to = fake_it.a\n"
                + " id = jsonencode({cluster = \"a/b\", name = \"n\"})\n"
                + "}")
        .run("plan", "-generate-config-out=generated.tf")
        .expect(0);
    assertThat(terraform.apply().expect(0).out()).contains("1 imported, 0 added, 0 changed");
    assertThat(terraform.attributes("a").get("cluster").asString()).isEqualTo("a/b");
  }

  @Test
  void importsByIdentityAndKeepsTheIdentityThroughChanges() {
    Topics topics = new Topics();
    attach("terraform", topics.provider())
        .configure(
            "import {\n"
                + " to = fake_it.a\n"
                + " identity = {cluster = \"c\", name = \"n\"}\n"
                + "}\n"
                + "resource \"fake_it\" \"a\" {\n"
                + " cluster = \"c\"\n"
                + " name = \"n\"\n"
                + " size = 3\n"
                + "}")
        .apply()
        .expect(0);
    assertThat(topics.calls).isEmpty();
    topic("size = 4").apply().expect(0);
    assertThat(terraform.instance("a").get("identity").entries())
        .isEqualTo(Fake.json("{'cluster':'c','name':'n'}"));
    terraform
        .attach(topics.provider(options -> options.upgrade(0, state -> state)))
        .plan()
        .expect(0);
  }

  @Test
  void listsNoMoreThanTheQueryAsksFor() {
    attach("terraform", new Topics().provider());
    Io.write(
        directory.resolve("all.tfquery.hcl"),
        "list \"fake_it\" \"all\" {\n"
            + " provider = fake\n"
            + " limit = 2\n"
            + " include_resource = true\n"
            + " config {\n"
            + " cluster = \"c\"\n"
            + " }\n"
            + "}");
    assertThat(terraform.run("query", "-generate-config-out=found.tf").expect(0).out())
        .contains("cluster=c,name=t1", "name=t2")
        .doesNotContain("t3");
    assertThat(Io.read(directory.resolve("found.tf"))).containsPattern("size += 2");
  }

  @OnBoth
  void upgradesOldStateAndRefusesNewerState(String program) {
    Provider old = new Fake.Plain<Before>() {}.provider();
    attach(program, old)
        .configure(
            "resource \"fake_it\" \"a\" {\n"
                + " cluster = \"c\"\n"
                + " title = \"n\"\n"
                + " size = \"2 parts\"\n"
                + "}")
        .apply()
        .expect(0);
    Topics topics =
        new Topics() {
          @Override
          public Optional<State<Topic, Status>> read(State<Topic, Status> last, Context context) {
            return Optional.of(last);
          }
        };
    terraform.attach(topics.provider());
    assertThat(flat(topic("size = 2").plan().expect(1))).contains("must declare an upgrade");

    terraform
        .attach(
            topics.provider(
                options ->
                    options
                        .upgrade(
                            0,
                            state ->
                                state
                                    .with("name", state.get("title"))
                                    .with("old", Value.of("outside")))
                        .upgrade(
                            1,
                            state ->
                                state.with(
                                    "size",
                                    Value.of(state.get("size").asString().replace(" parts", ""))))))
        .apply()
        .expect(0);
    assertThat(topics.calls).isEmpty();
    assertThat(terraform.instance("a").get("schema_version")).isEqualTo(Value.of(2));
    terraform.attach(old).configure("").plan().expect(1);
  }

  @OnBoth
  void movesStateBetweenTypes(String program) {
    Topics topics = new Topics();
    attach(
        program,
        Fake.defining(
            registry -> {
              registry.resource("it", Topics.class, () -> topics);
              registry
                  .resource("next", Topics.class, () -> topics)
                  .movedFrom("fake_it", (state, version) -> state);
            }));
    topic("").apply().expect(0);
    terraform
        .configure(
            "moved {\n"
                + " from = fake_it.a\n"
                + " to = fake_next.b\n"
                + "}\n"
                + "resource \"fake_next\" \"b\" {\n"
                + " cluster = \"c\"\n"
                + " name = \"n\"\n"
                + "}")
        .apply()
        .expect(0);
    assertThat(terraform.attributes("b").get("summary").asString()).isEqualTo("n of 1");
    assertThat(topics.calls).containsExactly("create");
  }

  @OnBoth
  void planRulesWarnSetResultsReplaceAndRefuse(String program) {
    attach(
        program,
        new Topics()
            .provider(
                options ->
                    options.plan(
                        plan -> {
                          if (plan.isDestroy()) {
                            throw new ProviderException("topics are for ever");
                          }
                          plan.spec()
                              .ifPresent(
                                  spec ->
                                      plan.set(
                                          "summary", Value.of(spec.name() + " of " + spec.size())));
                          if (plan.prior().isPresent() && plan.changes("size")) {
                            plan.warn("resizing loses order");
                            plan.replaceOn("size");
                          }
                        })));
    assertThat(flat(topic("").apply().expect(0)))
        .contains("summary = \"n of 1\"", "old = \"outside\"")
        .doesNotContain("Deprecated");
    assertThat(flat(topic("size = 2\nold = \"x\"").plan().expect(2)))
        .contains("resizing loses order", "size = 1 -> 2 # forces replacement", "old: Use size.");
    assertThat(flat(terraform.run("plan", "-destroy").expect(1))).contains("topics are for ever");
  }

  @OnBoth
  void privateStateReturnsUnchangedAndUnseenDriftIsRepaired(String program) {
    List<String> tags = new CopyOnWriteArrayList<>();
    Topics topics =
        new Topics() {
          @Override
          Status results(Topic spec, Context context) throws Exception {
            tags.add(String.valueOf(context.privateState().put("etag", "e\u0301" + calls.size())));
            return super.results(spec, context);
          }
        };
    attach(program, topics.provider());
    topic("").apply().expect(0);
    topics.stored = topics.stored.drifted("its log is corrupt");
    assertThat(flat(terraform.apply().expect(0))).contains("its log is corrupt", "1 changed");
    assertThat(tags).containsExactly("null", "e\u03011");
    terraform.plan().expect(0);
  }

  @OnBoth
  void retriesWithOneKeyWaitsAndTimesOutABlockedCall(String program) {
    Set<String> keys = ConcurrentHashMap.newKeySet();
    AtomicInteger checks = new AtomicInteger();
    Topics topics =
        new Topics() {
          @Override
          Status results(Topic spec, Context context) throws Exception {
            if (spec.size() == 2) {
              try (ServerSocket deaf = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                context.onCancel(deaf);
                deaf.accept();
              }
            }
            keys.add(context.idempotencyKey());
            if (calls.size() < 3) {
              throw new RetryableException("busy");
            }
            return context.await(
                "the topic",
                () ->
                    checks.incrementAndGet() < 3
                        ? Optional.empty()
                        : Optional.of(new Status("id", "ready")));
          }
        };
    attach(
        program,
        topics.provider(options -> options.timeout(Operation.UPDATE, Duration.ofHours(1))));
    topic("").apply().expect(0);
    assertThat(topics.calls).containsExactly("create", "create", "create");
    assertThat(keys).hasSize(1);
    assertThat(terraform.attributes("a").get("summary").asString()).isEqualTo("ready");
    assertThat(flat(topic("size = 2\ntimeouts {\n update = \"200ms\"\n}").apply().expect(1)))
        .contains("did not finish within its timeout of 0.2s");
  }

  @OnBoth
  void anExceptionPointsAtItsAttributeAndABrokenPromiseIsNamed(String program) {
    attach(
        program,
        new Topics() {
          @Override
          Status results(Topic spec, Context context) {
            if (spec.size() == 9) {
              throw new RejectedException("too many", new IOException("HTTP 400")).at("size");
            }
            return new Status("id" + spec.size(), "");
          }
        }.provider());
    assertThat(flat(topic("size = 9").apply().expect(1)))
        .contains("Cannot create fake_it", ": size = 9 too many: IOException: HTTP 400")
        .doesNotContain("at dev.loam");
    topic("").apply().expect(0);
    assertThat(flat(topic("size = 2").apply().expect(1)))
        .contains("id is declared stable, but the update changed it")
        .doesNotContain("inconsistent");
    assertThat(terraform.attributes("a").get("id").asString()).isEqualTo("id2");
  }

  @OnBoth
  void unknownSettingsPlanOfflineAndAliasesGetTheirOwnClients(String program) {
    attach(program, new LabProvider())
        .configure(
            """
            resource "terraform_data" "where" { input = "%1$s/late" }
            provider "lab" { directory = terraform_data.where.output }
            provider "lab" {
              alias     = "early"
              directory = "%1$s/early"
            }
            resource "lab_thing" "a" { name = "a" }
            resource "lab_thing" "b" {
              provider = lab.early
              name     = "b"
              size     = 7
            }
            data "lab_lookup" "b" {
              provider   = lab.early
              name       = "b"
              depends_on = [lab_thing.b]
            }
            output "size" { value = data.lab_lookup.b.size }
            """
                .formatted(directory))
        .plan()
        .expect(2);
    assertThat(directory.resolve("late")).doesNotExist();
    assertThat(directory.resolve("early")).doesNotExist();

    terraform.apply().expect(0);
    assertThat(new Lab(directory.resolve("late")).names()).containsExactly("a");
    assertThat(new Lab(directory.resolve("early")).names()).containsExactly("b");
    assertThat(terraform.output("size")).isEqualTo(Value.of(7));
    assertThat(flat(terraform.run("plan", "-replace=terraform_data.where").expect(0)))
        .contains("Not refreshed")
        .doesNotContain("lab_thing.a will be created");
  }

  @OnBoth
  void functionsTakeVariadicArgumentsAndBlameTheRightOne(String program) {
    attach(program, Fake.defining(registry -> registry.function("join", new Join())))
        .configure("output \"it\" { value = provider::fake::join(\"-\", 1, 2, 3) }")
        .apply()
        .expect(0);
    assertThat(terraform.output("it")).hasToString("[\"1-2-3\"]");
    assertThat(
            flat(
                terraform
                    .configure("output \"it\" { value = provider::fake::join(\"\", 1) }")
                    .plan()
                    .expect(1)))
        .contains("Invalid value for \"separator\" parameter", "length of at least 1");
  }

  @OnBoth
  void anEphemeralResourceIsOpenedRenewedClosedAndNeverStored(String program) {
    List<String> events = new CopyOnWriteArrayList<>();
    class Logins extends Fake.Plain<ModelsTest.Login> {
      @Override
      None results(ModelsTest.Login spec, Context context) throws Exception {
        events.clear();
        return context.await(
            "a renewal",
            () -> events.contains("renew") ? Optional.of(None.NONE) : Optional.empty());
      }
    }
    Logins logins = new Logins();
    attach(
            program,
            Fake.defining(
                registry -> {
                  registry.ephemeral("token", Tokens.class, () -> new Tokens(events));
                  registry.resource("it", Logins.class, () -> logins);
                }))
        .configure(
            "ephemeral \"fake_token\" \"t\" { cluster = \"c\" }\n"
                + "resource \"fake_it\" \"a\" { password = ephemeral.fake_token.t.value }")
        .apply()
        .expect(0);
    assertThat(logins.stored.spec().password().reveal()).contains("MARKER-c");
    assertThat(events).contains("renew", "close MARKER-c {lease=7}");
    assertThat(terraform.state().toString()).doesNotContain("MARKER");
  }

  @Test
  void anActionShowsItsProgressAndItsFailure() {
    attach(
        "terraform",
        Fake.defining(registry -> registry.action("restart", Restart.class, Restart::new)));
    for (String cluster : List.of("fine", "stuck")) {
      Run run =
          terraform
              .configure(
                  "action \"fake_restart\" \"r\" {\n config { cluster = \"" + cluster + "\" }\n}")
              .run("apply", "-auto-approve", "-invoke=action.fake_restart.r");
      assertThat(flat(run.expect(cluster.equals("fine") ? 0 : 1)))
          .contains(
              "restarting " + cluster,
              cluster.equals("fine") ? "1 invoked" : "it did not come back");
    }
  }
}
