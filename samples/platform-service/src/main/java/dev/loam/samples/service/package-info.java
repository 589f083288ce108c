/** A small service with teams, projects and flags, in memory. */
@NullMarked
package dev.loam.samples.service;

import org.jspecify.annotations.NullMarked;
