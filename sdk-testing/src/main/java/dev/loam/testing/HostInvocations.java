package dev.loam.testing;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotation;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;

/** Repeats a test for each host that its {@link OnHosts} names. */
final class HostInvocations implements TestTemplateInvocationContextProvider {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(HostInvocations.class);

  /** Returns the host of the running test, if it is one of these invocations. */
  static Optional<TestHost> host(ExtensionContext context) {
    return Optional.ofNullable(context.getStore(NAMESPACE).get(TestHost.class, TestHost.class));
  }

  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return findAnnotation(context.getTestMethod(), OnHosts.class).isPresent();
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    return Stream.of(findAnnotation(context.getTestMethod(), OnHosts.class).orElseThrow().value())
        .map(OnHost::new);
  }

  private record OnHost(TestHost host)
      implements TestTemplateInvocationContext, BeforeEachCallback {
    @Override
    public String getDisplayName(int index) {
      return host.name();
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
      return List.of(this);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
      context.getStore(NAMESPACE).put(TestHost.class, host);
    }
  }
}
