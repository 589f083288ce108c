/** The work behind the Maven plugin's goals and the Gradle plugin's tasks. It is internal. */
@NullMarked
package dev.loam.packager;

import org.jspecify.annotations.NullMarked;
