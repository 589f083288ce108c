/** A provider for JSON objects in any REST API. */
@NullMarked
package dev.loam.samples.rest;

import org.jspecify.annotations.NullMarked;
