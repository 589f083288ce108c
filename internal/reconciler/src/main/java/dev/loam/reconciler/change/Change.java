package dev.loam.reconciler.change;

import dev.loam.engine.plan.WriteOnlyValues;
import dev.loam.engine.value.NestedObjects;
import dev.loam.engine.value.PathText;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.Canonical;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One step that brings a resource closer to what is wanted.
 *
 * @param before the object as it is, or a null
 * @param after the object as it will be, with unknowns, or a null
 * @param object the {@code ObjectIds.key key} of the object as it is, or empty
 * @param harms what the step destroys
 * @param sensitive the attributes to hide besides those that the schema marks
 */
public record Change(
    Action action,
    Cause cause,
    Schema schema,
    Value before,
    Value after,
    String object,
    List<Harm> harms,
    Set<String> sensitive) {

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

  /**
   * One thing that a change destroys: the object, or some of its data.
   *
   * @param paths the arguments whose change does that, if any do
   * @param loss says what an update in place loses, and is empty if the whole object goes
   */
  public record Harm(List<AttributePath> paths, Cause cause, String loss) {}

  /** Returns whether it destroys an object, or data in one. Nothing else decides this. */
  public boolean isDestructive() {
    return !harms.isEmpty();
  }

  /** Returns the paths whose change needs a new object. */
  public List<AttributePath> replacedBy() {
    return action == Action.REPLACE ? harmed() : List.of();
  }

  /** Returns the paths whose change makes it destructive. */
  List<AttributePath> harmed() {
    return harms.stream().flatMap(harm -> harm.paths().stream()).toList();
  }

  /** Returns this as having one cause for all that it does. */
  public Change causedBy(Cause other) {
    List<Harm> same =
        harms.stream().map(harm -> new Harm(harm.paths(), other, harm.loss())).toList();
    return new Change(action, other, schema, before, after, object, same, sensitive);
  }

  /** Returns this as a change of no object in particular. */
  Change withoutObject() {
    return new Change(action, cause, schema, before, after, "", harms, sensitive);
  }

  /** Returns this without results, which may be unsalted hashes of a secret argument. */
  public Change withoutResults() {
    return new Change(
        action, cause, schema, arguments(before), arguments(after), object, harms, sensitive);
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

  /**
   * Returns a digest of what a person is shown: the action, the object, the values that it does
   * away with, and the new arguments. It has no results, so that a timestamp does not change it.
   */
  String digest() {
    Value old = arguments(before);
    Stream<AttributePath> overwritten =
        action == Action.UPDATE ? attributes().stream().map(AttributePath::of) : harmed().stream();
    return Digests.of(
        action.name(),
        object
            + overwritten.map(path -> Canonical.text(PathText.at(old, path))).toList()
            + harmed().stream().map(Canonical::text).sorted().toList()
            + Canonical.text(arguments(after)));
  }

  /**
   * Returns whether this is a change that was shown, or what remains of it after its destructive
   * part. What was unknown then may have any value now.
   */
  public boolean isWithin(Change shown) {
    return StepOutline.of(shown, text -> text).covers(this, text -> text);
  }

  Value arguments(Value state) {
    // The versions of write-only values are left out. They are salted with the record's key, which
    // is random until the record is stored.
    return NestedObjects.without(
        schema, action == Action.CREATE ? withoutVersions(state) : state, Attribute::isResult);
  }

  /** Returns a state without the versions of its write-only values. */
  public Value withoutVersions(Value state) {
    return WriteOnlyValues.withTriggers(
        schema, state, (version, secret) -> Value.nullOf(Type.NUMBER));
  }

  @Override
  public String toString() {
    return action.verb();
  }
}
