package dev.loam.engine.provider;

import dev.loam.api.Findable;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.plan.Results;
import dev.loam.schema.Attribute;
import dev.loam.schema.Value;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * What is known of a create that failed before it could name its object. Terraform keeps no record
 * of a failed create, and would simply create again. So its state gets an object with no results,
 * whose private state says this.
 */
enum UnfinishedCreate {
  UNANSWERED("A create got no clear answer, so it may have made an object"),
  ACCEPTED("The API accepted a create, but it is not known which object that made");

  private static final String KEY = "loam.unfinished_create";

  private static final String UNSEEN_SINCE = "loam.unseen_since";

  private final String explanation;

  UnfinishedCreate(String explanation) {
    this.explanation = explanation;
  }

  /** Returns the object to store in place of the one that may exist. */
  Instance standIn(ManagedType type, Value planned) {
    return type.instance(
        Results.join(type.schema(), planned, Value.object(Map.of())),
        PrivateData.EMPTY.withAuthors(Map.of(KEY, name(), UNSEEN_SINCE, Instant.now().toString())));
  }

  /** Notes in a new object's private state that no read has found it yet. */
  static void markUnseen(Map<String, String> privateState) {
    privateState.put(UNSEEN_SINCE, Instant.now().toString());
  }

  /**
   * Takes what a read found. An accepted object that no read has ever found is more likely to have
   * the wrong id than to be gone, and creating it again would leave one more behind each time.
   *
   * @throws Failure if such an object is still not found after its type's grace period
   */
  static void afterRead(ManagedType type, boolean found, Map<String, String> privateState) {
    if (!found
        && privateState.containsKey(UNSEEN_SINCE)
        && graceLeft(type, privateState).isZero()) {
      throw Failure.of(
          "The new " + type.name() + " has never been found",
          "The API accepted its create, but no read has found it since, so it may have another id."
              + " Look for it. Then remove this resource from the state, and import the object if"
              + " it is there.");
    }
    privateState.remove(UNSEEN_SINCE);
  }

  private static Duration graceLeft(ManagedType type, Map<String, String> privateState) {
    Duration grace = type.description.visibleWithin();
    Duration left =
        grace.minus(Duration.between(Instant.parse(privateState.get(UNSEEN_SINCE)), Instant.now()));
    return left.isNegative() ? Duration.ZERO : Collections.min(List.of(left, grace));
  }

  /**
   * Returns whether an object only stands for a create that is now known to have made nothing.
   *
   * @throws Failure if it stands for one that may have made an object
   */
  static boolean madeNothing(ManagedType type, Session session, Instance stored, Call call) {
    Map<String, String> privateState = PrivateData.of(stored.privateData()).authors();
    String noted = privateState.get(KEY);
    if (noted == null) {
      return false;
    }
    if (valueOf(noted) == UNANSWERED && type.declared.is(Findable.class)) {
      try {
        // What is found may be someone else's, and Terraform would destroy it as tainted.
        if (!call.cancellation().await(graceLeft(type, privateState))
            && ReadOperations.find(type, session, stored.state(), call).isEmpty()) {
          return true;
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
    throw valueOf(noted).failure(type);
  }

  /**
   * Refuses to delete a stand-in, as a plan with no refresh would. Terraform drops a tainted
   * object's private state, so it is known by having no results, though its identity needs one.
   */
  static void checkIdentified(ManagedType type, Value state) {
    List<String> results =
        type.schema().attributes().stream()
            .filter(Attribute::isResult)
            .map(Attribute::name)
            .toList();
    if (results.stream().allMatch(name -> state.get(name).isNull())
        && results.stream()
            .anyMatch(name -> type.description.identity().attribute(name).isPresent())) {
      throw UNANSWERED.failure(type);
    }
  }

  private Failure failure(ManagedType type) {
    return Failure.of("An earlier create of " + type.name() + " did not finish", advice());
  }

  String advice() {
    return explanation
        + ". Look for it. Then remove this resource with terraform state rm, and import the object"
        + " if it is there.";
  }
}
