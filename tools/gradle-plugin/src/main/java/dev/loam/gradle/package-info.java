/** The Gradle plugin {@code dev.loam.provider}. Its tasks' names and its extension are the API. */
@NullMarked
package dev.loam.gradle;

import org.jspecify.annotations.NullMarked;
