package dev.loam.engine.value;

import dev.loam.schema.Attribute;
import dev.loam.schema.Equivalence;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.io.File;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.IntStream;

/** The attributes that hold paths on the local disk. */
public final class FilePaths {
  /** The equivalence of such an attribute, by which it is also recognised. */
  public static final Equivalence EQUIVALENCE = text -> Path.of(text).toString();

  private FilePaths() {}

  /** Returns whether an object has a path whose meaning depends on the working directory. */
  public static boolean hasRelative(Schema schema, Value object) {
    return schema.attributes().stream()
        .anyMatch(attribute -> isRelative(attribute, object.get(attribute.name())));
  }

  private static boolean isRelative(Attribute attribute, Value value) {
    if (attribute.isNested()) {
      NestedObjects elements = NestedObjects.of(attribute, value);
      return IntStream.range(0, elements.size())
          .anyMatch(i -> hasRelative(attribute.nested(), elements.get(i)));
    }
    return attribute.equivalence().equals(Optional.of(EQUIVALENCE))
        && Sensitivity.texts(value).stream().anyMatch(text -> !new File(text).isAbsolute());
  }

  /** Returns whether a schema has such an attribute. */
  public static boolean areIn(Schema schema) {
    return schema.contains(attribute -> attribute.equivalence().equals(Optional.of(EQUIVALENCE)));
  }
}
