/**
 * The one interface between providers and hosts, with its requests and results. Internal to Loam.
 */
@NullMarked
package dev.loam.engine.lifecycle;

import org.jspecify.annotations.NullMarked;
