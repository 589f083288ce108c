package dev.loam.reconciler;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.redaction.Redactor;
import dev.loam.engine.value.PathText;
import dev.loam.engine.value.SecretPaths;
import dev.loam.engine.value.Sensitivity;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Value;
import java.util.List;

/** Puts a change's arguments, their two values and its cause into words, without its secrets. */
public final class ChangeExplanation {
  private static final int LONGEST_VALUE = 200;
  private static final int MOST_PATHS = 20;

  private final Change change;
  private final ReconcileHost host;

  /** Prepares to explain a change in a host's own names. */
  public ChangeExplanation(Change change, ReconcileHost host) {
    this.change = change;
    this.host = host;
  }

  /** Returns sentences that say what a destructive change would do, and why. */
  public String whatAndWhy() {
    List<AttributePath> paths = blamed();
    return switch (change.action()) {
          case REPLACE -> "It would be destroyed and created again";
          case DELETE -> "It would be destroyed";
          case RETIRE -> "Its deposed object would be destroyed";
          default ->
              change.losses().isEmpty() ? "It would be updated" : "Its update would lose data";
        }
        + (paths.isEmpty() ? "" : ", to change " + values(paths))
        + "."
        + change.losses().values().stream().map(loss -> " " + loss).collect(joining())
        + " The cause is "
        + change.cause().description()
        + (change.cause() == Cause.DRIFT ? ": the object was changed outside Loam." : ".");
  }

  /**
   * Returns the cause for the audit log, with the names of the arguments and none of their values.
   */
  String forAudit(boolean approved) {
    return "caused by "
        + change.cause().description()
        + (blamed().isEmpty()
            ? ""
            : blamed().stream()
                .map(this::visible)
                .distinct()
                .map(host::nameOf)
                .collect(joining(", ", " (", ")")))
        + (approved ? ", and approved" : "");
  }

  /** Returns each path with its value before and after, as in {@code size from 5 to 2}. */
  String values(List<AttributePath> paths) {
    List<AttributePath> shown = paths.stream().map(this::visible).distinct().toList();
    return shown.stream()
            .limit(MOST_PATHS)
            .map(
                path ->
                    host.nameOf(path)
                        + " from "
                        + show(change.before(), path)
                        + " to "
                        + show(change.after(), path))
            .collect(joining(", "))
        + (shown.size() > MOST_PATHS ? " and " + (shown.size() - MOST_PATHS) + " more" : "");
  }

  /** Terraform's legacy SDK also blames the id, which only says that the object will be new. */
  private List<AttributePath> blamed() {
    if (change.action() == Change.Action.UPDATE && change.losses().isEmpty()) {
      return change.attributes().stream().map(AttributePath::of).toList();
    }
    List<AttributePath> others =
        change.destroyedBy().stream().filter(path -> !path.equals(AttributePath.of("id"))).toList();
    return others.isEmpty() ? change.destroyedBy() : others;
  }

  private String show(Value object, AttributePath path) {
    Value value = PathText.at(object, path);
    if (!value.isPresent()) {
      return value.isNull() ? "null" : "(known after apply)";
    }
    if (SecretPaths.attributes(change.sensitive()).contains(PathText.attribute(path))
        || Sensitivity.attributeAt(change.schema(), path)
            .filter(Sensitivity::holdsSecret)
            .isPresent()) {
      return Redactor.MASK;
    }
    String text = value.toString();
    return text.length() <= LONGEST_VALUE ? text : text.substring(0, LONGEST_VALUE) + "...";
  }

  private AttributePath visible(AttributePath path) {
    return Sensitivity.outsideSecrets(
        change.schema(), SecretPaths.attributes(change.sensitive()), path);
  }
}
