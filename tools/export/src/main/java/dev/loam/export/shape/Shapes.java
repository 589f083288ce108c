package dev.loam.export.shape;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.loam.agent.config.variable.Inputs;
import dev.loam.engine.value.JsonObject;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The resource types that can be written in their Google API's shape. */
public final class Shapes {
  private static final String BUILT_IN = "google.yaml";

  private final Map<String, Shape> shapes;

  /**
   * One object in its API's terms.
   *
   * @param resource what Cloud Asset Inventory has under that name
   * @param unknown the places in its data that are not known yet
   * @param unplaced the arguments that its data lacks
   */
  public record Shaped(
      String name,
      String assetType,
      Optional<String> project,
      Value resource,
      Set<String> unknown,
      Set<String> unplaced) {}

  /** Reads the built-in shapes, and then the user's own with their discovery documents. */
  public Shapes(List<Path> files, List<Path> discovery) {
    ShapeFile all = new ShapeFile(new Discovery(discovery));
    all.add(BUILT_IN, Inputs.documents(Discovery.builtIn(BUILT_IN).orElseThrow(), BUILT_IN));
    files.forEach(
        file ->
            all.add(file.toString(), new Inputs(file, Map.of(), List.of(), Map.of()).documents()));
    shapes = all.shapes();
  }

  /** Returns the types that have a shape. */
  public Set<String> types() {
    return shapes.keySet();
  }

  /**
   * Places the arguments of an object whose type has a shape.
   *
   * @param isWritten whether the configuration sets a top-level argument
   * @param defaults the project, the region and the zone, for an object that names none
   */
  public Shaped place(
      String type,
      String address,
      Value arguments,
      Predicate<String> isWritten,
      Map<String, String> defaults,
      Consumer<String> warn) {
    Shape shape = requireNonNull(shapes.get(type));
    Links links = new Links(shape.name(), arguments, isWritten, defaults);
    Placement placement = new Placement(shape, links);
    Set<String> unknown = new TreeSet<>();
    Value data = Unknowns.remove(placement.data(), AttributePath.ROOT, unknown);
    placement.unplaced.forEach(
        (path, expected) -> {
          if (!expected) {
            warn.accept(
                path
                    + " of "
                    + type
                    + " has no place in "
                    + shape.api()
                    + ", so no policy sees it.");
          }
        });
    String placeholder =
        "placeholder-" + UUID.nameUUIDFromBytes(address.getBytes(UTF_8)).toString().substring(0, 8);
    Optional<String> project = links.fill("{project}", arguments);
    if (project.isEmpty() && !isWritten.test("project")) {
      warn.accept("Some objects name no project. Give it with --ancestor projects/NAME.");
    }
    List<String> api = Move.steps(shape.api());
    return new Shaped(
        links.fill(shape.name(), arguments, placeholder),
        shape.assetType(),
        project,
        new JsonObject()
            .put("version", api.get(1))
            .put(
                "discovery_document_uri",
                "https://www.googleapis.com/discovery/v1/apis/" + String.join("/", api) + "/rest")
            .put("discovery_name", shape.schema())
            .put(
                "parent",
                "//cloudresourcemanager.googleapis.com/projects/" + project.orElse(placeholder))
            .put("data", data.isNull() ? Map.of() : data)
            .build(),
        unknown,
        placement.unplaced.keySet());
  }

  /** Returns a line for each place where a type's shape does not fit its schema and its API. */
  public List<String> check(String type, Schema schema) {
    return ShapeCheck.problems(requireNonNull(shapes.get(type)), schema);
  }
}
