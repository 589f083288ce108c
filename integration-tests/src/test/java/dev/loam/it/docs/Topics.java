package dev.loam.it.docs;

import dev.loam.api.Context;
import dev.loam.api.Importable;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.Default;
import dev.loam.api.model.Range;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.ServerDefault;
import dev.loam.api.model.Stable;
import java.time.Duration;
import java.util.Optional;

final class Topics
    implements Updatable<Topics.Spec, Topics.Status>,
        Importable<Topics.Id, Topics.Spec, Topics.Status> {
  record Spec(
      @Replaces String name,
      @Default("1") @Range(min = 1) int partitions,
      @ServerDefault Optional<Duration> retention) {}

  record Status(@Stable String id) {}

  record Id(String name) {}

  private final Admin admin;

  Topics(Admin admin) {
    this.admin = admin;
  }

  @Override
  public Status create(Spec spec, Context context) {
    return new Status(admin.put(spec.name(), spec.partitions(), spec.retention()));
  }

  @Override
  public Status update(Spec spec, State<Spec, Status> prior, Context context) {
    return create(spec, context);
  }

  @Override
  public Optional<State<Spec, Status>> read(State<Spec, Status> last, Context context) {
    return load(new Id(last.spec().name()), context);
  }

  @Override
  public Optional<State<Spec, Status>> load(Id id, Context context) {
    return admin
        .describe(id.name())
        .map(
            topic ->
                State.of(
                    new Spec(id.name(), topic.partitions(), Optional.of(topic.retention())),
                    new Status(topic.id())));
  }

  @Override
  public void delete(State<Spec, Status> last, Context context) {
    admin.delete(last.spec().name());
  }
}
