package dev.loam.api;

import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.time.Duration;

/**
 * Settings of a data source, an ephemeral resource or an action. Loam implements this interface,
 * and may add methods.
 */
public interface TypeOptions {
  /** Gives the schema of a type whose models are {@link Value}. */
  TypeOptions schema(Schema schema);

  /** Sets how long one call may take. The default is 20 minutes. */
  TypeOptions timeout(Duration limit);
}
