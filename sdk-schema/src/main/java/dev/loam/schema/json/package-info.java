/** Values as JSON documents, and as canonical text. Internal to Loam. */
@NullMarked
package dev.loam.schema.json;

import org.jspecify.annotations.NullMarked;
