package dev.loam.k8s.controller;

import dev.loam.policy.PolicyFile;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * How a controller works.
 *
 * @param rate the most requests each second for each provider config
 * @param environment what cluster provider configs, and a provider without a config, take defaults
 *     from
 * @param drain how long a stop lets running operations finish before it cancels them
 */
public record ControllerSettings(
    Duration poll,
    int parallelism,
    double rate,
    Duration leaseDuration,
    Duration drain,
    Map<String, String> environment,
    Optional<PolicyFile> policy) {}
