package dev.loam.openapi.resource;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loam.openapi.document.Endpoint;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * An endpoint, with what fills it.
 *
 * @param variables the field of each parameter in its path
 * @param query the field of each parameter in its query
 * @param constants the parameters of its query that have one value
 */
public record Call(
    String method,
    String path,
    Map<String, Field> variables,
    Map<String, Field> query,
    Map<String, String> constants) {
  /** Returns its path and query as {@code Endpoints} takes them. */
  public String template() {
    Function<String, String> escape = text -> URLEncoder.encode(text, UTF_8).replace("+", "%20");
    String parameters =
        Stream.concat(
                constants.entrySet().stream()
                    .map(each -> escape.apply(each.getKey()) + "=" + escape.apply(each.getValue())),
                query.entrySet().stream()
                    .map(
                        each ->
                            escape.apply(each.getKey()) + "={" + each.getValue().member() + "}"))
            .collect(joining("&"));
    return Endpoint.rename(path, name -> requireNonNull(variables.get(name)).member())
        + (parameters.isEmpty() ? "" : "?" + parameters);
  }

  /** Returns the fields in its path and its query. */
  public List<Field> fields() {
    return Stream.concat(variables.values().stream(), query.values().stream()).distinct().toList();
  }

  @Override
  public String toString() {
    return method + " " + template();
  }
}
