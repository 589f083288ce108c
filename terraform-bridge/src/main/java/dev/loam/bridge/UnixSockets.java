package dev.loam.bridge;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketImpl;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import javax.net.SocketFactory;

/**
 * Connects every socket to one Unix socket. Go plugins offer nothing else, and gRPC's transport
 * takes only a {@link Socket}.
 */
final class UnixSockets extends SocketFactory {
  private final UnixDomainSocketAddress address;

  UnixSockets(String path) {
    address = UnixDomainSocketAddress.of(path);
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return new Adapter(SocketChannel.open(address));
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return new Adapter(SocketChannel.open(address));
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return createSocket(host, port);
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    return createSocket(host, port);
  }

  /**
   * The JDK's own streams over a channel share a lock before Java 19, so a read would block a
   * write.
   */
  private static final class Adapter extends Socket {
    private static final InetSocketAddress NOWHERE =
        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private final SocketChannel channel;

    Adapter(SocketChannel channel) throws IOException {
      super((SocketImpl) null);
      this.channel = channel;
    }

    @Override
    public InputStream getInputStream() {
      return new InputStream() {
        @Override
        public int read() throws IOException {
          byte[] one = new byte[1];
          return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
          return channel.read(ByteBuffer.wrap(bytes, offset, length));
        }
      };
    }

    @Override
    public OutputStream getOutputStream() {
      return new OutputStream() {
        @Override
        public void write(int b) throws IOException {
          write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
          for (ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length); rest.hasRemaining(); ) {
            channel.write(rest);
          }
        }
      };
    }

    @Override
    public boolean isConnected() {
      return true;
    }

    @Override
    public boolean isClosed() {
      return !channel.isOpen();
    }

    @Override
    public InetAddress getInetAddress() {
      return NOWHERE.getAddress();
    }

    @Override
    public int getPort() {
      return 0;
    }

    @Override
    public SocketAddress getRemoteSocketAddress() {
      return NOWHERE;
    }

    @Override
    public SocketAddress getLocalSocketAddress() {
      return NOWHERE;
    }

    @Override
    public void setTcpNoDelay(boolean on) {}

    @Override
    public synchronized void setSoTimeout(int timeout) {}

    @Override
    public synchronized int getSoTimeout() {
      return 0;
    }

    @Override
    public int getSoLinger() {
      return -1;
    }

    @Override
    public void shutdownInput() throws IOException {
      channel.shutdownInput();
    }

    @Override
    public void shutdownOutput() throws IOException {
      channel.shutdownOutput();
    }

    @Override
    public synchronized void close() throws IOException {
      channel.close();
    }
  }
}
