/** Addresses, and the compiling of what refers to them. Internal. */
@NullMarked
package dev.loam.agent.config.reference;

import org.jspecify.annotations.NullMarked;
