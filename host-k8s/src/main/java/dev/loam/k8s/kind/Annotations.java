package dev.loam.k8s.kind;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The annotations on a managed resource's object. */
public final class Annotations {
  /** The import id of an existing external object to adopt. */
  public static final String EXTERNAL_NAME = "loam.dev/external-name";

  /**
   * The Secret that has Terraform's stored form of an external object to adopt, under {@link
   * #TERRAFORM_STATE_KEY}.
   */
  public static final String TERRAFORM_STATE = "loam.dev/terraform-state";

  /** That Secret's key. */
  public static final String TERRAFORM_STATE_KEY = "instance.json";

  /** The tokens of the holds that are approved. */
  public static final String APPROVE = "loam.dev/approve";

  /** Keeps a tainted object. */
  public static final String UNTAINT = "loam.dev/untaint";

  /** Says that there is state. It is not in the status, which a restore drops. */
  public static final String HAS_STATE = "loam.dev/has-state";

  /**
   * The objects that were deleted with their external objects kept, and that referred to this one.
   */
  public static final String KEPT_FOR = "loam.dev/kept-for";

  /** Stops all work. */
  public static final String PAUSED = "loam.dev/paused";

  /** How often to check the external object. */
  public static final String POLL_INTERVAL = "loam.dev/poll-interval";

  private static final List<String> ALL =
      List.of(
          EXTERNAL_NAME,
          TERRAFORM_STATE,
          APPROVE,
          UNTAINT,
          HAS_STATE,
          KEPT_FOR,
          PAUSED,
          POLL_INTERVAL);

  private Annotations() {}

  /** Returns the entries of an annotation that separates them with commas. */
  public static List<String> list(HasMetadata object, String name) {
    return Stream.of(object.getMetadata().getAnnotations().getOrDefault(name, "").split(","))
        .map(String::strip)
        .filter(entry -> !entry.isEmpty())
        .toList();
  }

  /**
   * Refuses one that is misspelt or Crossplane's. It would leave an object running that was to
   * pause, or create what was to be adopted.
   */
  public static void check(Set<String> names) {
    for (String name : names) {
      String ours = name.replaceFirst("^crossplane\\.io/", "loam.dev/");
      if (!ours.equals(name) && ALL.contains(ours)) {
        throw Failure.of(
            "Invalid annotation",
            name + " is Crossplane's, and has no effect here. Use " + ours + ".");
      }
      if (name.startsWith("loam.dev/") && !ALL.contains(name)) {
        throw Failure.of(
            "Invalid annotation", "There is no " + name + "." + Suggestion.among(ALL, name));
      }
    }
  }
}
