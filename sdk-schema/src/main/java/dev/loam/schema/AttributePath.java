package dev.loam.schema;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A place inside a value, such as {@code rules[0].port}. */
public final class AttributePath {
  /** The whole value. */
  public static final AttributePath ROOT = new AttributePath(List.of());

  /** One move into a value. */
  public sealed interface Step {}

  /** A move to an object's attribute. */
  public record ToAttribute(String name) implements Step {}

  /** A move to a map's entry. */
  public record ToKey(String key) implements Step {}

  /** A move to an element of a list or a tuple. */
  public record ToIndex(int index) implements Step {}

  /** A move to some element of a set, which has no address. */
  public record ToMember() implements Step {}

  private final List<Step> steps;

  private AttributePath(List<Step> steps) {
    this.steps = steps;
  }

  /** Returns the path of a top-level attribute. */
  public static AttributePath of(String attribute) {
    return ROOT.attribute(attribute);
  }

  /** Returns the path of an attribute of the object at this path. */
  public AttributePath attribute(String name) {
    return then(List.of(new ToAttribute(name)));
  }

  /** Returns the path of an entry of the map at this path. */
  public AttributePath key(String key) {
    return then(List.of(new ToKey(key)));
  }

  /** Returns the path of an element of the list at this path. */
  public AttributePath index(int index) {
    return then(List.of(new ToIndex(index)));
  }

  /** Returns the path of some element of the set at this path. */
  public AttributePath member() {
    return then(List.of(new ToMember()));
  }

  /** Returns the path reached by following {@code relative} from here. */
  public AttributePath resolve(AttributePath relative) {
    return then(relative.steps);
  }

  /** Returns the moves from the whole value to this place. */
  public List<Step> steps() {
    return steps;
  }

  /** Returns whether this is the path of the whole value. */
  public boolean isRoot() {
    return steps.isEmpty();
  }

  private AttributePath then(List<Step> more) {
    List<Step> longer = new ArrayList<>(steps.size() + more.size());
    longer.addAll(steps);
    longer.addAll(more);
    return new AttributePath(Collections.unmodifiableList(longer));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AttributePath that && steps.equals(that.steps);
  }

  @Override
  public int hashCode() {
    return steps.hashCode();
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    for (Step step : steps) {
      if (step instanceof ToAttribute to) {
        text.append(text.isEmpty() ? "" : ".").append(to.name());
      } else if (step instanceof ToKey to) {
        text.append('[').append(Text.quote(to.key())).append(']');
      } else {
        text.append('[')
            .append(step instanceof ToIndex to ? String.valueOf(to.index()) : "*")
            .append(']');
      }
    }
    return text.toString();
  }
}
