package dev.loam.openapi.resource;

import dev.loam.openapi.document.JsonSchema;
import java.util.Optional;
import java.util.stream.Stream;

/** One member of a generated record. It is filled in step by step while a resource is read. */
public final class Field {
  /** Who sets a field. */
  public enum Use {
    REQUIRED,
    /** An argument that the server fills in, and that is reset when the user removes it. */
    OPTIONAL,
    /** The same, but it keeps its value when the user removes it. */
    KEPT,
    RESULT
  }

  /** Its key in JSON. */
  public String key;

  /** Its name in Terraform. */
  public String attribute;

  /** What the document says of its values. */
  public JsonSchema schema;

  public FieldType type = new FieldType.Free();
  public Use use;
  public String description;

  /** Where answers have it, if not at its key. It is empty text if none has. */
  public Optional<String> readAs = Optional.empty();

  /** The JSON that resets it, if that is not what the resource usually sends. */
  public Optional<String> resetTo = Optional.empty();

  public boolean inCreate;
  public boolean inUpdate;
  public boolean inPath;

  /** Whether the document has it in the answer to a read, or does not describe that answer. */
  public boolean comesBack = true;

  public boolean replaces;
  public boolean stable;
  public boolean secret;
  public boolean ignoresCase;

  Field(String key, JsonSchema schema, Use use) {
    this.key = key;
    this.schema = schema;
    this.use = use;
    attribute = Words.snake(key);
    description = schema.text("description").orElse("");
  }

  /** Returns its name in Java, which paths call it by too. */
  public String member() {
    return Words.member(attribute);
  }

  /** Returns whether only the server sets it. */
  public boolean isResult() {
    return use == Use.RESULT;
  }

  /** Returns whether it, or anything inside it, is secret. */
  public boolean holdsSecret() {
    Stream<FieldType.Nested> inner =
        type.leaf() instanceof FieldType.Choice choice
            ? choice.variants().values().stream()
            : Stream.of(type.leaf())
                .filter(FieldType.Nested.class::isInstance)
                .map(FieldType.Nested.class::cast);
    return secret || inner.flatMap(nested -> nested.fields().stream()).anyMatch(Field::holdsSecret);
  }

  boolean isCalled(String name) {
    return Words.squash(name).equals(Words.squash(key))
        || Words.squash(name).equals(Words.squash(attribute));
  }
}
