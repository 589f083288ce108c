/** The API server: requests, credentials, and the CRDs that are installed. Internal. */
@NullMarked
package dev.loam.k8s.cluster;

import org.jspecify.annotations.NullMarked;
