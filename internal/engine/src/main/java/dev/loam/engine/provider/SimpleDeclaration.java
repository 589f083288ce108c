package dev.loam.engine.provider;

import dev.loam.api.TypeOptions;
import dev.loam.engine.binding.Models;
import dev.loam.engine.lifecycle.Category;
import dev.loam.schema.Schema;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Collects the options of a data source, an ephemeral resource or an action. */
final class SimpleDeclaration implements TypeOptions {
  final Category category;
  final Declared declared;
  private final Class<?> generic;
  @Nullable Schema schema;
  private Duration timeout = Declared.DEFAULT_TIMEOUT;

  SimpleDeclaration(Category category, Declared declared, Class<?> generic) {
    this.category = category;
    this.declared = declared;
    this.generic = generic;
  }

  @Override
  public TypeOptions schema(Schema explicit) {
    schema = explicit;
    return this;
  }

  @Override
  public TypeOptions timeout(Duration limit) {
    timeout = declared.positive(limit);
    return this;
  }

  SimpleType finish() {
    Models models = declared.models(generic, schema);
    Declared.refuseWriteOnly(models.schema(), declared.type().getSimpleName(), declared.mistakes());
    return new SimpleType(declared, models, timeout);
  }
}
