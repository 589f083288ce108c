package dev.loam.api;

import java.time.Duration;

/**
 * An ephemeral resource that expires unless it is renewed.
 *
 * @param <S> the arguments
 * @param <R> the results
 */
public interface Renewable<S, R> extends Ephemeral<S, R> {
  /** Returns how long after opening, and after each renewal, the next renewal is due. */
  Duration renewAfter(State<S, R> opened);

  /** Extends its life. The results cannot change. */
  void renew(State<S, R> opened, Context context) throws Exception;
}
