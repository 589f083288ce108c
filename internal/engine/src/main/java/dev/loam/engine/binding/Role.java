package dev.loam.engine.binding;

import dev.loam.api.model.AllOrNoneOf;
import dev.loam.api.model.AtLeastOneOf;
import dev.loam.api.model.AtMostOneOf;
import dev.loam.api.model.Block;
import dev.loam.api.model.Default;
import dev.loam.api.model.Deprecation;
import dev.loam.api.model.Description;
import dev.loam.api.model.DocumentRules;
import dev.loam.api.model.EncodedBy;
import dev.loam.api.model.Equivalent;
import dev.loam.api.model.ExactlyOneOf;
import dev.loam.api.model.FromEnvironment;
import dev.loam.api.model.IdentifiesTarget;
import dev.loam.api.model.IgnoreCase;
import dev.loam.api.model.Json;
import dev.loam.api.model.Key;
import dev.loam.api.model.Matches;
import dev.loam.api.model.Name;
import dev.loam.api.model.OneOf;
import dev.loam.api.model.Range;
import dev.loam.api.model.Required;
import dev.loam.api.model.ServerDefault;
import dev.loam.api.model.Size;
import dev.loam.api.model.Stable;
import dev.loam.api.model.ValidatedBy;
import dev.loam.api.model.Variadic;
import java.util.Optional;
import java.util.Set;

/**
 * What a model is used for, which decides the annotations that have an effect on it. One that is
 * not named here has an effect only on a resource.
 */
public enum Role {
  /** A resource's arguments. */
  ARGUMENTS("a resource's arguments"),
  /** A resource's results. */
  RESULTS("a resource's results"),
  /** The provider's settings. */
  SETTINGS("the provider's settings"),
  /** The arguments of a data source, an ephemeral resource, an action or a list. */
  OTHER_ARGUMENTS("the arguments of a data source, an ephemeral resource, an action or a list"),
  /** The results of a data source, an ephemeral resource or a function. */
  OTHER_RESULTS("the results of a data source, an ephemeral resource or a function"),
  /** The attributes that identify an object. */
  IDENTITY("an identity"),
  /** A function's parameters. */
  PARAMETERS("a function's parameters");

  private static final Set<Class<?>> ON_ANY_INPUT =
      Set.of(
          Name.class,
          Description.class,
          Deprecation.class,
          EncodedBy.class,
          Json.class,
          IgnoreCase.class,
          Equivalent.class,
          Default.class,
          Required.class,
          Key.class,
          Range.class,
          Size.class,
          Matches.class,
          OneOf.class,
          ValidatedBy.class,
          DocumentRules.class,
          ExactlyOneOf.class,
          AtMostOneOf.class,
          AtLeastOneOf.class,
          AllOrNoneOf.class);

  private final String label;

  Role(String label) {
    this.label = label;
  }

  boolean isResults() {
    return this == RESULTS || this == OTHER_RESULTS;
  }

  /** Returns why an annotation has no effect in this role, even if it is read into the schema. */
  Optional<String> noEffect(Class<?> annotation) {
    if (annotation == IdentifiesTarget.class && this != SETTINGS) {
      return Optional.of(
          "is for the provider's settings; "
              + (this == ARGUMENTS ? "use @Replaces here" : "remove it"));
    }
    if (annotation == Variadic.class && this != PARAMETERS) {
      return Optional.of("is for a function's last parameter; remove it");
    }
    return hasEffect(annotation)
        ? Optional.empty()
        : Optional.of("has no effect on " + label + "; remove it");
  }

  private boolean hasEffect(Class<?> annotation) {
    boolean onInput = ON_ANY_INPUT.contains(annotation);
    boolean configured = annotation == FromEnvironment.class || annotation == Block.class;
    return switch (this) {
      case ARGUMENTS, RESULTS -> true;
      case OTHER_RESULTS -> annotation != Stable.class;
      case SETTINGS -> onInput || configured || annotation == IdentifiesTarget.class;
      case OTHER_ARGUMENTS -> onInput || configured || annotation == ServerDefault.class;
      case IDENTITY -> onInput;
      case PARAMETERS -> onInput || annotation == Variadic.class;
    };
  }
}
