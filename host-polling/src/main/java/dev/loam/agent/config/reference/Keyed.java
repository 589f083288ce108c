package dev.loam.agent.config.reference;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Documents;
import dev.loam.expressions.Expression;
import dev.loam.expressions.Scope;
import dev.loam.expressions.yaml.Spellings;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A "for_each" or a "count", as a map of each instance's key to its value. It is unknown while a
 * key is.
 */
public record Keyed(Expression collection, boolean counts) implements Expression {
  public static final int MAX_INSTANCES = 200_000;

  @Override
  public Value evaluate(Scope scope, Predicate<Reference> secret) {
    Value given = collection.evaluate(scope, secret);
    if (isSensitive(secret)) {
      throw invalid("is made from a secret, and keys are shown in plans and in the state");
    }
    if (given.isUnknown() || (given.hasElements() && !given.isWhollyKnown())) {
      return Value.unknown(Type.DYNAMIC);
    }
    if (counts) {
      String text = JsonValues.bare(given);
      if (!given.isPresent() || !text.matches("\\d+")) {
        throw invalid("must be a whole number of at least 0");
      }
      checkSize(text.length() > 9 ? Integer.MAX_VALUE : Integer.parseInt(text));
      return Value.object(
          IntStream.range(0, Integer.parseInt(text))
              .boxed()
              .collect(Collectors.toMap(String::valueOf, i -> Value.of((long) i))));
    }
    if (given.hasEntries()) {
      checkSize(given.entries().size());
      return given;
    }
    if (!given.hasElements()) {
      throw invalid(
          "must be a map or a list of strings"
              + (given.isNull()
                  ? ", and is null. For no instances, write [] or {}"
                  : Documents.isText(given) ? ". An expression goes between ${{ and }}" : ""));
    }
    checkSize(given.elements().size());
    Map<String, Value> entries = new HashMap<>();
    for (Value element : given.elements()) {
      if (element.isNull() || element.hasElements() || element.hasEntries()) {
        throw invalid(
            "is a list, so each element must be a string. To give each instance several values,"
                + " make it a map");
      }
      entries.put(Spellings.text(element), element);
    }
    return Value.object(entries);
  }

  private void checkSize(int size) {
    if (size > MAX_INSTANCES) {
      throw invalid("is past the limit of " + MAX_INSTANCES + " instances");
    }
  }

  private Failure invalid(String problem) {
    return Failure.of("Invalid expression", (counts ? "count " : "for_each ") + problem);
  }

  @Override
  public Stream<Expression> parts() {
    return collection.parts();
  }
}
