package dev.loam.samples.platform;

import dev.loam.api.Context;
import dev.loam.api.RejectedException;
import dev.loam.api.State;
import dev.loam.http.HttpApi;
import dev.loam.http.Paging;

/**
 * An exception that YAML cannot state: the service would leave a deleted team's projects behind.
 */
final class Teams extends TeamResource {
  Teams(HttpApi api) {
    super(api);
  }

  @Override
  public void delete(State<Spec, Status> last, Context context) throws Exception {
    if (api.get("/api/teams/{}/projects", last.status().id())
        .list(Paging.byPage("page"), Object.class, context)
        .findAny()
        .isPresent()) {
      throw new RejectedException("The team still has projects. Delete them first");
    }
    super.delete(last, context);
  }
}
