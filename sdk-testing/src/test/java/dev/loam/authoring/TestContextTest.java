package dev.loam.authoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.api.Action;
import dev.loam.api.Context;
import dev.loam.api.DataSource;
import dev.loam.api.Ephemeral;
import dev.loam.api.Importable;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.testing.TestContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** A TestContext refuses what the hosts refuse. */
class TestContextTest {
  record Spec(String name) {}

  record Status(List<String> ids) {}

  static final Spec SPEC = new Spec("a");
  static final Status STATUS = new Status(List.of("1"));
  static final State<Spec, Status> STATE = State.of(SPEC, STATUS);

  final TestContext context = new TestContext();

  /** Each of its methods makes a checkpoint, by way of another. */
  record Eager(Object made) implements Updatable<Spec, Status>, Importable<Spec, Spec, Status> {
    @Override
    public Status create(Spec spec, Context context) {
      return load(spec, context).orElseThrow().status();
    }

    @Override
    public Status update(Spec spec, State<Spec, Status> prior, Context context) {
      return create(spec, context);
    }

    @Override
    public Optional<State<Spec, Status>> read(State<Spec, Status> last, Context context) {
      return Optional.of(last.withStatus(create(last.spec(), context)));
    }

    @Override
    public Optional<State<Spec, Status>> load(Spec id, Context context) {
      context.checkpoint(made);
      return Optional.of(STATE);
    }

    @Override
    public void delete(State<Spec, Status> last, Context context) {
      context.checkpoint(last);
    }
  }

  static final class Others
      implements DataSource<Spec, Status>, Ephemeral<Spec, Status>, Action<Spec> {
    @Override
    public Status read(Spec spec, Context context) {
      context.checkpoint(STATUS);
      return STATUS;
    }

    @Override
    public Status open(Spec spec, Context context) {
      return new Eager(STATUS).create(spec, context);
    }

    @Override
    public void run(Spec spec, Context context) {
      context.checkpoint(STATUS);
    }
  }

  @Test
  void createAndUpdateMayCheckpointThroughAnyMethod() {
    new Eager(STATUS).create(SPEC, context);
    new Eager(STATE).update(SPEC, STATE, context);
    assertThat(context.checkpoints()).containsExactly(STATUS, STATE);
  }

  @Test
  void noOtherOperationMayCheckpoint() {
    Eager eager = new Eager(STATUS);
    Stream.<ThrowingCallable>of(
            () -> eager.read(STATE, context),
            () -> eager.load(SPEC, context),
            () -> eager.delete(STATE, context),
            () -> new Others().read(SPEC, context),
            () -> new Others().open(SPEC, context),
            () -> new Others().run(SPEC, context))
        .forEach(
            operation ->
                assertThatThrownBy(operation)
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessage("only create and update can make a checkpoint"));
    assertThat(context.checkpoints()).isEmpty();
  }

  @Test
  void aCheckpointMustFitTheResourcesModels() {
    assertThatThrownBy(() -> new Eager("1").create(SPEC, context))
        .hasMessage("checkpoint needs a Status, not a java.lang.String");
    assertThatThrownBy(() -> new Eager(null).create(SPEC, context))
        .hasMessage("checkpoint needs a Status, not null");
    assertThatThrownBy(() -> new Eager(State.of(STATUS, SPEC)).create(SPEC, context))
        .hasMessageContaining("checkpoint needs a Spec");
    assertThatThrownBy(() -> new Eager(new Status(Arrays.asList("1", null))).create(SPEC, context))
        .hasMessageContaining("ids[1]: must not be null");
  }

  @Test
  void nullTextIsRefused() {
    Stream.<ThrowingCallable>of(
            () -> context.warn((String) null),
            () -> context.progress(null),
            () -> context.redact(null))
        .forEach(call -> assertThatThrownBy(call).isInstanceOf(NullPointerException.class));
  }

  @Test
  void anAbortThatFailsDoesNotStopTheOthers() {
    List<String> aborted = new ArrayList<>();
    for (String name : List.of("a", "b")) {
      context.onCancel(
          () -> {
            aborted.add(name);
            throw new IOException("already closed");
          });
    }
    context.cancel();
    assertThat(aborted).containsExactlyInAnyOrder("a", "b");
  }
}
