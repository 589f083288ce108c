/** A provider for the sample Spring Boot service. */
@NullMarked
package dev.loam.samples.platform;

import org.jspecify.annotations.NullMarked;
