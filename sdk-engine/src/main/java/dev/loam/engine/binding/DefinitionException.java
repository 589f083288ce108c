package dev.loam.engine.binding;

/** A mistake in a provider's own classes. Its message names the class, the member and the mend. */
public final class DefinitionException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Makes the exception for a mistake at {@code place}, such as {@code TopicSpec.name}. */
  public DefinitionException(String place, String problem) {
    super(place + ": " + problem);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
