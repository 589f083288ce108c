package dev.loam.it.docs;

import dev.loam.api.model.Default;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.Stable;
import dev.loam.http.CrudResource;
import dev.loam.http.Endpoints;
import dev.loam.http.HttpApi;
import dev.loam.http.Paging;

final class Labels extends CrudResource<Labels.Id, Labels.Org, Labels.Spec, Labels.Status> {
  record Spec(@Replaces String org, String name, String color, @Default("") String description) {}

  record Status(@Stable long id) {}

  record Id(String org, long id) {}

  record Org(String org) {}

  Labels(HttpApi api) {
    super(
        api, Endpoints.at("/orgs/{org}/labels/{id}").unique("name").paging(Paging.byPage("page")));
  }
}
