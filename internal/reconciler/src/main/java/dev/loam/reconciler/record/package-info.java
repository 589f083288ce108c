/** What the state holds for one resource, and which object in which system that is. Internal. */
@NullMarked
package dev.loam.reconciler.record;

import org.jspecify.annotations.NullMarked;
