package dev.loam.engine.binding;

import java.util.List;

/** Mistakes in a provider's own classes. Each names the class, the member and the mend. */
public final class DefinitionException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final List<String> mistakes;

  /** Makes the exception for a mistake at {@code place}, such as {@code TopicSpec.name}. */
  public DefinitionException(String place, String problem) {
    this(List.of(place + ": " + problem));
  }

  /** Makes the exception for some mistakes, each of which starts with its place. */
  public DefinitionException(List<String> mistakes) {
    this.mistakes = mistakes;
  }

  /** Returns the text of each mistake. */
  public List<String> mistakes() {
    return mistakes;
  }

  @Override
  public String getMessage() {
    return mistakes.size() == 1
        ? mistakes.get(0)
        : mistakes.size() + " places need a change:\n  " + String.join("\n  ", mistakes);
  }
}
