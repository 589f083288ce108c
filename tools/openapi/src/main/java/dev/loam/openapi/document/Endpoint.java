package dev.loam.openapi.document;

import dev.loam.engine.diagnostic.Failure;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One method at one path. */
public final class Endpoint {
  /** A parameter of a request. */
  public record Parameter(
      String name, String in, boolean required, String description, JsonSchema schema) {}

  /**
   * A request's body.
   *
   * @param type its media type, which is one of JSON's if the endpoint takes any
   */
  public record Body(String type, JsonSchema schema) {
    /** Returns whether it can be sent as JSON. */
    public boolean isJson() {
      return rank(type) < NOT_JSON;
    }
  }

  private static final Pattern VARIABLE = Pattern.compile("\\{([^{}]*)}");
  private static final List<String> TYPES =
      List.of(
          "application/merge-patch\\+json.*",
          "application/json(;.*)?",
          "\\*/\\*|application/\\*.*",
          "(?!.*(json|apply)-patch).*json.*",
          ".*json-patch.*");
  private static final int NOT_JSON = TYPES.size();

  private final String method;
  private final String path;
  private final Node item;
  private final Node operation;
  private final Node root;

  Endpoint(String method, String path, Node item, Node operation, Node root) {
    this.method = method;
    this.path = path;
    this.item = item;
    this.operation = operation;
    this.root = root;
  }

  /** Returns a path without its parameters' names or any last slash. */
  public static String shape(String path) {
    return VARIABLE
        .matcher(path.split("[?#]", 2)[0])
        .replaceAll("{}")
        .replaceFirst("(?<=.)/+$", "");
  }

  /** Returns the names of a path's parameters. */
  public static List<String> variables(String path) {
    return VARIABLE.matcher(path).results().map(found -> found.group(1)).toList();
  }

  /** Returns a path with other names for its parameters. */
  public static String rename(String path, UnaryOperator<String> names) {
    return VARIABLE
        .matcher(path)
        .replaceAll(found -> Matcher.quoteReplacement("{" + names.apply(found.group(1)) + "}"));
  }

  /** Returns its method, in upper case. */
  public String method() {
    return method;
  }

  /** Returns its path as the document has it. */
  public String path() {
    return path;
  }

  /** Returns what the document says of it, or else of its path. */
  public String description() {
    return item.text("description")
        .or(() -> item.text("summary"))
        .or(() -> operation.text("summary"))
        .or(() -> operation.text("description"))
        .orElse("");
  }

  /** Returns whether the document advises against it. */
  public boolean isDeprecated() {
    return operation.isTrue("deprecated");
  }

  /**
   * Returns its parameters that are in one place: {@code path}, {@code query} or {@code header}.
   */
  public List<Parameter> parameters(String in) {
    Map<String, Parameter> all = new LinkedHashMap<>();
    for (Node node : declared().filter(each -> each.text("in").orElse("").equals(in)).toList()) {
      String name = node.text("name").orElseThrow(() -> node.mistake("a parameter needs a name"));
      // Swagger 2.0 has a parameter's schema in the parameter itself.
      all.put(
          name,
          new Parameter(
              name,
              in,
              node.isTrue("required"),
              node.text("description").orElse(""),
              JsonSchema.of(List.of(node.get("schema").orElse(node)))));
    }
    return List.copyOf(all.values());
  }

  private Stream<Node> declared() {
    return Stream.of(item, operation)
        .flatMap(owner -> owner.elements("parameters").stream())
        .map(Node::resolved);
  }

  /** Returns its request's body, if it has one. */
  public Optional<Body> body() {
    Optional<Node> described = operation.get("requestBody").map(Node::resolved);
    if (described.isPresent()) {
      return content(described.get());
    }
    if (!parameters("formData").isEmpty()) {
      return Optional.of(new Body("a form", JsonSchema.NONE));
    }
    List<Node> consumed =
        operation.get("consumes").isPresent()
            ? operation.elements("consumes")
            : root.elements("consumes");
    String type =
        consumed.stream()
            .flatMap(each -> each.text().stream())
            .min(Comparator.comparingInt(Endpoint::rank))
            .orElse("application/json");
    return parameters("body").stream().findFirst().map(body -> new Body(type, body.schema()));
  }

  private static Optional<Body> content(Node owner) {
    return owner.entries("content").entrySet().stream()
        .min(Comparator.comparingInt(entry -> rank(entry.getKey())))
        .map(
            entry ->
                new Body(
                    entry.getKey(),
                    JsonSchema.of(entry.getValue().get("schema").stream().toList())));
  }

  private static int rank(String type) {
    return IntStream.range(0, TYPES.size())
        .filter(i -> type.matches("(?is)" + TYPES.get(i)))
        .findFirst()
        .orElse(TYPES.size());
  }

  /** Returns the JSON of its successful answer, if the document describes any. */
  public Optional<JsonSchema> response() {
    Map<String, Node> responses = operation.entries("responses");
    List<String> successes =
        responses.keySet().stream()
            .filter(status -> status.startsWith("2") && !status.equals("202"))
            .sorted()
            .toList();
    return (responses.keySet().stream().anyMatch(status -> status.startsWith("2"))
            ? successes.stream()
            : Stream.of("default"))
        .flatMap(status -> Stream.ofNullable(responses.get(status)))
        .map(Node::resolved)
        .flatMap(
            response ->
                response
                    .get("schema")
                    .map(schema -> JsonSchema.of(List.of(schema)))
                    .or(() -> content(response).filter(Body::isJson).map(Body::schema))
                    .stream())
        .findFirst();
  }

  /** Returns whether its answer may be a 202, which only says that work has begun. */
  public boolean startsAJob() {
    return operation.entries("responses").containsKey("202");
  }

  /** Returns the error for a mistake here. */
  public Failure mistake(String problem) {
    return operation.mistake(problem);
  }

  @Override
  public String toString() {
    return method + " " + path;
  }
}
