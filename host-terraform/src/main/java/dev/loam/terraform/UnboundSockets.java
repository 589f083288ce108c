package dev.loam.terraform;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import javax.net.ServerSocketFactory;

/** A factory for gRPC, which asks for an unbound server socket and binds it itself. */
abstract class UnboundSockets extends ServerSocketFactory {
  @Override
  public abstract ServerSocket createServerSocket() throws IOException;

  @Override
  public ServerSocket createServerSocket(int port) {
    throw new UnsupportedOperationException();
  }

  @Override
  public ServerSocket createServerSocket(int port, int backlog) {
    throw new UnsupportedOperationException();
  }

  @Override
  public ServerSocket createServerSocket(int port, int backlog, InetAddress address) {
    throw new UnsupportedOperationException();
  }
}
