package dev.loam.samples.rest;

import dev.loam.api.Asset;
import dev.loam.api.Operation;
import dev.loam.api.Provider;
import dev.loam.api.Registry;
import java.time.Duration;

/**
 * Manages objects that are posted to a collection, and then read, changed and deleted by their id.
 */
public final class RestProvider implements Provider {
  @Override
  public String name() {
    return "rest";
  }

  @Override
  public void define(Registry registry) {
    registry
        .connect(Settings.class, Settings::connect)
        .resource("object", RestObject.class, RestObject::new)
        .timeout(Operation.CREATE, Duration.ofMinutes(20))
        .timeout(Operation.UPDATE, Duration.ofMinutes(20))
        .timeout(Operation.DELETE, Duration.ofMinutes(20))
        .plan(RestObject::plan)
        .export(spec -> Asset.of(spec.data().reveal()).withType("rest" + spec.path()));
  }
}
