package dev.loam.terraform;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.wire.UnixSocket;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** A listening Unix socket, in a new directory that only this user can enter. */
final class PrivateSocket extends UnboundSockets implements AutoCloseable {
  final Path path;
  private final Path directory;
  private final ServerSocketChannel channel;

  PrivateSocket(Path parent) throws IOException {
    // The JDK makes a temporary directory with no permissions for the group or for others.
    directory = Files.createTempDirectory(parent, "loam-").toAbsolutePath();
    path = directory.resolve("s");
    // Debug.serve ends only with its JVM.
    directory.toFile().deleteOnExit();
    path.toFile().deleteOnExit();
    channel = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      channel.bind(UnixDomainSocketAddress.of(path));
    } catch (IOException e) {
      close();
      throw Failure.of(
          "Cannot listen on " + path,
          e.getMessage() + ". Set java.io.tmpdir to a local directory with a short path.");
    }
  }

  @Override
  public ServerSocket createServerSocket() throws IOException {
    return new ServerSocket() {
      /** The channel is bound already, and gRPC's TCP address must stay unused. */
      @Override
      public void bind(SocketAddress unused, int backlog) {}

      @Override
      public SocketAddress getLocalSocketAddress() {
        return UnixDomainSocketAddress.of(path);
      }

      @Override
      public Socket accept() throws IOException {
        return new UnixSocket(channel.accept());
      }

      @Override
      public void close() throws IOException {
        channel.close();
      }
    };
  }

  @Override
  public void close() throws IOException {
    channel.close();
    Files.deleteIfExists(path);
    Files.deleteIfExists(directory);
  }
}
