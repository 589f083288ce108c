/** Leader election. Internal. */
@NullMarked
package dev.loam.k8s.lease;

import org.jspecify.annotations.NullMarked;
