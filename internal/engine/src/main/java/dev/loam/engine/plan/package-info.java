/**
 * The rules that turn a configuration and a prior state into a plan, and a result into state. They
 * see only schemas and values. Internal to Loam.
 */
@NullMarked
package dev.loam.engine.plan;

import org.jspecify.annotations.NullMarked;
