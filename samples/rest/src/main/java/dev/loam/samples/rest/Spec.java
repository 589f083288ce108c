package dev.loam.samples.rest;

import dev.loam.api.Document;
import dev.loam.api.model.Default;
import dev.loam.api.model.Description;
import dev.loam.api.model.ValidatedBy;
import dev.loam.schema.Value;
import java.util.Optional;
import java.util.Set;

/** The arguments of a {@code rest_object}. */
record Spec(
    @Description(
            "The collection, such as `/hosts`, to which the object is sent. A change replaces it.")
        @ValidatedBy(Paths.Plain.class)
        String path,
    @Description("The object.") Document data,
    @Description(
            "The keys that lead to the object's id, with dots between. It is looked for in the"
                + " answer to the create, in `data`, and in `Location`.")
        @Default("id")
        String idKey,
    @Description("How it is created.") @Default("post") Method createMethod,
    @Description("How it is updated. Only `patch` sends just the changes.") @Default("patch")
        Method updateMethod,
    @Description("The places in `data`, such as `config.zone`, whose change replaces the object.")
        Set<String> replaceOn,
    @Description("The places that may be set only in `sensitive_data`.") Set<String> secretKeys,
    @Description("Where the object is, such as `/repos/acme/{id}`. By default `PATH/{id}`.")
        @ValidatedBy(Paths.Template.class)
        Optional<String> objectPath,
    @Description("Another way to read it. A path with no `{id}` is a list to look through.")
        Optional<Route> read,
    @Description("Another path to update it at.") @ValidatedBy(Paths.Template.class)
        Optional<String> updatePath,
    @Description("Another way to delete it.") Optional<Route> delete,
    @Description(
            "A key whose value in `data` is unique. If a create gives no id, the collection is"
                + " searched for that.")
        Optional<String> searchKey,
    @Description("How to follow the job that a write starts, where the defaults cannot.")
        Optional<JobRules> job,
    @Description(
            "How the list that `read` or `search_key` looks through is paged, if not by links.")
        Optional<PagingRules> paging) {

  enum Method {
    GET,
    POST,
    PUT,
    PATCH,
    DELETE
  }

  record Route(
      @Description("By default, the object's own.") @ValidatedBy(Paths.Template.class)
          Optional<String> path,
      Optional<Method> method) {}

  Spec withData(Document other) {
    return new Spec(
        path,
        other,
        idKey,
        createMethod,
        updateMethod,
        replaceOn,
        secretKeys,
        objectPath,
        read,
        updatePath,
        delete,
        searchKey,
        job,
        paging);
  }

  /** Returns where the object with an id is. */
  String location(String id) {
    return Paths.fill(objectPath.orElse(Paths.inside(path)), id);
  }

  /** Returns the id in a path that one of these objects could have. */
  Optional<String> idAt(String location) {
    return Paths.lastSegment(location).filter(id -> location(id).equals(location));
  }

  /** Returns the id that data has, if the user chooses it. */
  Optional<String> ownId() {
    return Answers.id(Value.fromJava(data.plain()), this);
  }
}
