package dev.loam.expressions.yaml;

import dev.loam.engine.diagnostic.Failure;
import java.io.File;

/** A line of a configuration file. Line 0 stands for a source without lines, such as a flag. */
public record SourceLocation(String source, int line) {
  /** Returns the error for a mistake here. */
  public Failure mistake(String problem) {
    return Failure.of(toString(), problem);
  }

  /** Returns the name of the file, without its directory. */
  public String fileName() {
    return new File(source).getName().intern();
  }

  @Override
  public String toString() {
    return line == 0 ? source : source + ":" + line;
  }
}
