package dev.loam.testing;

/**
 * Where a scenario runs. Loam may add more. The provider itself is always in the test's JVM, so
 * fakes and breakpoints work. A missing program skips the test, or fails it if the variable {@code
 * CI} is set.
 */
public enum TestHost {
  /** No host: milliseconds, under the rules that Terraform enforces on plans and results. */
  IN_PROCESS,
  /** The {@code terraform} on PATH. It needs {@code loam-host-terraform} on the test class path. */
  TERRAFORM,
  /** The {@code tofu} on PATH. It needs {@code loam-host-terraform} on the test class path. */
  TOFU,
  /** The polling agent. It needs {@code loam-host-polling} on the test class path. */
  AGENT,
  /**
   * The controller, in a new namespace of a test cluster. It needs {@code loam-host-k8s} on the
   * test class path, {@code kubectl} on PATH, and a kubeconfig named by the system property or the
   * variable {@code LOAM_TEST_KUBECONFIG}. {@code KUBECONFIG} is never used, as it may be
   * production.
   */
  KUBERNETES
}
