package dev.loam.launcher;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;

/**
 * The process's real standard output.
 *
 * <p>The JVM and native libraries can print to descriptor 1 behind Java's back. So the launch
 * script points that at standard error, and passes the real one as descriptor 0, the only other
 * that Java can name.
 */
public final class StandardOutput {
  private StandardOutput() {}

  /** Returns a stream to it. */
  public static OutputStream open() {
    return new FileOutputStream(
        Boolean.getBoolean("loam.stdoutIsMoved") ? FileDescriptor.in : FileDescriptor.out);
  }
}
