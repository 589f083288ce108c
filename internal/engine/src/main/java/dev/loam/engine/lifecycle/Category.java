package dev.loam.engine.lifecycle;

/** What a configuration can belong to. */
public enum Category {
  PROVIDER,
  RESOURCE,
  DATA_SOURCE,
  EPHEMERAL,
  LIST,
  ACTION;

  /** Returns the name that users know. */
  public String label() {
    return switch (this) {
      case PROVIDER -> "provider";
      case RESOURCE -> "resource type";
      case DATA_SOURCE -> "data source";
      case EPHEMERAL -> "ephemeral resource";
      case LIST -> "list resource";
      case ACTION -> "action";
    };
  }
}
