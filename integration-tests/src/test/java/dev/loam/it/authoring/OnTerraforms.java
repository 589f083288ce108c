package dev.loam.it.authoring;

import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.ParameterizedTest;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Runs a test in-process, on terraform and on tofu. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@EnumSource(value = dev.loam.testing.Target.class, names = {"IN_PROCESS", "TERRAFORM", "TOFU"})
@interface OnTerraforms {}
