package dev.loam.engine.provider;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.binding.DefinitionException;
import dev.loam.engine.lifecycle.Category;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.json.Canonical;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/**
 * Digests of the defaults that a provider had when it was packaged. The build refuses a default
 * that it can see to vary, but code has ways to hide that, and a comparison does not depend on
 * seeing how.
 */
public final class PackagedDefaults {
  private final Properties digests = new Properties();

  PackagedDefaults(ClassLoader jars, String provider) {
    try (InputStream packaged = jars.getResourceAsStream(resource(provider))) {
      if (packaged != null) {
        digests.load(packaged);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the name of the resource that holds a provider's digests. */
  public static String resource(String provider) {
    return "META-INF/loam-provider-defaults/" + provider;
  }

  /** Returns that resource's text. A schema that is given at run time may vary, and so has none. */
  public static String of(ProviderDefinition provider) {
    Map<String, String> all = new TreeMap<>();
    if (provider.outline().isPresent()) {
      collect(provider.name(), provider.schema().settings(), all);
      for (Category category :
          List.of(Category.RESOURCE, Category.DATA_SOURCE, Category.EPHEMERAL, Category.ACTION)) {
        provider
            .schema()
            .all(category)
            .forEach((type, schema) -> collect(place(category, type), schema, all));
      }
    }
    return all.entrySet().stream().map(entry -> entry + "\n").collect(joining());
  }

  /**
   * Checks the defaults of a type, or of the provider's settings.
   *
   * @throws DefinitionException if one differs from what was packaged
   */
  void check(Category category, String type, Schema schema) {
    Map<String, String> now = new TreeMap<>();
    if (!digests.isEmpty()) {
      collect(place(category, type), schema, now);
    }
    now.forEach(
        (place, digest) -> {
          if (!digests.getProperty(place, digest).equals(digest)) {
            throw new DefinitionException(
                place.substring(place.indexOf('/') + 1),
                "its default is not what it was when the provider was packaged, so it is not a"
                    + " constant; use @FromEnvironment, or make it optional and choose the value in"
                    + " the resource");
          }
        });
  }

  private static String place(Category category, String type) {
    return category == Category.PROVIDER ? type : category + "/" + type;
  }

  private static void collect(String place, Schema schema, Map<String, String> found) {
    for (Attribute attribute : schema.attributes()) {
      String here = place + "." + attribute.name();
      attribute
          .defaultValue()
          .ifPresent(
              value -> found.put(here, Integer.toHexString(Canonical.text(value).hashCode())));
      if (attribute.isNested()) {
        collect(here, attribute.nested(), found);
      }
    }
  }
}
