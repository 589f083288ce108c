package dev.loam.testing;

import dev.loam.api.Resource;
import dev.loam.api.State;
import dev.loam.engine.binding.DefinitionException;
import dev.loam.engine.binding.Model;
import dev.loam.engine.binding.Reflection;
import dev.loam.engine.binding.ResultType;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.provider.AuthorClasses;
import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.engine.value.NestedObjects;
import dev.loam.schema.Attribute;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Translates between an author's classes and models, and the names and values that hosts see. */
@SuppressWarnings({
  "unchecked",
  "TypeParameterUnusedInFormals"
}) // A caller's type arguments are those of the class from which the models were read.
final class AuthorModels {
  private final String provider;
  private final AuthorClasses classes;

  AuthorModels(ProviderDefinition definition) {
    provider = definition.name();
    classes = new AuthorClasses(definition);
  }

  String typeOf(Category category, Class<?> type) {
    return onlyName(classes.types(category), category.label(), type);
  }

  String functionOf(Class<?> type) {
    return onlyName(classes.functions(), "function", type);
  }

  private String onlyName(Map<String, Class<?>> declared, String kind, Class<?> type) {
    List<String> names =
        declared.keySet().stream().filter(name -> declared.get(name) == type).sorted().toList();
    if (names.size() == 1) {
      return names.get(0);
    }
    throw new IllegalArgumentException(
        names.isEmpty()
            ? "Provider %s has no %s of class %s. Declare it in the provider's define method"
                .formatted(provider, kind, type.getName())
            : "%s is declared as %s. Choose one by its name"
                .formatted(type.getSimpleName(), String.join(" and ", names)));
  }

  void requireClass(String type, Class<?> expected) {
    if (classOf(type) != expected) {
      throw new IllegalArgumentException(
          "%s is declared with %s, not %s. Pass that class to as(...)"
              .formatted(type, classOf(type).getName(), expected.getName()));
    }
  }

  private Class<?> classOf(String type) {
    classes.definition().schema().resource(type);
    return Objects.requireNonNull(classes.types(Category.RESOURCE).get(type));
  }

  Value arguments(Category category, String type, Object instance) {
    return config(classes.arguments(category, type), type, instance);
  }

  <S, R> State<S, R> state(Category category, String type, Value state) {
    return (State<S, R>) classes.models(category, type).state(state);
  }

  Value parameters(String function, Object instance) {
    return encode(classes.parameters(function), function, instance);
  }

  @SuppressWarnings("NullAway") // The result is null only if the author's function returned that.
  <R> R result(String function, Value result) {
    return (R) classes.result(function).decode(result);
  }

  static Value constant(Enum<?> constant) {
    return new ResultType(constant.getDeclaringClass(), "an argument").encode(constant);
  }

  /** Refuses, as a host does, a checkpoint that does not fit the models of a resource's class. */
  static void checkCheckpoint(Class<?> resource, @Nullable Object made) {
    List<Class<?>> models;
    try {
      models = Reflection.modelArguments(resource, Resource.class);
    } catch (DefinitionException e) {
      // A generic base class leaves its models to a subclass, which a stack frame does not show.
      return;
    }
    if (made instanceof State<?, ?> state) {
      requireInstance(models.get(0), state.spec());
    }
    Object status = made instanceof State<?, ?> state ? state.status() : made;
    requireInstance(models.get(1), status);
    if (models.get(1) != Value.class) {
      Model.ofResults(models.get(1)).encode(status);
    }
  }

  private static void requireInstance(Class<?> model, @Nullable Object given) {
    if (!model.isInstance(given)) {
      throw new IllegalArgumentException(
          "checkpoint needs a " + model.getSimpleName() + ", not " + describe(given));
    }
  }

  private static String describe(@Nullable Object given) {
    return given == null ? "null" : "a " + given.getClass().getName();
  }

  private static Value encode(Model model, String place, Object instance) {
    if (!model.type().isInstance(instance)) {
      throw new IllegalArgumentException(
          place + " takes a " + model.type().getName() + ", not " + describe(instance));
    }
    return model.encodeAsConfig(instance);
  }

  /**
   * A model holds an empty collection where a user would write nothing. A host tells the two apart,
   * as when it warns of a deprecated argument, so each is left out if the model reads the same.
   */
  private static Value config(Model model, String place, Object instance) {
    Value whole = encode(model, place, instance);
    Value sparse =
        NestedObjects.rewrite(
            model.schema(),
            whole,
            (attribute, value) ->
                isOmissible(attribute, value) ? Value.nullOf(attribute.type()) : value);
    return model
        .schema()
        .objectOf(
            attribute -> {
              String name = attribute.name();
              Value shorter = whole.with(name, sparse.get(name));
              return (shorter.equals(whole) || readsAs(model, shorter, whole) ? sparse : whole)
                  .get(name);
            });
  }

  private static boolean isOmissible(Attribute attribute, Value value) {
    return !attribute.isRequired()
        && ((value.hasElements() && value.elements().isEmpty())
            || (value.hasEntries() && value.entries().isEmpty()));
  }

  private static boolean readsAs(Model model, Value config, Value meaning) {
    try {
      return model.encodeAsConfig(model.decode(config)).equals(meaning);
    } catch (Failure refusedByTheModel) {
      return false;
    }
  }
}
