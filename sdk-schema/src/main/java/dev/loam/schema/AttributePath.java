package dev.loam.schema;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A place inside a value, such as {@code rules[0].port}. */
public final class AttributePath {
  /** The whole value. */
  public static final AttributePath ROOT = new AttributePath(null, new Step(null, null, -1));

  /** One move into a value. A move to some element of a set has no attribute, key or index. */
  public static final class Step {
    private final @Nullable String attribute;
    private final @Nullable String key;
    private final int index;

    private Step(@Nullable String attribute, @Nullable String key, int index) {
      this.attribute = attribute;
      this.key = key;
      this.index = index;
    }

    /** Returns the name, for a move to an object's attribute. */
    public Optional<String> attribute() {
      return Optional.ofNullable(attribute);
    }

    /** Returns the key, for a move to a map's entry. */
    public Optional<String> key() {
      return Optional.ofNullable(key);
    }

    /** Returns the index, for a move to an element of a list or a tuple. */
    public OptionalInt index() {
      return index < 0 ? OptionalInt.empty() : OptionalInt.of(index);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Step that
          && Objects.equals(attribute, that.attribute)
          && Objects.equals(key, that.key)
          && index == that.index;
    }

    @Override
    public int hashCode() {
      return Objects.hash(attribute, key, index);
    }

    @Override
    public String toString() {
      return ValueText.of(this);
    }
  }

  // Every walk over a value makes a path for each place, and few are ever read.
  private final @Nullable AttributePath parent;
  private final Step last;

  private AttributePath(@Nullable AttributePath parent, Step last) {
    this.parent = parent;
    this.last = last;
  }

  /** Returns the path of a top-level attribute. */
  public static AttributePath of(String attribute) {
    return ROOT.attribute(attribute);
  }

  /** Returns the path of an attribute of the object at this path. */
  public AttributePath attribute(String name) {
    return then(new Step(name, null, -1));
  }

  /** Returns the path of an entry of the map at this path. */
  public AttributePath key(String key) {
    return then(new Step(null, key, -1));
  }

  /** Returns the path of an element of the list at this path. */
  public AttributePath index(int index) {
    return then(new Step(null, null, index));
  }

  /** Returns the path of some element of the set at this path. */
  public AttributePath member() {
    return then(new Step(null, null, -1));
  }

  private AttributePath then(Step step) {
    return new AttributePath(this, step);
  }

  /** Returns the path reached by following {@code relative} from here. */
  public AttributePath resolve(AttributePath relative) {
    return relative.parent == null ? this : resolve(relative.parent).then(relative.last);
  }

  /** Returns the moves from the whole value to this place. */
  public List<Step> steps() {
    Deque<Step> steps = new ArrayDeque<>();
    for (AttributePath path = this; path.parent != null; path = path.parent) {
      steps.push(path.last);
    }
    return List.copyOf(steps);
  }

  /** Returns whether this is the path of the whole value. */
  public boolean isRoot() {
    return parent == null;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AttributePath that
        && last.equals(that.last)
        && Objects.equals(parent, that.parent);
  }

  @Override
  public int hashCode() {
    return Objects.hash(parent, last);
  }

  @Override
  public String toString() {
    return ValueText.of(this);
  }
}
