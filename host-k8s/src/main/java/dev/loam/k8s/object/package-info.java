/** One Kubernetes object's spec and status. Internal. */
@NullMarked
package dev.loam.k8s.object;

import org.jspecify.annotations.NullMarked;
