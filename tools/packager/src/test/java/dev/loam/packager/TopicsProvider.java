package dev.loam.packager;

import dev.loam.api.Context;
import dev.loam.api.Importable;
import dev.loam.api.None;
import dev.loam.api.Provider;
import dev.loam.api.Registry;
import dev.loam.api.State;
import dev.loam.api.model.AtMostOneOf;
import dev.loam.api.model.Matches;
import dev.loam.api.model.OneOf;
import dev.loam.api.model.Range;
import dev.loam.api.model.Size;
import java.util.List;
import java.util.Optional;

/** A provider that is only ever packaged. The record in {@code stored/2} is of its schema. */
public final class TopicsProvider implements Provider {
  enum Policy {
    DELETE,
    COMPACT,
    ARCHIVE
  }

  record Id(String zone, String name) {}

  @AtMostOneOf({"policy", "partitions"})
  record Spec(
      String zone,
      @Matches("[a-z]+") String name,
      @OneOf({"delete", "compact"}) Optional<Policy> policy,
      @OneOf("archive") @Size(max = 3) List<Policy> later,
      @Range(min = 1, max = 9) Optional<Integer> partitions,
      Optional<java.time.Duration> retention) {}

  static final class Topics implements Importable<Id, Spec, None> {
    @Override
    public None create(Spec spec, Context context) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Optional<State<Spec, None>> read(State<Spec, None> last, Context context) {
      return Optional.empty();
    }

    @Override
    public Optional<State<Spec, None>> load(Id id, Context context) {
      return Optional.empty();
    }

    @Override
    public void delete(State<Spec, None> last, Context context) {}
  }

  @Override
  public String name() {
    return "bus";
  }

  @Override
  public void define(Registry registry) {
    registry.resource("topic", Topics.class, Topics::new);
  }
}
