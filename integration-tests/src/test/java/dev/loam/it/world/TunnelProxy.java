package dev.loam.it.world;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A proxy on loopback that wants a login, and leads every tunnel to one loopback port. */
public final class TunnelProxy implements AutoCloseable {
  /** The request line of each tunnel that was opened. */
  public final List<String> tunnels = new CopyOnWriteArrayList<>();

  private final ServerSocket server = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();

  public TunnelProxy(int destination, String login) throws IOException {
    String authorization =
        "Basic " + Base64.getEncoder().encodeToString(login.getBytes(ISO_8859_1));
    start(
        () -> {
          while (true) {
            Socket client = server.accept();
            start(() -> serve(client, destination, authorization));
          }
        });
  }

  public int port() {
    return server.getLocalPort();
  }

  private void start(Callable<?> work) {
    var unused = threads.submit(work);
  }

  private long serve(Socket client, int destination, String authorization) throws IOException {
    try (client) {
      String head = head(client.getInputStream());
      if (!head.contains(authorization)) {
        answer(
            client, "407 Log in\r\nProxy-Authenticate: Basic realm=\"test\"\r\nConnection: close");
        return 0;
      }
      tunnels.add(head.lines().findFirst().orElseThrow());
      try (Socket site = new Socket(InetAddress.getLoopbackAddress(), destination)) {
        answer(client, "200 OK");
        start(() -> site.getInputStream().transferTo(client.getOutputStream()));
        return client.getInputStream().transferTo(site.getOutputStream());
      }
    }
  }

  private static String head(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    for (int next = 0; head.indexOf("\r\n\r\n") < 0 && (next = in.read()) >= 0; ) {
      head.append((char) next);
    }
    return head.toString();
  }

  private static void answer(Socket client, String status) throws IOException {
    client.getOutputStream().write(("HTTP/1.1 " + status + "\r\n\r\n").getBytes(ISO_8859_1));
  }

  @Override
  public void close() throws IOException {
    server.close();
    threads.shutdownNow();
  }
}
