package dev.loam.agent.config;

import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.schema.Schema;
import java.util.Optional;

/** One resource or data source of the configuration, before its instances are made. */
record Declaration(
    String address,
    String type,
    Category category,
    ProviderSource source,
    SourceLocation place,
    Syntax.Mapping given) {
  static final String FOR_EACH = "for_each";
  static final String COUNT = "count";

  Schema schema() {
    return source.schema().of(category, type);
  }

  boolean counts() {
    return given.entries().containsKey(COUNT);
  }

  /** Returns its {@code for_each} or its {@code count}. */
  Optional<Syntax> collection() {
    return Optional.ofNullable(given.entries().get(counts() ? COUNT : FOR_EACH))
        .map(Syntax.Entry::value);
  }
}
