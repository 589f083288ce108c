package dev.loam.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.loam.reconciler.change.Phase;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A host's health and metrics. Labels hold types, outcomes and addresses, never values. */
public final class Monitor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);

  /**
   * An outage can fail every resource, and each that is named is a series for Prometheus to keep.
   */
  private static final int MOST_NAMED = 500;

  /**
   * A resource that is held, failing or unsettled.
   *
   * @param reason that of a hold, or empty
   */
  public record Trouble(String address, Phase phase, String reason) {}

  /** What a host reports when it is asked. */
  public interface Subject {
    /** Returns whether the host can do its work. A failing resource does not count against that. */
    boolean isHealthy();

    /** Returns whether the configuration on disk was refused, so that an older one is in force. */
    default boolean isConfigRefused() {
      return false;
    }

    /** Returns whether the policy on disk was refused, so that an older one is in force. */
    default boolean isPolicyRefused() {
      return false;
    }

    /** Returns false for a standby. */
    boolean isLeader();

    /** Returns the resources that an alert should name. */
    default List<Trouble> troubles() {
      return List.of();
    }

    /** Returns the addresses that are paused. */
    default List<String> pauses() {
      return List.of();
    }

    /** Returns how each resource stands. */
    List<Phase> resources();

    /** Returns how many passes are due but have not started. */
    int backlog();
  }

  private final @Nullable Endpoints endpoints;
  private volatile @Nullable Subject subject;

  /** Makes a monitor that nobody can ask, and that costs nothing. */
  public Monitor() {
    endpoints = null;
  }

  Monitor(InetSocketAddress address) throws IOException {
    endpoints = new Endpoints(address);
  }

  /** Says that the host has started, and is ready from now on while it is healthy. */
  public void ready(Subject started) {
    subject = started;
  }

  /** Counts a pass over one resource. */
  public void pass(String type, Phase result, Duration took) {
    if (endpoints != null) {
      endpoints.passes.labelValues(type, result.label()).observe(took.toNanos() / 1e9);
    }
  }

  /** Counts a change that was made. */
  public void change(String type, String action) {
    if (endpoints != null) {
      endpoints.changes.labelValues(type, action).inc();
    }
  }

  @Override
  public void close() {
    if (endpoints != null) {
      endpoints.server.stop(0);
      endpoints.threads.shutdownNow();
    }
  }

  private final class Endpoints {
    private final PrometheusRegistry registry = new PrometheusRegistry();
    final Histogram passes =
        Histogram.builder()
            .name("loam_pass_seconds")
            .help("Passes over one resource, by result.")
            .labelNames("type", "result")
            .classicOnly()
            .withoutExemplars()
            .register(registry);
    final Counter changes =
        Counter.builder()
            .name("loam_changes_total")
            .help("Changes made.")
            .labelNames("type", "action")
            .withoutExemplars()
            .register(registry);
    final ExecutorService threads = Executors.newFixedThreadPool(4);
    final HttpServer server;

    Endpoints(InetSocketAddress address) throws IOException {
      gauge(
          "loam_resources",
          "Resources by phase.",
          (host, gauge) -> {
            List<Phase> all = host.resources();
            Stream.of(Phase.values())
                .forEach(phase -> gauge.call(Collections.frequency(all, phase), phase.label()));
          },
          "phase");
      gauge(
          "loam_resource_problem",
          "1 for each resource that is held, failing or unsettled.",
          (host, gauge) ->
              host.troubles().stream()
                  .limit(MOST_NAMED)
                  .forEach(
                      each -> gauge.call(1, each.address(), each.phase().label(), each.reason())),
          "address",
          "phase",
          "reason");
      gauge(
          "loam_paused",
          "1 for each pause.",
          (host, gauge) ->
              host.pauses().stream().limit(MOST_NAMED).forEach(paused -> gauge.call(1, paused)),
          "address");
      gauge(
          "loam_leader",
          "1 on the leader, and 0 on a standby.",
          (host, gauge) -> gauge.call(host.isLeader() ? 1 : 0));
      gauge(
          "loam_backlog",
          "Passes that are due but have not started.",
          (host, gauge) -> gauge.call(host.backlog()));
      gauge(
          "loam_config_refused",
          "1 while the configuration on disk is refused, and an older one is in force.",
          (host, gauge) -> gauge.call(host.isConfigRefused() ? 1 : 0));
      gauge(
          "loam_policy_refused",
          "1 while the policy on disk is refused, and an older one is in force.",
          (host, gauge) -> gauge.call(host.isPolicyRefused() ? 1 : 0));
      server = HttpServer.create(address, 0);
      server.setExecutor(threads);
      server.createContext(
          "/healthz",
          exchange -> verdict(exchange, started().map(Subject::isHealthy).orElse(true)));
      server.createContext(
          "/readyz",
          exchange ->
              verdict(
                  exchange,
                  started()
                      .map(host -> host.isHealthy() && !host.isConfigRefused())
                      .orElse(false)));
      server.createContext(
          "/metrics",
          exchange -> {
            try (exchange) {
              PrometheusTextFormatWriter format = PrometheusTextFormatWriter.create();
              exchange.getResponseHeaders().set("Content-Type", format.getContentType());
              exchange.sendResponseHeaders(200, 0);
              format.write(exchange.getResponseBody(), registry.scrape());
            }
          });
      server.start();
      LOG.info(
          "Serving health and metrics on {}:{}",
          address.getHostString(),
          server.getAddress().getPort());
    }

    private void gauge(
        String name,
        String help,
        BiConsumer<Subject, GaugeWithCallback.Callback> values,
        String... labels) {
      GaugeWithCallback.builder()
          .name(name)
          .help(help)
          .labelNames(labels)
          .callback(gauge -> started().ifPresent(host -> values.accept(host, gauge)))
          .register(registry);
    }

    private Optional<Subject> started() {
      return Optional.ofNullable(subject);
    }

    private void verdict(HttpExchange exchange, boolean good) throws IOException {
      try (exchange) {
        exchange.sendResponseHeaders(good ? 200 : 503, 0);
        exchange.getResponseBody().write((good ? "ok\n" : "not ok\n").getBytes(UTF_8));
      }
    }
  }
}
