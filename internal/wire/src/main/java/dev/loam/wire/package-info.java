/**
 * Terraform's plugin protocol: its calls, its MessagePack values, its schemas and its TLS. Internal
 * to Loam.
 */
@NullMarked
package dev.loam.wire;

import org.jspecify.annotations.NullMarked;
