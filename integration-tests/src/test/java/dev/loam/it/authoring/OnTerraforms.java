package dev.loam.it.authoring;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a test in-process, on terraform and on tofu. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@EnumSource(
    value = dev.loam.testing.TestHost.class,
    names = {"IN_PROCESS", "TERRAFORM", "TOFU"})
@interface OnTerraforms {}
