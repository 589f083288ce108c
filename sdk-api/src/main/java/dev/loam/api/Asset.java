package dev.loam.api;

import dev.loam.schema.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@code loam export} says about one planned object, in the terms of its API. */
public final class Asset {
  private final Value data;
  private final @Nullable String name;
  private final @Nullable String type;
  private final List<String> ancestors;

  private Asset(Value data, @Nullable String name, @Nullable String type, List<String> ancestors) {
    this.data = data;
    this.name = name;
    this.type = type;
    this.ancestors = ancestors;
  }

  /** Returns an asset with the body of a request, as maps, lists, strings, numbers and booleans. */
  public static Asset of(Map<String, ?> data) {
    return new Asset(Value.fromJava(data), null, null, List.of());
  }

  /** Returns this with the object's full name in its API, in place of one made from its address. */
  public Asset withName(String name) {
    return new Asset(data, name, type, ancestors);
  }

  /** Returns this with the API's name for the type, in place of the resource type's. */
  public Asset withType(String type) {
    return new Asset(data, name, type, ancestors);
  }

  /**
   * Returns this with what the object is inside, nearest first. Those that the command is given
   * follow.
   */
  public Asset withAncestors(List<String> ancestors) {
    return new Asset(data, name, type, List.copyOf(ancestors));
  }

  /** Returns the body of the request. */
  public Value data() {
    return data;
  }

  /** Returns the name given to {@link #withName}. */
  public Optional<String> name() {
    return Optional.ofNullable(name);
  }

  /** Returns the type given to {@link #withType}. */
  public Optional<String> type() {
    return Optional.ofNullable(type);
  }

  /** Returns what was given to {@link #withAncestors}. */
  public List<String> ancestors() {
    return ancestors;
  }
}
