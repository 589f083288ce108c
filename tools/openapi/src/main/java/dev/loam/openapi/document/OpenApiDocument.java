package dev.loam.openapi.document;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.expressions.yaml.Syntax;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A Swagger 2.0, OpenAPI 3.0 or OpenAPI 3.1 document. */
public final class OpenApiDocument {
  private static final List<String> METHODS = List.of("get", "post", "put", "patch", "delete");

  private final Sources sources = new Sources();
  private final Node root;
  private final Map<String, List<Endpoint>> byShape = new LinkedHashMap<>();
  private final Map<String, Failure> unreadable = new LinkedHashMap<>();

  /**
   * Reads a document. A mistake inside a schema is found only when that is used.
   *
   * @throws Failure with the place of a mistake
   */
  public OpenApiDocument(Path file) {
    root = sources.root(file);
    Node version =
        root.get("openapi")
            .or(() -> root.get("swagger"))
            .orElseThrow(
                () ->
                    root.mistake(
                        "this is not an OpenAPI document: it has no openapi or swagger key"));
    if (!version.text().orElse("").matches("2(\\.0)?|3\\.[01](\\..*)?")) {
      throw version.mistake(
          "version "
              + version.text().orElse("")
              + " is not supported. Loam reads Swagger 2.0, and OpenAPI 3.0 and 3.1");
    }
    if (root.get("paths").isEmpty()) {
      throw root.mistake("the document has no paths");
    }
    root.entries("paths")
        .forEach(
            (path, given) -> {
              try {
                if (!path.startsWith("x-")) {
                  add(path, given.resolved());
                }
              } catch (Failure e) {
                unreadable.put(path, e);
              }
            });
  }

  private void add(String path, Node item) {
    item.syntax().mapping(path);
    if (!Endpoint.shape(path).matches("(/([\\w.~:@!$&'()*+,;=-]|%\\p{XDigit}{2}|\\{})*+)++")
        || path.matches(".*([?#]|/\\.\\.?(/|$)).*")) {
      throw item.mistake("a path starts with /, and has only the characters of a URL's path");
    }
    for (String method : METHODS) {
      item.get(method)
          .ifPresent(
              operation ->
                  byShape
                      .computeIfAbsent(Endpoint.shape(path), any -> new ArrayList<>())
                      .add(
                          new Endpoint(
                              method.toUpperCase(Locale.ROOT),
                              path,
                              item,
                              operation.resolved(),
                              root)));
    }
  }

  /** Returns each path once, however many spellings it has. */
  public List<String> paths() {
    return byShape.values().stream().map(endpoints -> endpoints.get(0).path()).toList();
  }

  /** Returns the paths that have a mistake, with it. */
  public Map<String, Failure> unreadable() {
    return unreadable;
  }

  /** Returns the endpoints at a path, whatever it calls its parameters. */
  public List<Endpoint> at(String path) {
    return byShape.getOrDefault(Endpoint.shape(path), List.of());
  }

  /** Returns the first of some methods that a path has. */
  public Optional<Endpoint> find(String path, String... methods) {
    return Stream.of(methods)
        .flatMap(method -> at(path).stream().filter(endpoint -> endpoint.method().equals(method)))
        .findFirst();
  }

  /** Returns its title. */
  public String title() {
    return root.get("info").flatMap(info -> info.text("title")).orElse("the API");
  }

  /** Returns the path that the server has before each of the document's, or an empty one. */
  public String basePath() {
    Optional<Node> server = root.elements("servers").stream().findFirst();
    String url =
        server.flatMap(first -> first.text("url")).or(() -> root.text("basePath")).orElse("");
    for (Map.Entry<String, Node> variable :
        server.map(first -> first.entries("variables")).orElse(Map.of()).entrySet()) {
      url =
          url.replace(
              "{" + variable.getKey() + "}", variable.getValue().text("default").orElse(""));
    }
    String path = url.replaceFirst("^([^/]*//)?[^/]*", "").replaceFirst("/+$", "");
    return path.matches("(/[\\w.~-]+)*+") ? path : "";
  }

  /** Returns the ways to log in. */
  public List<Login> logins() {
    Map<String, Node> schemes =
        root.get("components")
            .map(components -> components.entries("securitySchemes"))
            .orElseGet(() -> root.entries("securityDefinitions"));
    return schemes.entrySet().stream()
        .flatMap(scheme -> Login.of(scheme.getKey(), scheme.getValue().resolved()))
        .toList();
  }

  /** Returns its own file, and then each that it refers to. */
  public List<Path> files() {
    for (int i = 0; i < sources.files().size(); i++) {
      visit(sources.root(sources.files().get(i)));
    }
    return sources.files();
  }

  private void visit(Node node) {
    try {
      node.referent();
    } catch (Failure unused) {
      // It is reported if a resource needs it.
    }
    if (node.syntax() instanceof Syntax.Mapping mapping) {
      mapping.entries().values().forEach(entry -> visit(node.part(entry.value())));
    } else if (node.syntax() instanceof Syntax.Sequence sequence) {
      sequence.elements().forEach(element -> visit(node.part(element)));
    }
  }
}
