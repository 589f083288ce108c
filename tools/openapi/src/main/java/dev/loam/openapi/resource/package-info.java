/** Works out resources from a document and the author's file. */
@NullMarked
package dev.loam.openapi.resource;

import org.jspecify.annotations.NullMarked;
