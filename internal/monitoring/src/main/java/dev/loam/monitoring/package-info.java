/** The health and Prometheus endpoints of the long-running hosts. Internal to Loam. */
@NullMarked
package dev.loam.monitoring;

import org.jspecify.annotations.NullMarked;
