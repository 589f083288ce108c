package dev.loam.packager;

import dev.loam.engine.value.Names;

/** What builds a project, so that a message can say what to type there. */
public enum BuildTool {
  MAVEN,
  GRADLE;

  String command(String goal) {
    return this == MAVEN ? "mvn loam:" + goal : "gradle loam" + Names.pascalCase(goal);
  }

  String option(String setting) {
    return (this == MAVEN ? "-D" : "-P") + "loam." + setting;
  }
}
