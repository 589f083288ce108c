package dev.loam.engine.provider;

import dev.loam.api.Factory;
import dev.loam.api.None;
import dev.loam.api.Resource;
import dev.loam.engine.binding.Annotations;
import dev.loam.engine.binding.DefinitionException;
import dev.loam.engine.binding.Mistakes;
import dev.loam.engine.binding.Models;
import dev.loam.engine.binding.Reflection;
import dev.loam.engine.value.Durations;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An author's class under its full type name.
 *
 * @param factory makes the instance from the client, or from {@link None} if it needs none
 * @param mistakes those of the whole provider
 */
record Declared(
    String name,
    Class<?> type,
    Factory<Object, ?> factory,
    boolean needsClient,
    Mistakes mistakes) {
  static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(20);

  private static final Set<String> RESERVED =
      Set.of(
          "connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner");

  /**
   * Views an author's object as working on any model. The models were read from its own type
   * arguments.
   */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  static <T> T erase(Object typed) {
    return (T) typed;
  }

  boolean is(Class<?> ability) {
    return ability.isAssignableFrom(type);
  }

  /**
   * Reads the models from the class's type arguments for {@code generic}, unless a schema is given.
   */
  Models models(Class<?> generic, @Nullable Schema explicit) {
    List<Class<?>> classes = Reflection.modelArguments(type, generic);
    if (explicit != null && classes.stream().anyMatch(model -> model != Value.class)) {
      throw mistake(
          "it is declared with a schema, so its models must be Value; change them, or remove"
              + " .schema(...)");
    }
    Models models =
        explicit != null
            ? Models.of(explicit, mistakes)
            : Models.of(
                classes.get(0),
                classes.size() > 1 ? classes.get(1) : None.class,
                generic == Resource.class,
                mistakes);
    refuseReserved(models.arguments().schema(), RESERVED, models.arguments().type(), mistakes);
    refuseReserved(models.results().schema(), RESERVED, models.results().type(), mistakes);
    if (explicit != null && explicit.contains(Attribute::identifiesTarget)) {
      mistakes.add(
          type.getSimpleName(),
          "identifiesTarget() is for the provider's settings; use replaces() here");
    }
    return models.withSchema(Annotations.describe(models.schema(), type, mistakes));
  }

  static void refuseReserved(
      Schema schema, Set<String> reserved, Class<?> model, Mistakes mistakes) {
    for (Attribute attribute : schema.attributes()) {
      if (reserved.contains(attribute.name())) {
        mistakes.add(
            model.getSimpleName() + "." + attribute.name(),
            "Terraform reserves this name; choose another, with @Name if the Java name should"
                + " stay");
      }
    }
  }

  Duration positive(Duration limit) {
    if (limit.isNegative() || limit.isZero()) {
      mistakes.add(
          type.getSimpleName(),
          "its timeout is " + Durations.print(limit) + "; make it longer than zero");
    }
    return limit;
  }

  static void refuseWriteOnly(Schema schema, String place, Mistakes mistakes) {
    if (schema.contains(Attribute::isWriteOnly)) {
      mistakes.add(place, "only a resource's arguments can be write-only; use Secret");
    }
  }

  DefinitionException mistake(String problem) {
    return new DefinitionException(type.getSimpleName(), problem);
  }
}
