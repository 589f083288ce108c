package dev.loam.testing;

import dev.loam.engine.lifecycle.Request;
import dev.loam.schema.Value;
import java.util.List;

/**
 * Takes what leaves no object behind through a host. Errors are thrown as a {@link Driver}'s are.
 */
interface Calls {
  /** The most objects that a list gives. */
  long LIST_LIMIT = 100_000;

  Value read(Request dataSource);

  Value call(Request function);

  /** Opens and closes an ephemeral resource, whose result only the {@link Recorder} gets. */
  void open(Request ephemeral);

  /** Runs an action, and returns its progress messages. */
  List<String> invoke(Request action);

  List<Value> list(Request query);
}
