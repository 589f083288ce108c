/** Reading, writing, converting and walking values. Internal to Loam. */
@NullMarked
package dev.loam.engine.value;

import org.jspecify.annotations.NullMarked;
