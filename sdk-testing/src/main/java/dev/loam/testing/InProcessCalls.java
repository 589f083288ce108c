package dev.loam.testing;

import dev.loam.engine.lifecycle.Bytes;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.EphemeralResult;
import dev.loam.engine.lifecycle.Lifecycle;
import dev.loam.engine.lifecycle.Request;
import dev.loam.engine.value.Configs;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Makes the calls that Terraform would, in this JVM. */
record InProcessCalls(ScenarioFixture fixture) implements Calls {
  @Override
  public Value read(Request dataSource) {
    try (Lifecycle lifecycle = fixture.start()) {
      return lifecycle.readData(
          validated(lifecycle, Category.DATA_SOURCE, dataSource), new Call().retrying());
    }
  }

  @Override
  public Value call(Request function) {
    // Terraform calls functions on a provider that it has not configured.
    try (Lifecycle lifecycle = fixture.provider().start(Map.of())) {
      return lifecycle.callFunction(function, new Call());
    }
  }

  @Override
  public void open(Request ephemeral) {
    try (Lifecycle lifecycle = fixture.start()) {
      EphemeralResult opened =
          lifecycle.open(
              validated(lifecycle, Category.EPHEMERAL, ephemeral), new Call().retrying());
      Bytes handle = opened.handle();
      try {
        if (opened.renewAt().isPresent()) {
          handle = lifecycle.renew(ephemeral.type(), handle, new Call().retrying()).handle();
        }
      } finally {
        lifecycle.release(ephemeral.type(), handle, new Call().retrying());
      }
    }
  }

  @Override
  public List<String> invoke(Request action) {
    List<String> progress = new CopyOnWriteArrayList<>();
    try (Lifecycle lifecycle = fixture.start()) {
      lifecycle.invoke(
          validated(lifecycle, Category.ACTION, action),
          new Call().retrying().onProgress(progress::add));
    }
    return List.copyOf(progress);
  }

  @Override
  public List<Value> list(Request query) {
    List<Value> states = new ArrayList<>();
    try (Lifecycle lifecycle = fixture.start()) {
      lifecycle.list(
          validated(lifecycle, Category.LIST, query),
          LIST_LIMIT,
          found -> states.add(found.state()),
          new Call().retrying());
    }
    return List.copyOf(states);
  }

  private static Request validated(Lifecycle lifecycle, Category category, Request given) {
    Request request =
        new Request(
            given.type(),
            Configs.conform(lifecycle.schema().of(category, given.type()), given.value()));
    lifecycle.validate(category, request, new Call());
    return request;
  }
}
