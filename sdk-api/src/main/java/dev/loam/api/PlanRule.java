package dev.loam.api;

/**
 * Looks at a plan after Loam has made it. Terraform plans each change twice, so a rule must give
 * the same answer for the same input. Throw to refuse the plan; a {@link ProviderException} can
 * carry several errors.
 *
 * @param <S> the arguments
 * @param <R> the results
 * @param <C> the client
 */
@FunctionalInterface
public interface PlanRule<S, R, C> {
  /** Inspects or adjusts the plan. */
  void adjust(Plan<S, R, C> plan) throws Exception;
}
