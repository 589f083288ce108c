package dev.loam.samples.kafka;

import dev.loam.api.ProviderException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterResult;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Finds a cluster's brokers, and keeps a client for each. */
final class Brokers implements AutoCloseable {
  private static final Duration FRESH = Duration.ofSeconds(5);

  /** How long the rest have to answer, once one has. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  private sealed interface Answer {}

  private record View(String address, String clusterId, Set<String> brokers) implements Answer {}

  private record Failed(Throwable error) implements Answer {}

  private final List<String> bootstrap;
  private final Function<String, Admin> connect;
  private final Duration timeout;
  private final Map<String, Admin> clients = new ConcurrentHashMap<>();
  private @Nullable Roll roll;
  private volatile long freshUntil = System.nanoTime();

  Brokers(List<String> bootstrap, Function<String, Admin> connect, Duration timeout) {
    this.bootstrap = bootstrap;
    this.connect = connect;
    this.timeout = timeout;
    // Unusable settings fail here, before any operation.
    bootstrap.forEach(address -> clients.computeIfAbsent(address, connect));
  }

  Admin client(String address) {
    return clients.computeIfAbsent(address, connect);
  }

  /** Gives up on a broker's connection, so that what waits in it is not sent later. */
  void hangUp(String address, Admin client) {
    freshUntil = System.nanoTime();
    drop(address, client);
  }

  private void drop(String address, Admin client) {
    if (clients.remove(address, client)) {
      client.close(Duration.ZERO);
    }
  }

  /** Returns the brokers as they were a moment ago. */
  synchronized Roll roll() throws InterruptedException {
    if (roll == null || System.nanoTime() - freshUntil >= 0) {
      // The bootstrap servers may have been retired since this client started.
      List<String> known = new ArrayList<>(bootstrap);
      known.addAll(roll == null ? List.of() : roll.all());
      roll = call(known);
      freshUntil = System.nanoTime() + FRESH.toNanos();
      List<String> members = roll.all();
      Map.copyOf(clients)
          .forEach(
              (address, client) -> {
                if (!members.contains(address) && !bootstrap.contains(address)) {
                  drop(address, client);
                }
              });
    }
    return roll;
  }

  /** Asks these addresses, and those that they name, which brokers there are. */
  private Roll call(List<String> known) throws InterruptedException {
    BlockingQueue<Answer> answers = new LinkedBlockingQueue<>();
    Set<String> asked = new HashSet<>(known);
    asked.forEach(address -> ask(address, answers));
    Map<String, View> views = new HashMap<>();
    Throwable error = new TimeoutException("No broker answered");
    long deadline = System.nanoTime() + timeout.toNanos();
    for (int heard = 0; heard < asked.size(); heard++) {
      Answer answer = answers.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      if (answer instanceof View view) {
        views.put(view.address(), view);
        view.brokers().stream().filter(asked::add).forEach(address -> ask(address, answers));
        deadline = System.nanoTime() + GRACE.toNanos();
      } else if (answer instanceof Failed failed) {
        error = failed.error() instanceof TimeoutException ? error : failed.error();
      } else {
        break;
      }
    }
    if (views.isEmpty()) {
      throw Errors.translate(error);
    }
    String id = clusterId(known, views);
    return Roll.of(
        id,
        views.values().stream()
            .filter(view -> view.clusterId().equals(id))
            .collect(Collectors.toMap(View::address, View::brokers)));
  }

  /** Another cluster may have taken over a broker's old address, so the user's addresses decide. */
  private String clusterId(List<String> known, Map<String, View> views) {
    List<String> ids =
        (bootstrap.stream().anyMatch(views::containsKey) ? bootstrap : known)
            .stream()
                .map(views::get)
                .filter(Objects::nonNull)
                .map(View::clusterId)
                .distinct()
                .toList();
    if (ids.size() > 1) {
      throw new ProviderException("bootstrap_servers lead to more than one cluster: " + ids);
    }
    return ids.get(0);
  }

  private void ask(String address, BlockingQueue<Answer> answers) {
    Admin client = client(address);
    describe(address, client)
        // A connection that was idle may be found broken only now.
        .exceptionallyCompose(error -> describe(address, client))
        .whenComplete(
            (view, error) -> {
              Throwable cause = error instanceof CompletionException ? error.getCause() : error;
              // A client that was refused a login remembers that for minutes.
              if (cause instanceof AuthenticationException) {
                drop(address, client);
              }
              answers.add(cause == null ? view : new Failed(cause));
            });
  }

  private static CompletionStage<View> describe(String address, Admin client) {
    DescribeClusterResult cluster = client.describeCluster();
    return cluster
        .clusterId()
        .toCompletionStage()
        .thenCombine(
            cluster.nodes().toCompletionStage(),
            (id, nodes) ->
                new View(
                    address,
                    id,
                    nodes.stream()
                        .map(node -> Utils.formatAddress(node.host(), node.port()))
                        .collect(Collectors.toSet())));
  }

  @Override
  public void close() {
    clients.values().forEach(client -> client.close(Duration.ZERO));
  }
}
