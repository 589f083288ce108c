package dev.loam.api;

import java.util.Optional;

/**
 * The versions of a running provider and of its host, as for a {@code User-Agent} header.
 *
 * @param provider the provider's own, or empty where it has not been packaged, as in a test
 * @param loam Loam's, which is the host's under the agent and the controller
 * @param terraform that of the Terraform or OpenTofu that is the host, or empty under another
 */
public record Versions(Optional<String> provider, String loam, Optional<String> terraform) {}
