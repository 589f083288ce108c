package dev.loam.api;

/**
 * A named group of resource types, and the entry point that hosts look for.
 *
 * <p>Give the class a public constructor with no parameters, and name it in {@code
 * META-INF/services/dev.loam.api.Provider}.
 */
public interface Provider {
  /** Returns the name that prefixes each type: lower-case letters and digits, such as "kafka". */
  String name();

  /** Declares everything that this provider offers. It runs on every start, so it does no I/O. */
  void define(Registry registry);
}
