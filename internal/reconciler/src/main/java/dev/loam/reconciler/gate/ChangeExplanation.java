package dev.loam.reconciler.gate;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.redaction.Redactor;
import dev.loam.engine.value.PathText;
import dev.loam.engine.value.SecretPaths;
import dev.loam.engine.value.Sensitivity;
import dev.loam.reconciler.change.Cause;
import dev.loam.reconciler.change.Change;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Set;

/** Puts a change's arguments, their two values and its causes into words, without its secrets. */
public final class ChangeExplanation {
  private static final int LONGEST_VALUE = 200;
  private static final int MOST_PATHS = 20;

  private final Change change;
  private final Wording host;
  private final Set<String> secrets;

  /**
   * Prepares to explain a change in a host's own names.
   *
   * @param secrets what to take out of values, besides those that the schema marks
   */
  public ChangeExplanation(Change change, Wording host, Set<String> secrets) {
    this.change = change;
    this.host = host;
    this.secrets = secrets;
  }

  /** Returns sentences that say what a destructive change would do, and why. */
  public String whatAndWhy() {
    return change.harms().stream().map(this::whatAndWhy).collect(joining(" "));
  }

  String whatAndWhy(Change.Harm harm) {
    List<AttributePath> paths = blamed(harm);
    return switch (change.action()) {
          case REPLACE -> "It would be destroyed and created again";
          case DELETE -> "It would be destroyed";
          case RETIRE -> "Its deposed object would be destroyed";
          default -> "Its update would lose data";
        }
        + (paths.isEmpty() ? "" : ", to change " + values(paths))
        + "."
        + (harm.loss().isEmpty() ? "" : " " + Redactor.redact(harm.loss(), secrets))
        + " The cause is "
        + harm.cause().description()
        + (harm.cause() == Cause.DRIFT ? ": the object was changed outside Loam." : ".");
  }

  /** Returns the causes for the audit log, with the arguments' names and none of their values. */
  public String forAudit() {
    return change.isDestructive()
        ? change.harms().stream()
            .map(harm -> forAudit(harm.cause(), blamed(harm)))
            .collect(joining(" and by ", "caused by ", ""))
        : "caused by " + forAudit(change.cause(), List.of());
  }

  private String forAudit(Cause cause, List<AttributePath> paths) {
    return cause.description()
        + (paths.isEmpty()
            ? ""
            : paths.stream()
                .map(this::visible)
                .distinct()
                .map(host::nameOf)
                .collect(joining(", ", " (", ")")));
  }

  /** Returns each path with its value before and after, as in {@code size from 5 to 2}. */
  public String values(List<AttributePath> paths) {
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
  private static List<AttributePath> blamed(Change.Harm harm) {
    List<AttributePath> others =
        harm.paths().stream().filter(path -> !path.equals(AttributePath.of("id"))).toList();
    return others.isEmpty() ? harm.paths() : others;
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
    String text = Redactor.redact(value.toString(), secrets);
    return text.length() <= LONGEST_VALUE ? text : text.substring(0, LONGEST_VALUE) + "...";
  }

  private AttributePath visible(AttributePath path) {
    return Redactor.redact(path.toString(), secrets).equals(path.toString())
        ? Sensitivity.outsideSecrets(
            change.schema(), SecretPaths.attributes(change.sensitive()), path)
        : AttributePath.of(PathText.attribute(path));
  }
}
