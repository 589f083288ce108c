/** When passes run, and on which threads. Internal. */
@NullMarked
package dev.loam.reconciler.schedule;

import org.jspecify.annotations.NullMarked;
