/** State, as it is kept in Secrets. Internal. */
@NullMarked
package dev.loam.k8s.state;

import org.jspecify.annotations.NullMarked;
