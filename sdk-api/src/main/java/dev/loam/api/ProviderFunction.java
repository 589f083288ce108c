package dev.loam.api;

/**
 * A pure function that Terraform configurations can call. Implement it in a class, not a lambda, so
 * that Loam can see its types.
 *
 * @param <A> a record whose components are the parameters, in order
 * @param <R> the result, of any type that a model's member may have
 */
public interface ProviderFunction<A, R> {
  /** Returns the result, which is always the same for the same arguments. */
  R call(A arguments) throws Exception;
}
