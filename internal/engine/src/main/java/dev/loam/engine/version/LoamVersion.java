package dev.loam.engine.version;

import java.util.ResourceBundle;

/** The version of Loam that is running. */
public final class LoamVersion {
  private static final String VERSION =
      ResourceBundle.getBundle("dev.loam.engine.version.loam").getString("version");

  private LoamVersion() {}

  /** Returns it. */
  public static String get() {
    return VERSION;
  }
}
