/**
 * What a host offers to Loam's own libraries inside a provider. It is not for authors. A provider
 * may be older than its host, so nothing here may change.
 */
@NullMarked
package dev.loam.api.spi;

import org.jspecify.annotations.NullMarked;
