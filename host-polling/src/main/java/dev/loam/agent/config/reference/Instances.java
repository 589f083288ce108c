package dev.loam.agent.config.reference;

import dev.loam.expressions.Expression;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The instances of one declaration.
 *
 * @param byKey the value of each instance by its key, which is empty where there is no {@code
 *     for_each} or {@code count}
 * @param later the collection, if the configuration alone does not give its keys
 * @param isKnown whether it has been evaluated
 */
public record Instances(
    Declaration declaration, Map<String, Operand> byKey, Optional<Keyed> later, boolean isKnown) {
  /** The attribute under which the graph has a collection's value. */
  public static final String VALUE = "value";

  public boolean isSingle() {
    return declaration.collection().isEmpty();
  }

  public Value key(String key) {
    return declaration.counts() ? Value.of(Long.parseLong(key)) : Value.of(key);
  }

  public String address(String key) {
    return isSingle() ? declaration.address() : Address.of(declaration.address(), key(key));
  }

  public Expression.Reference collection() {
    return new Expression.Reference(Address.collection(declaration.address()), List.of(VALUE));
  }

  /** Returns what to wait for in order to come after all of them. */
  public Stream<String> addresses() {
    return Stream.concat(
        later.map(any -> collection().address()).stream(),
        byKey.keySet().stream().map(this::address));
  }

  /** Returns the value of them all: a map for {@code for_each}, and a list for {@code count}. */
  Expression whole(Function<String, Expression> ofAddress) {
    if (!isKnown) {
      return collection();
    }
    Function<String, Expression> one = key -> ofAddress.apply(address(key));
    Expression all =
        declaration.counts()
            ? new Expression.ListOf(
                IntStream.range(0, byKey.size()).mapToObj(String::valueOf).map(one).toList())
            : new Expression.MapOf(
                byKey.keySet().stream().collect(Collectors.toUnmodifiableMap(key -> key, one)));
    return later.isPresent() ? new Expression.After(collection(), all) : all;
  }
}
