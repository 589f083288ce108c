package dev.loam.it.docs;

import dev.loam.api.Context;
import dev.loam.api.Document;
import dev.loam.api.None;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.model.DocumentRules;
import dev.loam.api.model.Replaces;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The guide's resource with a tracked document. */
final class Machines implements Updatable<Machines.Spec, None> {
  record Spec(
      @Replaces String name,
      @DocumentRules(replaces = "amazonec2Config.zone", secrets = "amazonec2Config.secretKey")
          Document settings) {}

  /** Stands for a JSON API. */
  final Map<String, Map<String, Object>> api = new ConcurrentHashMap<>();

  @Override
  public None create(Spec spec, Context context) {
    api.put(spec.name(), spec.settings().reveal());
    return None.NONE;
  }

  @Override
  public None update(Spec spec, State<Spec, None> prior, Context context) {
    return create(spec, context);
  }

  @Override
  public Optional<State<Spec, None>> read(State<Spec, None> last, Context context) {
    Spec spec = last.spec();
    return Optional.ofNullable(api.get(spec.name()))
        .map(
            answer ->
                last.withSpec(new Spec(spec.name(), spec.settings().observe(answer, context))));
  }

  @Override
  public void delete(State<Spec, None> last, Context context) {
    api.remove(last.spec().name());
  }
}
