package dev.loam.it.samples;

import dev.loam.fixtures.Io;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A link between two loopback ports that can be cut. */
final class Relay implements AutoCloseable {
  private final ServerSocket server =
      Io.io(() -> new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Socket> clients = new CopyOnWriteArrayList<>();
  private volatile boolean cut;

  Relay(int destination) {
    start(
        () -> {
          while (true) {
            Socket client = server.accept();
            clients.add(client);
            start(() -> serve(client, destination));
          }
        });
  }

  int port() {
    return server.getLocalPort();
  }

  void cut() {
    cut = true;
    for (Socket client : clients) {
      Io.io(
          () -> {
            client.close();
            return client;
          });
    }
  }

  void mend() {
    cut = false;
  }

  private long serve(Socket client, int destination) throws IOException {
    try (client) {
      if (cut) {
        return 0;
      }
      try (Socket other = new Socket(InetAddress.getLoopbackAddress(), destination)) {
        start(() -> other.getInputStream().transferTo(client.getOutputStream()));
        return client.getInputStream().transferTo(other.getOutputStream());
      }
    } finally {
      clients.remove(client);
    }
  }

  private void start(Callable<?> work) {
    var unused = threads.submit(work);
  }

  @Override
  public void close() {
    cut();
    Io.io(
        () -> {
          server.close();
          return threads.shutdownNow();
        });
  }
}
