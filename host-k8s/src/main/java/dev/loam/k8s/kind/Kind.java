package dev.loam.k8s.kind;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.value.Names;
import dev.loam.schema.Schema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One custom resource kind.
 *
 * @param type the resource type that it stands for, or empty for a provider config
 * @param plural the name in its URLs
 * @param isData whether the type is a data source
 */
public record Kind(
    String group,
    String name,
    ProviderSource provider,
    String type,
    String plural,
    boolean isData) {
  /** The one version of every kind. */
  public static final String VERSION = "v1alpha1";

  /** What follows a provider's name in its group, unless the user chooses otherwise. */
  public static final String GROUP_SUFFIX = "loam.dev";

  /** The kind of a provider's settings in one namespace. */
  public static final String CONFIG = "ProviderConfig";

  /** The kind of a provider's settings for many namespaces. */
  public static final String CLUSTER_CONFIG = "ClusterProviderConfig";

  /** These end in s, and are not plurals. */
  private static final Pattern SINGULAR =
      Pattern.compile(".*(ss|us|sis|alias|atlas|canvas|dns|lens)");

  /** Makes a kind whose plural has no further ending if its name is a plural already. */
  public Kind(String group, String name, ProviderSource provider, String type) {
    this(
        group,
        name,
        provider,
        type,
        name.endsWith("s")
                && !SINGULAR.matcher(name.toLowerCase(Locale.ROOT)).matches()
                && !hasSingularTwin(provider, type)
            ? name.toLowerCase(Locale.ROOT)
            : regularPlural(name),
        false);
  }

  private static Kind ofData(String group, ProviderSource provider, String type) {
    String name = Names.kind(provider.typePrefix(), type + "_data_source");
    return new Kind(group, name, provider, type, regularPlural(name), true);
  }

  /**
   * Returns the kinds of some providers, with the provider configs that they need.
   *
   * @param wanted kinds, resource types, or data sources as {@code data.TYPE}; all if empty
   * @throws Failure for a name that is unknown, or that two kinds would share
   */
  public static List<Kind> of(
      Collection<ProviderSource> providers, String suffix, List<String> wanted) {
    List<Kind> kinds = new ArrayList<>();
    Set<String> names = new TreeSet<>();
    for (ProviderSource provider : providers) {
      String group = provider.name() + "." + suffix;
      int before = kinds.size();
      // Asking a plugin for its schema means starting it.
      if (!wanted.isEmpty()
          && wanted.stream()
              .allMatch(
                  name ->
                      name.contains("_")
                          && !name.replaceFirst("^data\\.", "")
                              .startsWith(provider.typePrefix() + "_"))) {
        continue;
      }
      List<Kind> offered =
          provider.schema().resources().keySet().stream()
              .map(type -> new Kind(group, Names.kind(provider.typePrefix(), type), provider, type))
              .collect(Collectors.toCollection(ArrayList::new));
      // A resource type keeps its name where a data source would have the same.
      Set<String> taken = offered.stream().map(Kind::singular).collect(Collectors.toSet());
      provider.schema().all(Category.DATA_SOURCE).keySet().stream()
          .map(type -> ofData(group, provider, type))
          .filter(kind -> taken.add(kind.singular()))
          .forEach(offered::add);
      for (Kind kind : offered) {
        names.addAll(List.of(kind.source(), kind.name));
        if (wanted.isEmpty() || wanted.contains(kind.source()) || wanted.contains(kind.name)) {
          kinds.add(kind);
        }
      }
      if (kinds.size() > before) {
        kinds.addAll(
            List.of(
                new Kind(group, CONFIG, provider, ""),
                new Kind(group, CLUSTER_CONFIG, provider, "")));
      }
    }
    wanted.stream()
        .filter(name -> !names.contains(name))
        .findFirst()
        .ifPresent(
            name -> {
              throw Failure.of(
                  "Unknown kind " + name, "No provider has it." + Suggestion.among(names, name));
            });
    refuseClashes(kinds);
    return kinds;
  }

  private static void refuseClashes(List<Kind> kinds) {
    Map<String, Kind> taken = new HashMap<>();
    for (Kind kind : kinds) {
      for (String name :
          new TreeSet<>(List.of(kind.singular(), kind.plural(), kind.name, kind.name + "List"))) {
        Kind other = taken.put(name + "." + kind.group, kind);
        if (other != null) {
          throw Failure.of(
              "Name clash",
              other.source()
                  + " and "
                  + kind.source()
                  + " would both be called "
                  + name
                  + " in "
                  + kind.group
                  + ". Choose between them with --kinds.");
        }
      }
    }
  }

  String source() {
    return isResource() ? (isData ? "data." : "") + type : "Loam's own " + name;
  }

  /** Returns whether this is a managed resource or a data source, and not a provider config. */
  public boolean isResource() {
    return !type.isEmpty();
  }

  /** Returns whether its objects are in namespaces. */
  public boolean isNamespaced() {
    return isResource() || name.equals(CONFIG);
  }

  /** Returns one of the provider config kinds in this kind's group. */
  public Kind config(String configKind) {
    return new Kind(group, configKind, provider, "");
  }

  /** Returns the schema of its arguments or settings. */
  public Schema schema() {
    return isResource()
        ? provider.schema().of(isData ? Category.DATA_SOURCE : Category.RESOURCE, type)
        : provider.schema().settings();
  }

  /**
   * Returns its short name for kubectl, which gives way where it is another kind's plural, as with
   * level and levels.
   */
  String singular() {
    String own = name.toLowerCase(Locale.ROOT);
    return !isData && hasSingularTwin(provider, type)
        ? Names.fitted(own, "-object") + "-object"
        : own;
  }

  private static boolean hasSingularTwin(ProviderSource provider, String type) {
    return Stream.of(
            type.replaceFirst("s$", ""),
            type.replaceFirst("es$", ""),
            type.replaceFirst("ies$", "y"))
        .anyMatch(other -> !other.equals(type) && provider.schema().resources().containsKey(other));
  }

  /** Returns this with another plural. */
  public Kind withPlural(String other) {
    return new Kind(group, name, provider, type, other, isData);
  }

  /**
   * Returns this with an ending even on a name that is a plural already, as a CRD that release 0.1
   * installed has.
   */
  public Kind withRegularPlural() {
    return withPlural(regularPlural(name));
  }

  private static String regularPlural(String name) {
    String singular = name.toLowerCase(Locale.ROOT);
    return singular.matches(".*[^aeiou]y")
        ? singular.substring(0, singular.length() - 1) + "ies"
        : singular + (singular.matches(".*(s|x|z|ch|sh)") ? "es" : "s");
  }

  /** Returns the name of its CRD. */
  public String crdName() {
    return plural() + "." + group;
  }

  @Override
  public String toString() {
    return name + "." + group;
  }
}
