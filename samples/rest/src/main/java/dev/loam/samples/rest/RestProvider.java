package dev.loam.samples.rest;

import dev.loam.api.Asset;
import dev.loam.api.Provider;
import dev.loam.api.Registry;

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
        .connect(Api.Settings.class, Api::new)
        .resource("object", RestObject.class, RestObject::new)
        .plan(RestObject::plan)
        .export(spec -> Asset.of(RestObject.request(spec)).withType("rest" + spec.path()));
  }
}
