package dev.loam.engine.value;

import dev.loam.schema.Attribute;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The places in an object that are secret only because of where their values came from. Each is an
 * attribute and the keys inside it, with dots between. A list's indexes are left out, so that a
 * secret stays hidden when elements change places. So an entry may also name a value that is {@link
 * #plain} at a path where another element has a secret.
 */
public final class SecretPaths {
  private SecretPaths() {}

  /** Returns the path of a key. */
  public static String child(String path, String key) {
    return path.isEmpty() ? key : path + "." + key;
  }

  /** Returns the entry which says that one value at a path is no secret. */
  public static String plain(String path, Value value) {
    return path + ".=" + JsonValues.bare(value);
  }

  /** Returns the top-level attributes that have a secret in them. */
  public static Set<String> attributes(Set<String> paths) {
    return paths.isEmpty()
        ? paths
        : paths.stream().map(path -> path.split("\\.", 2)[0]).collect(Collectors.toSet());
  }

  /**
   * Returns whether a value at a path is to be hidden whole. One that has no parts is, if a secret
   * went into it.
   */
  public static boolean hides(Set<String> paths, String path, Value value) {
    boolean hasNoParts = value.isPresent() && !value.hasEntries() && !value.hasElements();
    return hasNoParts
        ? (paths.contains(path) || paths.stream().anyMatch(other -> other.startsWith(path + ".")))
            && !paths.contains(plain(path, value))
        : paths.contains(path)
            && !(value.hasElements()
                && paths.stream().anyMatch(other -> other.startsWith(path + ".=")));
  }

  /** Returns a value at a path with each secret in it rewritten. */
  public static Value rewrite(
      Set<String> paths, String path, Value value, UnaryOperator<Value> rewrite) {
    if (paths.isEmpty() || value.isNull()) {
      return value;
    }
    if (hides(paths, path, value)) {
      return rewrite.apply(value);
    }
    if (!value.hasEntries()) {
      return JsonValues.each(value, element -> rewrite(paths, path, element, rewrite));
    }
    Map<String, Value> entries = new HashMap<>(value.entries());
    entries.replaceAll((key, entry) -> rewrite(paths, child(path, key), entry, rewrite));
    return Value.object(entries);
  }

  /** Returns the text of an object's secrets. */
  public static Set<String> texts(Set<String> paths, Value object) {
    Set<String> texts = new HashSet<>();
    rewrite(
        paths,
        "",
        object,
        secret -> {
          texts.addAll(Sensitivity.texts(secret));
          return secret;
        });
    return texts;
  }

  /** Returns the paths of the attributes in an object that its schema marks as secret. */
  public static Set<String> marked(Schema schema, Value object, String path) {
    Set<String> paths = new HashSet<>();
    for (Attribute attribute : schema.attributes()) {
      String here = child(path, attribute.name());
      Value value = object.get(attribute.name());
      if (Sensitivity.isSecret(attribute)) {
        paths.add(here);
      } else if (attribute.isNested() && attribute.nesting() == Nesting.MAP && value.isPresent()) {
        value
            .entries()
            .forEach(
                (key, entry) -> paths.addAll(marked(attribute.nested(), entry, child(here, key))));
      } else if (attribute.isNested()) {
        NestedObjects elements = NestedObjects.of(attribute, value);
        IntStream.range(0, elements.size())
            .forEach(i -> paths.addAll(marked(attribute.nested(), elements.get(i), here)));
      }
    }
    return paths;
  }

  /**
   * Returns those of some paths that lie inside one of the others. They hide nothing more, but
   * Terraform tells them apart, and expects them back in an exported state.
   */
  public static Set<String> inside(Set<String> paths, Set<String> outer) {
    return paths.stream()
        .filter(
            path ->
                !path.contains(".=")
                    && outer.stream().anyMatch(secret -> path.startsWith(secret + ".")))
        .collect(Collectors.toSet());
  }
}
