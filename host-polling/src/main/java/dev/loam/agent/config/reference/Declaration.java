package dev.loam.agent.config.reference;

import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.expressions.yaml.Syntax;
import dev.loam.schema.Schema;
import java.util.Optional;

/** One resource or data source of the configuration, before its instances are made. */
public record Declaration(
    String address,
    String type,
    Category category,
    ProviderSource source,
    SourceLocation place,
    Syntax.Mapping given) {
  public static final String FOR_EACH = "for_each";
  public static final String COUNT = "count";

  public Schema schema() {
    return source.schema().of(category, type);
  }

  public boolean counts() {
    return given.entries().containsKey(COUNT);
  }

  /** Returns its {@code for_each} or its {@code count}. */
  public Optional<Syntax> collection() {
    return Optional.ofNullable(given.entries().get(counts() ? COUNT : FOR_EACH))
        .map(Syntax.Entry::value);
  }
}
