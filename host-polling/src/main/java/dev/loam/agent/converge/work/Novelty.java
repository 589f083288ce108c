package dev.loam.agent.converge.work;

import dev.loam.agent.config.Config;
import dev.loam.agent.config.block.Block;
import dev.loam.reconciler.ConfiguredProvider;
import dev.loam.reconciler.Reconciler;
import dev.loam.reconciler.change.Digests;
import dev.loam.reconciler.record.DesiredState;
import dev.loam.reconciler.record.Policy;
import dev.loam.reconciler.record.ResourceRecord;
import java.util.List;

/**
 * What a resource's configuration asks for beyond what was last applied, and so needs approval for
 * under manual approval.
 *
 * @param loosens the changes to its lifecycle that would guard its object less
 * @param unknowns a digest of how its unknown values will be made, so that a later commit cannot
 *     hide behind them
 */
public record Novelty(Source source, List<String> loosens, String unknowns) {
  public static final Novelty NONE = new Novelty(Source.NOTHING, List.of(), "");
  public static final Novelty OWN = new Novelty(Source.ITSELF, List.of(), "");
  public static final Novelty INHERITED = new Novelty(Source.PLANNED_INPUTS, List.of(), "");

  /** Where its new values come from. */
  public enum Source {
    NOTHING,
    /** What it refers to is about to change, which is an edit only if that change is one. */
    PLANNED_INPUTS,
    ITSELF
  }

  /** Compares a resource, whose references have their planned values, with its record. */
  public static Novelty of(
      Workers workers,
      Config config,
      Block resource,
      DesiredState desired,
      ConfiguredProvider provider) {
    ResourceRecord record = workers.state.records().get(resource.address());
    if (!workers.reviewsEdits()) {
      return NONE;
    }
    String sources = resource.body().sourcesOfUnknowns(desired.config());
    String unknowns = sources.isEmpty() ? "" : Digests.of(workers.state.approvals().key(), sources);
    if (record == null) {
      return new Novelty(Source.ITSELF, List.of(), unknowns);
    }
    Source source =
        provider.hasOtherSettingsThan(record)
            ? Source.ITSELF
            : !Reconciler.isEdited(record, resource.body().schema(), desired)
                ? Source.NOTHING
                : workers.asksForOtherThan(record, resource, config)
                    ? Source.ITSELF
                    : Source.PLANNED_INPUTS;
    Policy asked = desired.policy();
    return new Novelty(
        source,
        record.holdsAnything() ? asked.noLooserThan(record.policy()).changesTo(asked) : List.of(),
        unknowns);
  }
}
