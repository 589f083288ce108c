/** Values as JSON documents. Internal to Loam. */
@NullMarked
package dev.loam.schema.json;

import org.jspecify.annotations.NullMarked;
