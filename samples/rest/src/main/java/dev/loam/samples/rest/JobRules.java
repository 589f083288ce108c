package dev.loam.samples.rest;

import dev.loam.api.Context;
import dev.loam.api.model.Description;
import dev.loam.api.model.Size;
import dev.loam.api.model.ValidatedBy;
import dev.loam.http.Answer;
import dev.loam.http.Job;
import java.util.Optional;
import java.util.Set;

/** How to follow the job that a write starts. */
record JobRules(
    @Description(
            "Where to ask about it, with the answer's `id` as `{id}`. By default, its `Location`.")
        @ValidatedBy(Paths.Template.class)
        Optional<String> path,
    @Description("The keys that lead to its status.") String statusKey,
    @Description("The statuses that mean success.") @Size(min = 1) Set<String> done,
    @Description("Those that mean failure.") Set<String> failed,
    @Description("The keys that lead to the new object's id in the finished job.")
        Optional<String> resultKey) {

  /** Returns the answer that says that the work is done, or the given one if it names no job. */
  static Answer await(Answer begun, Spec spec, Context context) throws Exception {
    if (spec.job().isPresent()) {
      JobRules rules = spec.job().get();
      return begun.await(
          rules
              .path
              .map(Job::at)
              .orElseGet(Job::standard)
              .statusAt(rules.statusKey, rules.done, rules.failed),
          context);
    }
    // The Location may be the object's own, whose status says nothing of a job.
    boolean leadsToObject =
        begun.header("Operation-Location").isEmpty()
            && begun.header("Azure-AsyncOperation").isEmpty()
            && (begun.status() == 303 || begun.location().flatMap(spec::idAt).isPresent());
    return leadsToObject ? begun : begun.await(context);
  }
}
