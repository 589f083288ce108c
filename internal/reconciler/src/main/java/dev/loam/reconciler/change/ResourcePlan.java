package dev.loam.reconciler.change;

import static java.util.stream.Collectors.joining;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Every step that one resource needs, in order, with the gate's verdict on them.
 *
 * @param objections why the steps may not go ahead unattended; none if they may
 * @param breaches the rules of the policy that do not pass. Those that stop a step are objections
 *     too.
 * @param safeToRecreate whether replacing the object loses nothing
 * @param sampled whether the system could be checked, which it cannot while the provider's settings
 *     are unknown
 */
public record ResourcePlan(
    List<Change> steps,
    List<Objection> objections,
    List<Breach> breaches,
    boolean safeToRecreate,
    boolean sampled) {
  /** The plan of something that has no steps of its own, such as a data source. */
  public static final ResourcePlan EMPTY =
      new ResourcePlan(List.of(), List.of(), List.of(), false, false);

  /** Returns the last step, which says what becomes of the resource. */
  public Change last() {
    return steps.get(steps.size() - 1);
  }

  /** Returns whether any step has one of some actions. */
  public boolean has(Change.Action... actions) {
    return steps.stream().anyMatch(step -> List.of(actions).contains(step.action()));
  }

  /** Returns the steps that change something. */
  public List<Change> changes() {
    return steps.stream().filter(step -> step.action() != Change.Action.NONE).toList();
  }

  /** Returns whether there is nothing to do, and nothing to approve. */
  public boolean isEmpty() {
    return objections.isEmpty() && changes().isEmpty();
  }

  /** Returns whether any step is destructive. */
  public boolean isDestructive() {
    return steps.stream().anyMatch(Change::isDestructive);
  }

  /** Returns whether the configuration, or a person, asks for any of its harms. */
  public boolean isAskedFor() {
    return steps.stream()
        .flatMap(step -> step.harms().stream())
        .anyMatch(harm -> harm.cause().isAskedFor() && harm.cause() != Cause.UNFINISHED_CHANGE);
  }

  /** Returns whether there is an objection that no approval lifts. */
  public boolean isRefused() {
    return objections.stream().anyMatch(objection -> objection.kind() == Objection.Kind.REFUSAL);
  }

  /** Returns this followed by the steps of another plan. */
  public ResourcePlan and(ResourcePlan next) {
    Set<String> causes = new HashSet<>();
    return new ResourcePlan(
        Stream.concat(steps.stream(), next.steps.stream()).toList(),
        Stream.concat(objections.stream(), next.objections.stream())
            .filter(objection -> causes.add(objection.cause()))
            .toList(),
        Stream.concat(breaches.stream(), next.breaches.stream()).distinct().toList(),
        safeToRecreate || next.safeToRecreate,
        sampled || next.sampled);
  }

  /** Returns this with other objections. */
  public ResourcePlan withObjections(List<Objection> others) {
    return new ResourcePlan(steps, others, breaches, safeToRecreate, sampled);
  }

  /** Returns whether a plan that was shown has each of these steps and objections. */
  public boolean isWithin(ResourcePlan shown) {
    return shown.causes().containsAll(causes())
        && changes().stream().allMatch(step -> shown.steps.stream().anyMatch(step::isWithin));
  }

  /** Returns the text that a {@linkplain Digests#token token} for this plan is made from. */
  public String digest() {
    return steps.stream().map(Change::digest).toList() + " " + causes();
  }

  private Set<String> causes() {
    return objections.stream().map(Objection::cause).collect(Collectors.toCollection(TreeSet::new));
  }

  /** Returns what the rules of the policy say that are broken, and stop nothing. */
  public String warnings() {
    return breaches.stream()
        .filter(each -> each.kind() == Breach.Kind.BROKEN && !each.stops())
        .map(Breach::message)
        .distinct()
        .collect(joining(" "));
  }

  /** Returns what the objections say. */
  public String message() {
    return objections.stream().map(Objection::message).distinct().collect(joining(" "));
  }

  /** Returns the hold for the objections, which a token lifts unless one of them is a refusal. */
  public Held hold(String token) {
    return Held.untilApproved(objections.get(0).reason(), message(), isRefused() ? "" : token)
        .of(steps.stream().filter(Change::isDestructive).reduce((a, b) -> b).orElse(last()));
  }
}
