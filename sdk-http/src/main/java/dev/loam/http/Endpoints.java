package dev.loam.http;

import dev.loam.api.Operation;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where an API has one kind of object, and how it speaks of it. Each method changes this and
 * returns it.
 *
 * <pre>{@code
 * Endpoints.at("/orgs/{org}/labels/{id}").unique("name").paging(Paging.byPage("page"))
 * }</pre>
 *
 * <p>Each {@code {name}} in a path is a member of the arguments or the results. {@code {+name}}
 * keeps the slashes in its value. A parameter of the query, as in {@code ?name={name}}, is left out
 * while its value is not known. An endpoint is written as {@code POST /teams}, or as just the
 * method or the path that differs from the usual.
 */
public final class Endpoints {
  /** What an update's body has. */
  public enum Send {
    /** The arguments that have changed, each of them whole. This is usual for a PATCH. */
    CHANGES,
    /** Every argument that an update takes. This is usual for a POST. */
    ALL,
    /**
     * The object as it is read just before, with the changes made in it. This is usual for a PUT.
     */
    MERGED,
    /** A JSON Patch (RFC 6902) of the arguments that have changed. */
    JSON_PATCH
  }

  /** What an update has for an argument that the user has removed. */
  public enum Clear {
    /** A null. This is usual, except for a PUT. */
    NULL,
    /** Nothing: its key is left out. This is usual for a PUT. */
    OMIT,
    /** An empty string, list or object, zero or false. */
    EMPTY
  }

  final Route object;
  final boolean single;
  Route create;
  Route read;
  Route update;
  Optional<Route> delete;
  Route list;
  boolean readsFromList;
  Paging paging = Paging.byLink();
  String envelope = "";
  final Map<Operation, String> wrappers = new EnumMap<>(Operation.class);
  final Map<Operation, Job> jobs = new EnumMap<>(Operation.class);
  Optional<String> idAt = Optional.empty();
  Optional<String> unique = Optional.empty();
  Optional<String> updateType = Optional.empty();
  private Optional<Send> send = Optional.empty();
  private Optional<Clear> clear = Optional.empty();

  private Endpoints(String path, boolean single) {
    object = new Route("GET", path);
    this.single = single;
    String collection = path.replaceFirst("/[^/?]+(/?(\\?.*)?)$", "$1");
    list = new Route("GET", collection.startsWith("/") ? collection : "/" + collection);
    create = new Route("POST", list.template());
    read = object;
    update = new Route(single ? "PUT" : "PATCH", path);
    delete = single ? Optional.empty() : Optional.of(new Route("DELETE", path));
  }

  /**
   * Describes objects that are read, patched and deleted at a path, and that are posted to its
   * parent and listed there.
   */
  public static Endpoints at(String path) {
    return new Endpoints(path, false);
  }

  /**
   * Describes an object that always exists, such as a server's settings. A create updates it, by a
   * PUT unless {@link #update} says otherwise. A delete leaves it as it is, unless {@link #delete}
   * names an endpoint.
   */
  public static Endpoints single(String path) {
    return new Endpoints(path, true);
  }

  /**
   * Sets the endpoint that creates an object. A method alone, such as {@code PUT}, goes to the
   * object's own path.
   */
  public Endpoints create(String endpoint) {
    create = Route.parse(endpoint, new Route("POST", object.template()));
    return this;
  }

  /** Sets the endpoint that reads an object. */
  public Endpoints read(String endpoint) {
    read = Route.parse(endpoint, read);
    return this;
  }

  /** Says that an object can be read only as an item of the {@linkplain #list list}. */
  public Endpoints readFromList() {
    readsFromList = true;
    return this;
  }

  /** Sets the endpoint that updates an object. */
  public Endpoints update(String endpoint) {
    update = Route.parse(endpoint, update);
    return this;
  }

  /** Sets what an update's body has. */
  public Endpoints send(Send body) {
    send = Optional.of(body);
    return this;
  }

  /** Sets an update's {@code Content-Type}. That of a PATCH is otherwise a merge patch's. */
  public Endpoints updateType(String contentType) {
    updateType = Optional.of(contentType);
    return this;
  }

  /** Sets how an update clears an argument. {@link ResetTo} sets that for one argument. */
  public Endpoints clearWith(Clear how) {
    clear = Optional.of(how);
    return this;
  }

  /** Sets the endpoint that deletes an object. */
  public Endpoints delete(String endpoint) {
    delete = Optional.of(Route.parse(endpoint, new Route("DELETE", object.template())));
    return this;
  }

  /** Says that the API cannot delete an object, so a delete only stops managing it. */
  public Endpoints neverDelete() {
    delete = Optional.empty();
    return this;
  }

  /** Sets the endpoint that lists objects. An item may be an object, or just its id or name. */
  public Endpoints list(String endpoint) {
    list = Route.parse(endpoint, list);
    return this;
  }

  /** Sets how the list is paged, in place of {@link Paging#byLink()}. */
  public Endpoints paging(Paging how) {
    paging = how;
    return this;
  }

  /**
   * Names the argument in which no two objects of a list are the same. An object can then be found
   * before its id is known, as after a create whose answer is lost.
   */
  public Endpoints unique(String member) {
    unique = Optional.of(member);
    return this;
  }

  /**
   * Says that an answer has the object at some keys with dots between them, such as {@code data}.
   */
  public Endpoints envelope(String keys) {
    envelope = keys;
    return this;
  }

  /** Says that the body of a create or an update has the object under a key. */
  public Endpoints requestEnvelope(Operation operation, String key) {
    wrappers.put(operation, key);
    return this;
  }

  /**
   * Says where a new object's id is in the answer to its create, or in the finished job, such as
   * {@code made.0.id}. Without this, it is in the object that the answer has, or in a {@code
   * Location} that fits the object's path.
   */
  public Endpoints idAt(String keys) {
    idAt = Optional.of(keys);
    return this;
  }

  /**
   * Sets the job that some operations start, in place of {@link Job#standard()}.
   *
   * @param operations none for all of create, update and delete
   */
  public Endpoints job(Job job, Operation... operations) {
    Stream.of(operations.length == 0 ? Operation.values() : operations)
        .forEach(operation -> jobs.put(operation, job));
    return this;
  }

  Job jobOf(Operation operation) {
    return jobs.getOrDefault(operation, Job.standard());
  }

  Send sends() {
    return send.orElse(
        switch (update.method()) {
          case "PATCH" -> Send.CHANGES;
          case "PUT" -> Send.MERGED;
          default -> Send.ALL;
        });
  }

  Clear clears() {
    return clear.orElse(update.method().equals("PUT") ? Clear.OMIT : Clear.NULL);
  }
}
