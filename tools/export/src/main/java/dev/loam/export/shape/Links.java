package dev.loam.export.shape;

import dev.loam.engine.redaction.Redactor;
import dev.loam.engine.value.Documents;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Fills in templates such as {@code projects/{project}/zones/{zone}}.
 *
 * @param name the template of the asset's name
 * @param arguments the resource's top-level arguments
 * @param isWritten whether the configuration sets an argument, which no default then stands in for
 * @param defaults the provider's settings, with the ancestor's project
 */
record Links(
    String name, Value arguments, Predicate<String> isWritten, Map<String, String> defaults) {
  private static final Pattern VARIABLE = Pattern.compile("\\{([\\w|]+)}");
  private static final Pattern REGION = Pattern.compile("[a-z]+-[a-z]+\\d+");

  static List<String> variables(String template) {
    return VARIABLE
        .matcher(template)
        .results()
        .flatMap(found -> Stream.of(found.group(1).split("\\|", -1)))
        .toList();
  }

  /**
   * Fills in a template, unless some part of it is not known. A block's own arguments come first.
   */
  Optional<String> fill(String template, Value block) {
    return VARIABLE
            .matcher(template)
            .results()
            .allMatch(found -> lookUp(found.group(1), block).isPresent())
        ? Optional.of(fill(template, block, ""))
        : Optional.empty();
  }

  /** Fills in a template, with a placeholder for each part that is not known. */
  String fill(String template, Value block, String placeholder) {
    return VARIABLE
        .matcher(template)
        .replaceAll(
            found -> Matcher.quoteReplacement(lookUp(found.group(1), block).orElse(placeholder)));
  }

  /** Returns a name, a partial path or a URL as a path that starts with {@code projects/}. */
  String link(String template, String given, Value block) {
    String path = given.replaceFirst("^https://.*?/projects/", "projects/");
    if (path.startsWith("projects/")) {
      return path;
    }
    List<String> steps = List.of(template.split("/", -1));
    int kept = steps.size() - path.split("/", -1).length;
    return kept < 1
        ? given
        : fill(String.join("/", steps.subList(0, kept)), block)
            .map(start -> start + "/" + path)
            .orElse(given);
  }

  private Optional<String> lookUp(String alternatives, Value block) {
    List<String> names = List.of(alternatives.split("\\|", -1));
    Optional<String> own =
        names.stream()
            .flatMap(each -> text(block.get(each)).or(() -> text(arguments.get(each))).stream())
            .map(text -> text.substring(text.lastIndexOf('/') + 1))
            .findFirst()
            .or(() -> names.stream().flatMap(this::inOwnersId).findFirst());
    if (own.isPresent()
        || names.stream().anyMatch(each -> isWritten.test(each) && !arguments.get(each).isNull())) {
      return own;
    }
    Optional<String> fromZone =
        alternatives.equals("region")
            ? lookUp("zone|location", block)
                .map(REGION::matcher)
                .filter(Matcher::lookingAt)
                .map(Matcher::group)
            : Optional.empty();
    Optional<String> byDefault =
        names.stream().flatMap(each -> Stream.ofNullable(defaults.get(each))).findFirst();
    // A subnetwork is in its user's region, whatever the provider's is.
    return arguments.entries().containsKey("region")
        ? byDefault.or(() -> fromZone)
        : fromZone.or(() -> byDefault);
  }

  /** A node pool's cluster may be given by its id, which has the project and the location in it. */
  private Stream<String> inOwnersId(String variable) {
    return variables(name).stream()
        .flatMap(owner -> text(arguments.get(owner)).stream())
        .flatMap(id -> Pattern.compile("(?:^|/)" + variable + "s/([^/]+)").matcher(id).results())
        .map(found -> found.group(1));
  }

  private static Optional<String> text(Value value) {
    return Optional.of(value)
        .filter(Documents::isText)
        .map(Value::asString)
        .filter(text -> !text.isEmpty() && !text.contains(Redactor.MASK));
  }
}
