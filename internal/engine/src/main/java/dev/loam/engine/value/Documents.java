package dev.loam.engine.value;

import dev.loam.schema.Attribute;
import dev.loam.schema.Equivalence;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.Canonical;
import dev.loam.schema.json.JsonValues;
import java.util.List;

/** The attributes that hold a tracked JSON document, as an object or as its text. */
public final class Documents {
  /** What the name of the attribute with the secret keys adds to that of the plain one. */
  public static final String SECRET_PREFIX = "sensitive_";

  private static final Value NOTHING = Value.nullOf(Type.DYNAMIC);

  private static final Equivalence SAME_TEXT = text -> Canonical.text(meaning(Value.of(text)));

  private Documents() {}

  /**
   * Starts the attribute for a document's secret keys. It is text, because Terraform writes every
   * dynamic value to its debug log.
   */
  public static Attribute.Builder secretKeys(String name) {
    return Attribute.of(name, Type.STRING).json().sensitive().equivalence(SAME_TEXT);
  }

  /** Returns whether an attribute holds a document. */
  public static boolean isDocument(Attribute attribute) {
    return attribute.isJson()
        && (attribute.type().kind() == Type.Kind.DYNAMIC
            || attribute.equivalence().filter(SAME_TEXT::equals).isPresent());
  }

  /** Returns whether a value is present text. */
  public static boolean isText(Value value) {
    return value.isPresent() && value.kind() == Type.Kind.STRING;
  }

  /**
   * Returns the object that a value stands for, or a null or an unknown.
   *
   * @throws IllegalArgumentException if it is neither an object nor the text of one
   */
  public static Value read(Value given) {
    // Editors on Windows start a file with a byte order mark, which Terraform's file function
    // keeps.
    Value object = isText(given) ? Json.parse(given.asString().replaceFirst("^\uFEFF", "")) : given;
    if (object.isPresent() && !object.hasEntries()) {
      throw new IllegalArgumentException("must be an object, or the JSON text of one");
    }
    return object;
  }

  /**
   * Returns a value that is equal for documents that say the same. One that says nothing is null.
   */
  public static Value meaning(Value given) {
    try {
      Value object = JsonValues.withoutNulls(read(given));
      return object.hasEntries() && object.entries().isEmpty() ? NOTHING : object;
    } catch (IllegalArgumentException invalid) {
      return given;
    }
  }

  /**
   * Returns the steps to a place.
   *
   * @throws IllegalArgumentException if the text is not one
   */
  public static List<String> steps(String place) {
    return PathText.steps(place)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "\""
                        + place
                        + "\" is not a place such as config.zone, disks[0] or labels[\"a.b\"]"));
  }

  /** Returns what a document has at a place. It is unknown if anything on the way is. */
  public static Value at(Value document, String place) {
    Value value = meaning(document);
    for (String step : steps(place)) {
      value = value.isUnknown() ? value : PathText.follow(value, step).orElse(NOTHING);
    }
    return value;
  }

  /** Returns what an object's document has at a place, with its secret keys merged in. */
  public static Value mergedAt(Value object, String attribute, String place) {
    return JsonValues.merge(
        at(object.get(attribute), place), at(object.get(SECRET_PREFIX + attribute), place));
  }
}
