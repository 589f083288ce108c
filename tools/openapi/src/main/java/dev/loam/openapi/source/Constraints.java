package dev.loam.openapi.source;

import com.palantir.javapoet.AnnotationSpec;
import dev.loam.openapi.document.JsonSchema;
import dev.loam.openapi.resource.Clearing;
import dev.loam.openapi.resource.Field;
import dev.loam.openapi.resource.FieldType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The annotations that hold users to a schema's bounds, patterns and choices. */
final class Constraints {
  /** Past this a double cannot hold a bound exactly, and such a bound only restates the type. */
  private static final BigDecimal LARGEST = BigDecimal.valueOf(1L << 53);

  private static final int LONGEST_PATTERN = 2000;

  private Constraints() {}

  static List<AnnotationSpec> of(Field field) {
    JsonSchema leaf = field.schema;
    for (FieldType type = field.type;
        !type.equals(type.leaf());
        type =
            type instanceof FieldType.Many many
                ? many.element()
                : ((FieldType.Keyed) type).element()) {
      leaf = leaf.element();
    }
    List<AnnotationSpec> all = new ArrayList<>();
    if (field.type.leaf() instanceof FieldType.Scalar scalar
        && scalar.kind() == leaf.kind()
        && scalar.kind() != JsonSchema.Kind.BOOLEAN) {
      List<String> allowed = leaf.allowed();
      if (!allowed.isEmpty()
          && allowed.stream()
              .allMatch(
                  value ->
                      value.length() < LONGEST_PATTERN
                          && Clearing.literal(scalar.kind(), value).isPresent())) {
        all.add(
            AnnotationSpec.builder(Java.model("OneOf"))
                .addMember("value", "{$L}", Java.strings(allowed))
                .build());
      }
      (scalar.kind() == JsonSchema.Kind.STRING ? pattern(leaf) : range(leaf)).ifPresent(all::add);
    }
    String unit =
        field.type instanceof FieldType.Many
            ? "Items"
            : field.type.is(JsonSchema.Kind.STRING) ? "Length" : "";
    if (!unit.isEmpty()) {
      Function<String, Optional<BigDecimal>> bound =
          end ->
              field
                  .schema
                  .number(end + unit)
                  .filter(
                      size ->
                          size.signum() > 0
                              && size.scale() <= 0
                              && size.compareTo(BigDecimal.valueOf(Integer.MAX_VALUE)) < 0);
      bounds("Size", bound.apply("min"), bound.apply("max")).ifPresent(all::add);
    }
    return all;
  }

  /**
   * A document's pattern need match only a part of the text. One that Java cannot read is left to
   * the server.
   */
  private static Optional<AnnotationSpec> pattern(JsonSchema schema) {
    return schema
        .text("pattern")
        .filter(pattern -> pattern.length() < LONGEST_PATTERN)
        .map(
            pattern ->
                pattern.matches("\\^[^|]*[^\\\\]\\$")
                    ? pattern
                    : "[\\s\\S]*(?:" + pattern + ")[\\s\\S]*")
        .filter(Constraints::compiles)
        .map(pattern -> Java.text(Java.model("Matches"), pattern));
  }

  private static boolean compiles(String pattern) {
    try {
      return !Pattern.compile(pattern).pattern().isEmpty();
    } catch (PatternSyntaxException e) {
      return false;
    }
  }

  private static Optional<AnnotationSpec> range(JsonSchema schema) {
    return bounds(
        "Range",
        bound(schema, "minimum", "exclusiveMinimum", 1),
        bound(schema, "maximum", "exclusiveMaximum", -1));
  }

  /** OpenAPI 3.0 marks a bound as exclusive, and 3.1 gives it under another name. */
  private static Optional<BigDecimal> bound(
      JsonSchema schema, String name, String exclusive, int inwards) {
    boolean open = schema.is(exclusive) || schema.number(exclusive).isPresent();
    return schema
        .number(exclusive)
        .or(() -> schema.number(name))
        .filter(bound -> bound.abs().compareTo(LARGEST) < 0)
        .map(
            bound ->
                open
                        && schema.kind() == JsonSchema.Kind.INTEGER
                        && bound.stripTrailingZeros().scale() <= 0
                    ? bound.add(BigDecimal.valueOf(inwards))
                    : bound);
  }

  private static Optional<AnnotationSpec> bounds(
      String annotation, Optional<BigDecimal> min, Optional<BigDecimal> max) {
    if ((min.isEmpty() && max.isEmpty())
        || (min.isPresent() && max.isPresent() && min.get().compareTo(max.get()) > 0)) {
      return Optional.empty();
    }
    Function<BigDecimal, String> literal =
        bound ->
            bound
                    .round(MathContext.DECIMAL64)
                    .setScale(
                        Math.min(30, Math.max(0, bound.stripTrailingZeros().scale())),
                        RoundingMode.HALF_EVEN)
                    .toPlainString()
                + (bound.abs().doubleValue() > Integer.MAX_VALUE ? "d" : "");
    AnnotationSpec.Builder bounds = AnnotationSpec.builder(Java.model(annotation));
    min.ifPresent(bound -> bounds.addMember("min", "$L", literal.apply(bound)));
    max.ifPresent(bound -> bounds.addMember("max", "$L", literal.apply(bound)));
    return Optional.of(bounds.build());
  }
}
