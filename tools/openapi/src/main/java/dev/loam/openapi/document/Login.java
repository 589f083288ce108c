package dev.loam.openapi.document;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A way to log in that a document offers.
 *
 * @param name the header, query parameter or cookie of a key, or the token's URL for OAuth
 * @param prefix what comes before a key in its header
 */
public record Login(Kind kind, String scheme, String name, String prefix) {
  /** The ways that Loam knows. */
  public enum Kind {
    BEARER,
    BASIC,
    CLIENT_CREDENTIALS,
    HEADER,
    QUERY,
    COOKIE
  }

  private static final Pattern PREFIX =
      Pattern.compile("(?i)(?:prefixed|prepended|preceded) (?:with|by) \\W?(\\w+)|\\b(bearer)\\b");

  static Stream<Login> of(String scheme, Node node) {
    String name = node.text("name").orElse("");
    String description = node.text("description").orElse("");
    return switch (node.text("type").orElse("")) {
      case "basic" -> Stream.of(new Login(Kind.BASIC, scheme, "", ""));
      case "http" ->
          Stream.of(
              new Login(
                  node.text("scheme").orElse("").equalsIgnoreCase("basic")
                      ? Kind.BASIC
                      : Kind.BEARER,
                  scheme,
                  "",
                  ""));
      case "oauth2", "openIdConnect" ->
          Stream.concat(
              Stream.of(new Login(Kind.BEARER, scheme, "", "")),
              node
                  .get("flows")
                  .flatMap(flows -> flows.get("clientCredentials"))
                  .or(
                      () ->
                          Optional.of(node)
                              .filter(any -> node.text("flow").equals(Optional.of("application"))))
                  .map(
                      flow ->
                          new Login(
                              Kind.CLIENT_CREDENTIALS,
                              scheme,
                              flow.text("tokenUrl").orElse(""),
                              ""))
                  .stream());
      case "apiKey" ->
          Stream.of(Kind.HEADER, Kind.QUERY, Kind.COOKIE)
              .filter(
                  kind ->
                      kind.name().equalsIgnoreCase(node.text("in").orElse(""))
                          && !name.isEmpty()
                          && !description.contains("deprecated"))
              .map(
                  kind ->
                      new Login(
                          kind,
                          scheme,
                          name,
                          !name.equalsIgnoreCase("Authorization")
                              ? ""
                              : PREFIX
                                  .matcher(
                                      description + " " + scheme.replaceAll("(?i)(bearer)", " $1 "))
                                  .results()
                                  .findFirst()
                                  .map(found -> Objects.toString(found.group(1), "Bearer") + " ")
                                  .orElse("")));
      default -> Stream.empty();
    };
  }
}
