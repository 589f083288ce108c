package dev.loam.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.loam.fixtures.Io;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.Test;

class MonitorTest {
  private final int port = Io.freePort();

  private String verdicts() {
    return Io.fetch(port, "/healthz").substring(0, 4) + Io.fetch(port, "/readyz").substring(0, 3);
  }

  @Test
  void aHostIsAliveFromItsStartAndReadyWhileItIsHealthyOnItsPresentConfiguration()
      throws IOException {
    Monitor.Subject host = mock();
    try (Monitor monitor =
        new Monitor(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))) {
      assertThat(verdicts()).isEqualTo("200 503");
      monitor.ready(host);
      assertThat(verdicts()).isEqualTo("503 503");
      when(host.isHealthy()).thenReturn(true);
      assertThat(verdicts()).isEqualTo("200 200");
      when(host.isConfigRefused()).thenReturn(true);
      assertThat(verdicts()).isEqualTo("200 503");
    }
  }
}
