package dev.loam.openapi.resource;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.openapi.config.Entry;
import dev.loam.openapi.document.Endpoint;
import dev.loam.openapi.document.OpenApiDocument;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The resources that a document offers, and the paths that are none. */
public final class Discovery {
  private final Map<String, ResourceModel> resources = new TreeMap<>();
  private final Map<String, String> leftOut = new LinkedHashMap<>();
  private final List<Failure> mistakes = new ArrayList<>();

  /**
   * Tries each path of a document.
   *
   * @param taken the names that are in use already
   * @param known the paths that are resources already
   */
  public Discovery(OpenApiDocument document, Set<String> taken, Set<String> known) {
    document.unreadable().forEach(this::leaveOut);
    List<Family> families = new ArrayList<>();
    Set<String> shapes = known.stream().map(Endpoint::shape).collect(Collectors.toSet());
    for (String path : document.paths()) {
      if (!shapes.contains(Endpoint.shape(path))) {
        attempt(path, () -> families.add(family(document, path)));
      }
    }
    Set<String> served =
        families.stream()
            .filter(family -> family.create().isPresent())
            .flatMap(Family::endpoints)
            .map(endpoint -> Endpoint.shape(endpoint.path()))
            .collect(Collectors.toSet());
    families.removeIf(
        family -> family.create().isEmpty() && served.contains(Endpoint.shape(family.path())));
    // Only what works may make another's name longer.
    families.removeIf(
        family ->
            !attempt(family.path(), () -> new ResourceReader("x", Entry.EMPTY, family).read()));
    names(families, taken)
        .forEach(
            (family, name) ->
                resources.put(name, new ResourceReader(name, Entry.EMPTY, family).read()));
    Set<String> used =
        families.stream()
            .flatMap(Family::endpoints)
            .map(endpoint -> Endpoint.shape(endpoint.path()))
            .collect(Collectors.toSet());
    leftOut.keySet().removeIf(path -> used.contains(Endpoint.shape(path)));
  }

  private static Family family(OpenApiDocument document, String path) {
    if (document.at(path).stream().allMatch(endpoint -> endpoint.method().equals("GET"))) {
      throw new Family.Incomplete("it can only be read");
    }
    if (Family.isSingle(path) && document.find(path, "GET").isEmpty()) {
      throw new Family.Incomplete("it is an action, or a collection whose objects have no path");
    }
    Family family = Family.of(document, path, Entry.EMPTY);
    if (family.create().isEmpty() && !isSetting(family)) {
      throw new Family.Incomplete("what it takes is not what it gives back");
    }
    return family;
  }

  private static boolean isSetting(Family family) {
    Endpoint update = family.update().orElseThrow();
    Bodies bodies = new Bodies(family, Entry.EMPTY, note -> {});
    Set<String> sent = bodies.update.properties().keySet();
    Set<String> read = bodies.read.fields().properties().keySet();
    long shared = sent.stream().filter(read::contains).count();
    return update.method().equals("POST") ? shared * 2 > sent.size() : shared > 0 || read.isEmpty();
  }

  private boolean attempt(String path, Runnable reading) {
    try {
      reading.run();
      return true;
    } catch (Family.Incomplete e) {
      leftOut.put(path, String.valueOf(e.getMessage()));
    } catch (Failure e) {
      leaveOut(path, e);
    }
    return false;
  }

  private void leaveOut(String path, Failure mistake) {
    leftOut.put(path, mistake.getMessage());
    mistakes.add(mistake);
  }

  /**
   * Names each by its collection. Where two would have one name, each gains those of its parents.
   */
  private static Map<Family, String> names(List<Family> families, Set<String> given) {
    Map<Family, Integer> lengths = new LinkedHashMap<>();
    families.forEach(family -> lengths.put(family, 1));
    Set<String> taken =
        Stream.concat(given.stream(), Stream.of("provider_config", "cluster_provider_config"))
            .map(Words::squash)
            .collect(Collectors.toSet());
    for (boolean grew = true; grew; ) {
      grew = false;
      Map<String, List<Family>> byName =
          families.stream()
              .collect(
                  Collectors.groupingBy(
                      family -> Words.squash(name(family, lengths.getOrDefault(family, 1)))));
      for (Map.Entry<String, List<Family>> same : byName.entrySet()) {
        for (Family family :
            same.getValue().size() > 1 || taken.contains(same.getKey())
                ? same.getValue()
                : List.<Family>of()) {
          if (lengths.getOrDefault(family, 1) < Family.words(family.path()).size()) {
            lengths.merge(family, 1, Integer::sum);
            grew = true;
          }
        }
      }
    }
    Map<Family, String> names = new LinkedHashMap<>();
    lengths.forEach(
        (family, length) -> {
          String name = name(family, length);
          List<String> variables = Endpoint.variables(family.path());
          boolean second = taken.contains(Words.squash(name)) && !variables.isEmpty();
          names.put(
              family,
              Words.unused(
                  second ? name + "_by_" + Words.snake(variables.get(variables.size() - 1)) : name,
                  taken));
        });
    return names;
  }

  private static String name(Family family, int length) {
    List<String> words = Family.words(family.path());
    if (words.isEmpty()) {
      return "object";
    }
    List<String> name =
        words.subList(words.size() - length, words.size()).stream()
            .map(Words::singular)
            .collect(Collectors.toCollection(ArrayList::new));
    if (family.create().isEmpty()) {
      name.set(length - 1, words.get(words.size() - 1));
    }
    return Words.snake(String.join("_", name));
  }

  /** Returns the resources by name. */
  public Map<String, ResourceModel> resources() {
    return resources;
  }

  /** Returns each path that no resource uses, with the reason. */
  public Map<String, String> leftOut() {
    return leftOut;
  }

  /** Returns the mistakes in the document that kept a path out. */
  public List<Failure> mistakes() {
    return mistakes;
  }
}
