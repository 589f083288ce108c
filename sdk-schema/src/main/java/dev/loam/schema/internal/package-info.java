/**
 * What Loam's own modules share about values. It is not for authors, and may change in any release.
 */
@NullMarked
package dev.loam.schema.internal;

import org.jspecify.annotations.NullMarked;
