package dev.loam.reconciler.tfstate;

import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.value.Documents;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.SecretPaths;
import dev.loam.engine.value.StateJson;
import dev.loam.schema.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Tells which values of a Terraform state are secret. Terraform does not mark every copy of a
 * secret, so a string that has one in it is secret too.
 */
public final class StateSecrets {
  /** A shorter one, such as a user's name, is found in too many places that are no secret. */
  private static final int SHORTEST = 8;

  private final Set<String> texts = new HashSet<>();

  /** Finds the secrets of a state's objects, given the type of each. */
  public StateSecrets(
      List<TerraformState.Entry> entries, Function<TerraformState.Entry, ResourceType> types) {
    for (TerraformState.Entry entry : entries) {
      ResourceType type = types.apply(entry);
      Value state = Json.parse(entry.object().state());
      Set<String> paths = new HashSet<>(entry.sensitive());
      if (entry.object().version() == type.version()) {
        state = StateJson.decode(state, type.schema());
        paths.addAll(SecretPaths.marked(type.schema(), state, ""));
      }
      SecretPaths.texts(paths, state).stream()
          .filter(text -> text.length() >= SHORTEST)
          .forEach(texts::add);
    }
  }

  /**
   * Returns whether the value at a path is secret, given its object's {@link SecretPaths}. An empty
   * one is not.
   */
  public boolean isSecret(Set<String> paths, String path, Value value) {
    boolean isEmpty =
        value.isNull()
            || value.equals(Value.of(""))
            || (value.hasEntries() && value.entries().isEmpty());
    return !isEmpty
        && (SecretPaths.hides(paths, path, value)
            || (Documents.isText(value) && texts.stream().anyMatch(value.asString()::contains)));
  }
}
