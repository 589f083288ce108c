package dev.loam.it.docs;

import dev.loam.api.Context;
import dev.loam.api.None;
import dev.loam.api.Secret;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.Default;
import dev.loam.api.model.Replaces;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The guide's typed alternative to a document. */
final class TypedMachines implements Updatable<TypedMachines.Spec, None> {
  record Spec(@Replaces String name, Driver driver) {}

  sealed interface Driver {}

  record Amazonec2(String instanceType, @Replaces String zone, Secret<String> secretKey)
      implements Driver {}

  record Virtualbox(@Default("1024") int memory) implements Driver {}

  private final Map<String, Spec> api = new ConcurrentHashMap<>();

  @Override
  public None create(Spec spec, Context context) {
    api.put(spec.name(), spec);
    return None.NONE;
  }

  @Override
  public None update(Spec spec, State<Spec, None> prior, Context context) {
    return create(spec, context);
  }

  @Override
  public Optional<State<Spec, None>> read(State<Spec, None> last, Context context) {
    return Optional.ofNullable(api.get(last.spec().name())).map(last::withSpec);
  }

  @Override
  public void delete(State<Spec, None> last, Context context) {
    api.remove(last.spec().name());
  }
}
