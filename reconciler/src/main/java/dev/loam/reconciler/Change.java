package dev.loam.reconciler;

import dev.loam.engine.value.PathText;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * What it takes to bring one resource to what is wanted.
 *
 * @param before the object as it is, or a null
 * @param after the object as it will be, with unknowns, or a null
 * @param losses what an update in place destroys, by the path whose change does that
 * @param sensitive the attributes to hide besides those that the schema marks
 * @param token names this change and no other, so that an approval cannot apply to a later one
 */
public record Change(
    Action action,
    Cause cause,
    Schema schema,
    Value before,
    Value after,
    List<AttributePath> replacedBy,
    Map<AttributePath, String> losses,
    Set<String> sensitive,
    String token) {

  /** The kinds of change. */
  public enum Action {
    NONE,
    CREATE,
    /** A create of what had been made before and has disappeared. */
    RECREATE,
    UPDATE,
    REPLACE,
    DELETE,
    /** A deposed object is deleted. */
    RETIRE,
    /** The object stays, and is no longer managed. */
    FORGET,
    /** The object goes back to how it was found, and is no longer managed. */
    RESTORE;

    /** Returns the verb that users see. */
    public String verb() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Returns whether it destroys an object, or something in one. */
  boolean isDestructive() {
    return action == Action.REPLACE
        || action == Action.DELETE
        || action == Action.RETIRE
        || !losses.isEmpty();
  }

  /** Returns the paths whose change makes it destructive. */
  List<AttributePath> destroyedBy() {
    return replacedBy.isEmpty() ? List.copyOf(losses.keySet()) : replacedBy;
  }

  /** Returns whether it is a replacement only because some values are not known yet. */
  public boolean restsOnUnknowns() {
    return !replacedBy.isEmpty()
        && replacedBy.stream().noneMatch(path -> PathText.at(after, path).isWhollyKnown());
  }

  Change causedBy(Cause other) {
    return new Change(action, other, schema, before, after, replacedBy, losses, sensitive, token);
  }

  /** Returns the delete with which this replacement begins. */
  public Change asDeletion() {
    return new Change(
        Action.DELETE,
        cause,
        schema,
        before,
        Value.nullOf(schema.type()),
        replacedBy,
        Map.of(),
        sensitive,
        token);
  }

  /** Returns the arguments whose values differ. */
  public List<String> attributes() {
    return schema.attributes().stream()
        .filter(
            attribute ->
                !attribute.isResult()
                    && !before.get(attribute.name()).equals(after.get(attribute.name())))
        .map(Attribute::name)
        .toList();
  }

  @Override
  public String toString() {
    return action.verb();
  }
}
