package dev.loam.it.samples;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a test on terraform, under the agent and on Kubernetes. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@EnumSource(
    value = dev.loam.testing.TestHost.class,
    names = {"TERRAFORM", "AGENT", "KUBERNETES"})
@interface OnEveryHost {}
