/** How a provider's schemas appear in Kubernetes: as kinds, CRDs and fields. Internal to Loam. */
@NullMarked
package dev.loam.k8s.kind;

import org.jspecify.annotations.NullMarked;
