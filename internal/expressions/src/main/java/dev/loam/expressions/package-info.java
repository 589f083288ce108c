/** Values that may refer to others. Internal. */
@NullMarked
package dev.loam.expressions;

import org.jspecify.annotations.NullMarked;
