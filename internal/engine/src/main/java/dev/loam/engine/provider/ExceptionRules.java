package dev.loam.engine.provider;

import dev.loam.api.Outcome;
import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
import dev.loam.api.RetryableException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What a provider has said that its client's exceptions mean. */
final class ExceptionRules {
  private final List<Function<Throwable, Optional<Outcome>>> rules = new ArrayList<>();

  <E extends Exception> void add(Class<E> type, Function<E, Outcome> outcome) {
    rules.add(thrown -> Optional.of(thrown).filter(type::isInstance).map(type::cast).map(outcome));
  }

  /** Returns what an exception means. Loam's own say so themselves. */
  Outcome of(Throwable thrown) {
    if (thrown instanceof RejectedException) {
      return thrown instanceof RetryableException ? Outcome.TRY_AGAIN : Outcome.NOTHING_CHANGED;
    }
    try {
      return Failures.causes(thrown)
          .takeWhile(cause -> !(cause instanceof ProviderException))
          .flatMap(cause -> rules.stream().flatMap(rule -> rule.apply(cause).stream()))
          .findFirst()
          .orElse(Outcome.UNKNOWN);
    } catch (RuntimeException broken) {
      thrown.addSuppressed(broken);
      return Outcome.UNKNOWN;
    }
  }
}
