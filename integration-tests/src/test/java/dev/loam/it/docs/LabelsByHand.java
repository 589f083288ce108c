package dev.loam.it.docs;

import dev.loam.api.Context;
import dev.loam.api.Importable;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.Default;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.Stable;
import dev.loam.http.HttpApi;
import java.util.Optional;

/** The same resource as {@link Labels}, written on the bare client. */
final class LabelsByHand
    implements Updatable<LabelsByHand.Spec, LabelsByHand.Status>,
        Importable<LabelsByHand.Id, LabelsByHand.Spec, LabelsByHand.Status> {
  record Spec(@Replaces String org, String name, String color, @Default("") String description) {}

  record Status(@Stable long id) {}

  record Id(String org, long id) {}

  record Label(long id, String name, String color, String description) {}

  private static final String PATH = "/orgs/{}/labels/{}";
  private final HttpApi api;

  LabelsByHand(HttpApi api) {
    this.api = api;
  }

  @Override
  public Status create(Spec spec, Context context) throws Exception {
    return api.post("/orgs/{}/labels", spec.org()).json(spec).send(context).as(Status.class);
  }

  @Override
  public Optional<State<Spec, Status>> load(Id id, Context context) throws Exception {
    return api.get(PATH, id.org(), id.id())
        .find(context)
        .map(answer -> answer.as(Label.class))
        .map(it -> new Spec(id.org(), it.name(), it.color(), it.description()))
        .map(spec -> State.of(spec, new Status(id.id())));
  }

  @Override
  public Optional<State<Spec, Status>> read(State<Spec, Status> last, Context context)
      throws Exception {
    return load(new Id(last.spec().org(), last.status().id()), context);
  }

  @Override
  public Status update(Spec spec, State<Spec, Status> prior, Context context) throws Exception {
    api.patch(PATH, spec.org(), prior.status().id()).json(spec).send(context);
    return prior.status();
  }

  @Override
  public void delete(State<Spec, Status> last, Context context) throws Exception {
    api.delete(PATH, last.spec().org(), last.status().id()).find(context);
  }
}
