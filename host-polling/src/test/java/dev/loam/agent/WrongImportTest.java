package dev.loam.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Context;
import dev.loam.api.Importable;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.Stable;
import dev.loam.fixtures.AdHoc;
import dev.loam.fixtures.AgentFixture;
import dev.loam.fixtures.InJvm;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Imports of types whose names can be updated, so that a wrong id asks for no replacement. */
class WrongImportTest extends AgentFixture {
  record Label(@Replaces String org, String name, String color) {}

  record Milestone(@Replaces String org, String title, int weight) {}

  record User(@Replaces String login, String name) {}

  record Status(@Stable String id) {}

  record ServerId(String org, String id) {}

  record Login(String login) {}

  private final Map<String, Label> labels = new ConcurrentHashMap<>();
  private final Map<String, Milestone> milestones = new ConcurrentHashMap<>();
  private final Map<String, User> users = new ConcurrentHashMap<>();

  abstract static class Existing<S> implements Updatable<S, Status> {
    private final Map<String, S> stored;

    Existing(Map<String, S> stored) {
      this.stored = stored;
    }

    Optional<State<S, Status>> get(String id) {
      return Optional.ofNullable(stored.get(id)).map(spec -> State.of(spec, new Status(id)));
    }

    @Override
    public Status create(S spec, Context context) {
      throw new AssertionError("Every object here is imported");
    }

    @Override
    public Optional<State<S, Status>> read(State<S, Status> last, Context context) {
      return get(last.status().id());
    }

    @Override
    public Status update(S spec, State<S, Status> prior, Context context) {
      stored.put(prior.status().id(), spec);
      return prior.status();
    }

    @Override
    public void delete(State<S, Status> last, Context context) {
      stored.remove(last.status().id());
    }
  }

  final class Labels extends Existing<Label> implements Importable<ServerId, Label, Status> {
    Labels() {
      super(labels);
    }

    @Override
    public Optional<State<Label, Status>> load(ServerId id, Context context) {
      return get(id.id());
    }
  }

  final class Milestones extends Existing<Milestone>
      implements Importable<ServerId, Milestone, Status> {
    Milestones() {
      super(milestones);
    }

    @Override
    public Optional<State<Milestone, Status>> load(ServerId id, Context context) {
      return get(id.id());
    }
  }

  final class Users extends Existing<User> implements Importable<Login, User, Status> {
    Users() {
      super(users);
    }

    @Override
    public Optional<State<User, Status>> load(Login id, Context context) {
      return get(id.login());
    }
  }

  @BeforeEach
  void fillTheServer() {
    labels.put("7", new Label("acme", "bug", "red"));
    milestones.put("7", new Milestone("acme", "Spring", 1));
    users.put("ann", new User("ann", "Ann"));
    providers =
        InJvm.of(
            new AdHoc(
                "fake",
                registry -> {
                  registry.resource("label", Labels.class, Labels::new);
                  registry.resource("milestone", Milestones.class, Milestones::new);
                  registry.resource("user", Users.class, Users::new);
                }));
  }

  private void importAs(String type, String id, String arguments) {
    write(
        "resource: {fake_%s: {a: {%s}}}\nimport: [{to: fake_%1$s.a, id: %s}]"
            .formatted(type, arguments, id));
  }

  @Test
  void anObjectOfAnotherNameIsNeitherRenamedNorDestroyed() {
    importAs("label", "acme/7", "org: acme, name: question, color: blue");

    assertThat(agent("apply").expect(1))
        .contains("may be another object", "name from \"bug\" to \"question\"");
    assertThat(agent("destroy").expect(1)).contains("has not matched its configuration");
    assertThat(labels).isEqualTo(Map.of("7", new Label("acme", "bug", "red")));
  }

  @Test
  void aRenameThatWasMeantIsApproved() {
    importAs("label", "acme/7", "org: acme, name: defect, color: red");
    agent("apply").expect(1);

    onState("approve", "fake_label.a").expect(0);
    apply();

    assertThat(labels).isEqualTo(Map.of("7", new Label("acme", "defect", "red")));
  }

  @Test
  void anObjectThatHasMatchedOnceIsChangedFreely() {
    importAs("label", "acme/7", "org: acme, name: bug, color: red");
    apply();
    importAs("label", "acme/7", "org: acme, name: defect, color: blue");
    apply();
    assertThat(labels).isEqualTo(Map.of("7", new Label("acme", "defect", "blue")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          label     | acme/7 | org: acme, name: bug, color: blue   | color from "red" to "blue"
          milestone | acme/7 | org: acme, title: Spring, weight: 2 | weight from 1 to 2
          user      | ann    | login: ann, name: Anna              | name from "Ann" to "Anna"
          """)
  void anyFirstChangeIsHeldThoughTheNamesMatch(
      String type, String id, String arguments, String difference) {
    importAs(type, id, arguments);
    assertThat(agent("apply").expect(1)).contains(difference, "may be another object");
    assertThat(applyApproving()).contains("1 update");
  }
}
