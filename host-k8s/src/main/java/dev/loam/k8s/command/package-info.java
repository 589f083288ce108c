/** The controller's command line. Internal to Loam. */
@NullMarked
package dev.loam.k8s.command;

import org.jspecify.annotations.NullMarked;
