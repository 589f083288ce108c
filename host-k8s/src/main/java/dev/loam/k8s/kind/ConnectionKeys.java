package dev.loam.k8s.kind;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.plan.Defaults;
import dev.loam.engine.value.Names;
import dev.loam.engine.value.PathText;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a connection Secret holds.
 *
 * @param templates {@code writeConnectionSecretToRef.keys}, or a null
 * @param config the resolved arguments, or a null. A sensitive argument comes only from here, since
 *     the state of an adopted object may have one that its tenant never knew
 * @param settings the fields of the provider's settings that the tenant may have
 */
public record ConnectionKeys(Schema schema, Value templates, Value config, Value settings) {
  /** What Kubernetes takes as a Secret's key. */
  public static final Pattern KEY = Pattern.compile("[-._a-zA-Z0-9]{1,253}");

  private static final Pattern PLACEHOLDER =
      Pattern.compile("(?s)\\$(\\$)\\{\\{|\\$\\{\\{(?:(.*?)}})?");
  private static final Pattern ENCODED = Pattern.compile("urlencode\\((.*)\\)");
  private static final Pattern URL = Pattern.compile("(?s)[a-zA-Z][a-zA-Z0-9+.:-]*://.*");

  /** Refuses a mistake in the templates, before there is an external object. */
  public void check() {
    fill(Optional.empty());
  }

  /** Returns the text of each key. */
  public Map<String, String> fill(Value state) {
    if (templates.isPresent()) {
      return fill(Optional.of(Fields.toFields(schema, state, Fields.Secrets.RESULTS)));
    }
    Map<String, String> data = new TreeMap<>();
    (Fields.hasSecretResults(schema)
            ? Fields.secrets(schema, state, false)
            : Fields.secrets(schema, config, true))
        .forEach(
            (path, value) -> {
              data.put(path, JsonValues.bare(value));
              if (value.hasEntries()) {
                JsonValues.withoutNulls(value)
                    .entries()
                    .forEach((key, entry) -> data.put(path + "." + key, JsonValues.bare(entry)));
              }
            });
    return data;
  }

  private Map<String, String> fill(Optional<Value> observed) {
    Map<String, String> data = new TreeMap<>();
    for (String key : templates.isPresent() ? templates.entries().keySet() : Set.<String>of()) {
      if (!KEY.matcher(key).matches()) {
        throw mistake(
            key, "A Secret's key has only letters, digits, dashes, dots and underscores.");
      }
      String template = templates.get(key).asString();
      data.put(
          key,
          PLACEHOLDER
              .matcher(template)
              .replaceAll(
                  found -> Matcher.quoteReplacement(replacement(key, template, found, observed))));
    }
    return data;
  }

  private String replacement(
      String key, String template, MatchResult found, Optional<Value> observed) {
    if (found.group(1) != null) {
      return "${{";
    }
    if (found.group(2) == null) {
      throw mistake(key, "A ${{ has no }}.");
    }
    Matcher encoded = ENCODED.matcher(found.group(2).strip());
    boolean asked = encoded.matches();
    String text = lookUp(key, (asked ? encoded.group(1) : found.group(2)).strip(), observed);
    if (!asked && !URL.matcher(template).matches()) {
      return text;
    }
    String escaped = URLEncoder.encode(text, UTF_8).replace("+", "%20");
    // A host may be an IPv6 address, have a port, or be a list.
    return !asked && isHost(template, found)
        ? escaped.replace("%3A", ":").replace("%5B", "[").replace("%5D", "]").replace("%2C", ",")
        : escaped;
  }

  private static boolean isHost(String url, MatchResult found) {
    return PLACEHOLDER
            .matcher(url.substring(0, found.start()))
            .replaceAll("")
            .matches("[^/]*//[^/?#;]*")
        && !PLACEHOLDER
            .matcher(url.substring(found.end()))
            .replaceAll("")
            .matches("(?s)[^/?#]*@.*");
  }

  private String lookUp(String key, String path, Optional<Value> observed) {
    List<String> steps = PathText.steps(path).filter(all -> all.size() > 1).orElse(List.of("", ""));
    Value fields =
        switch (steps.get(0)) {
          case "atProvider" -> observed.orElse(Value.nullOf(Type.DYNAMIC));
          case "forProvider" ->
              Fields.toFields(
                  schema,
                  config.isNull() ? config : Defaults.fixed(schema, config),
                  Fields.Secrets.ALL);
          case "settings" -> settings;
          default ->
              throw mistake(
                  key,
                  "Between ${{ and }} goes atProvider.NAME, forProvider.NAME or settings.NAME.");
        };
    List<String> names =
        schema.attributes().stream().map(attribute -> Names.camelCase(attribute.name())).toList();
    if (observed.isEmpty() && steps.get(0).equals("atProvider") && names.contains(steps.get(1))) {
      return "";
    }
    return FieldPaths.get(Value.object(Map.of(steps.get(0), fields)), path)
        .map(JsonValues::bare)
        .orElseThrow(
            () ->
                mistake(
                    key,
                    path
                        + " has no value."
                        + switch (steps.get(0)) {
                          case "settings" ->
                              Suggestion.among(settings.entries().keySet(), steps.get(1))
                                  + " A sensitive setting is never given, and a"
                                  + " ClusterProviderConfig gives only those that identify the"
                                  + " target or are in its sharedSettings.";
                          case "atProvider" ->
                              names.contains(steps.get(1))
                                  ? " A sensitive argument is under forProvider."
                                  : Suggestion.among(names, steps.get(1));
                          default ->
                              names.contains(steps.get(1))
                                  ? ""
                                  : Suggestion.among(names, steps.get(1));
                        }));
  }

  private static Failure mistake(String key, String why) {
    return Failure.of("Invalid writeConnectionSecretToRef.keys." + key, why);
  }
}
