package dev.loam.openapi;

import static java.util.Objects.requireNonNull;

import dev.loam.openapi.resource.Clearing;
import dev.loam.openapi.resource.Field;
import dev.loam.openapi.resource.FieldType;
import dev.loam.openapi.resource.ResourceModel;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** Says which line of an author's file would mend a contract test's failure. */
final class Advice {
  /** What a contract test was doing. */
  enum Step {
    CREATE("creating it"),
    IMPORT("importing it"),
    LIST("listing it"),
    UPDATE("updating it"),
    TAMPER("repairing a change from outside"),
    RESET("removing an argument"),
    DELETE("deleting it and making it again");

    final String doing;

    Step(String doing) {
      this.doing = doing;
    }
  }

  private Advice() {}

  /** Returns YAML for the resource's entry, with what it is for. */
  static String of(ResourceModel resource, Step step, String failure) {
    String message = failure.replaceAll("\\s+", " ");
    Optional<Field> field =
        Pattern.compile(
                "(\\w+)(?:[.\\[]\\S*)? (?:was accepted|does not fit|is null, not|is .*?,"
                    + " not|differs|is still)|[~+-] \"?(\\w+)\"? +=")
            .matcher(message)
            .results()
            .flatMap(
                found ->
                    resource.fields().stream()
                        .filter(
                            each ->
                                List.of(each.attribute, each.key)
                                        .contains(Objects.toString(found.group(1), found.group(2)))
                                    && (!each.isResult() || message.contains("does not fit"))))
            .findFirst();
    String fields = "fields: {" + field.map(each -> each.key).orElse("FIELD") + ": {";
    String ownName =
        resource.naming().stream()
            .reduce((outer, inner) -> inner)
            .filter(each -> !each.isResult())
            .map(
                each ->
                    "; or fields: {"
                        + each.attribute
                        + ": {ignore_case: true}}, if the server changes the name's case")
            .orElse("");
    if (message.contains("HTTP 415")) {
      return own(
          resource, "update_type: application/merge-patch+json, or the type that the server takes");
    } else if (message.contains("does not seem to answer")) {
      return "add at the top: health_path: /PATH, with a path that always answers";
    } else if (message.contains("has more pages")
        || message.contains("has no list")
        || message.contains("No item of")
        || step == Step.LIST) {
      return own(
          resource,
          "paging: {page: PARAMETER, items: KEY}, or the offset or the cursor that its list takes;"
              + " or list: none"
              + ownName);
    } else if (message.contains("does not fit the type")) {
      return own(
          resource, fields + "type: json}}, or the type that the server gives; or ignore: true");
    } else if (message.contains("The server took the object")
        || message.contains("never been found")
        || message.contains("Have read find")) {
      return own(
          resource,
          "id_at: KEYS, with where the answer has the new id; or parameters: {PARAMETER: FIELD}, if"
              + " its path takes another field"
              + ownName);
    } else if (message.contains("has no JSON object")
        || (step == Step.IMPORT && message.split(" is null, not ", -1).length > 2)) {
      return own(resource, "envelope: KEY, with where an answer has the object");
    } else if (step == Step.RESET) {
      return own(
          resource,
          fields
              + "reset_to: VALUE}}, with the server's default; or clear: "
              + (resource.clearing() == Clearing.EMPTY ? "null" : "empty"));
    } else if (message.contains("still reads back as it was")) {
      return own(
          resource, fields + "replaces: true}}, if the server cannot change it; or send: all");
    } else if (field.isPresent() && (step == Step.IMPORT || step == Step.TAMPER)) {
      return own(
          resource,
          fields + "read_as: KEYS}}, with where an answer has it, or none; or envelope: KEY");
    } else if (field.isPresent()) {
      return own(
          resource,
          fields
              + (field.get().type instanceof FieldType.Many
                  ? "set: true}}, if only its order differs"
                  : "ignore_case: true}}, if only its case differs")
              + "; or read_as: none; or send: all, if an update lost it; or give the test values"
              + " that the server keeps");
    } else if (step == Step.DELETE) {
      return own(resource, "delete: METHOD /PATH, with the endpoint that removes it for good");
    }
    String values =
        "add under tests: "
            + resource.name()
            + ": {"
            + (step == Step.CREATE ? "create" : "update")
            + ": {ARGUMENT: VALUE}}, with values that the server takes";
    return step == Step.CREATE
        ? values
        : values
            + "; or "
            + own(
                resource,
                resource.send().orElse("").equals("ALL")
                        || !requireNonNull(
                                resource.calls().getOrDefault("update", resource.object()))
                            .method()
                            .equals("PATCH")
                    ? "send: changes, if it refuses what has not changed; or fields: {FIELD:"
                        + " {required: true}}"
                    : "send: all, if it wants more than the changes");
  }

  private static String own(ResourceModel resource, String yaml) {
    return "add to " + resource.name() + ": " + yaml;
  }
}
