package dev.loam.authoring;

import dev.loam.testing.TestHost;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsProvider;
import org.junit.jupiter.params.provider.ArgumentsSource;
import org.junit.jupiter.params.support.ParameterDeclarations;

/** Runs a test in-process, and on terraform and tofu where an integration test inherits it. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@ArgumentsSource(OnTerraforms.Hosts.class)
@interface OnTerraforms {
  final class Hosts implements ArgumentsProvider {
    @Override
    public Stream<Arguments> provideArguments(
        ParameterDeclarations parameters, ExtensionContext context) {
      return (context.getRequiredTestClass().getName().endsWith("IT")
              ? Stream.of(TestHost.TERRAFORM, TestHost.TOFU)
              : Stream.of(TestHost.IN_PROCESS))
          .map(Arguments::of);
    }
  }
}
