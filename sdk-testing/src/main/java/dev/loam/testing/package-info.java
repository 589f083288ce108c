/** Tests a provider in-process or on a real host. Start at {@link dev.loam.testing.Scenario}. */
@NullMarked
package dev.loam.testing;

import org.jspecify.annotations.NullMarked;
