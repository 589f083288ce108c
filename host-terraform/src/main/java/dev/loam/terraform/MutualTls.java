package dev.loam.terraform;

import dev.loam.wire.LaunchIdentity;
import dev.loam.wire.PinnedPeer;
import dev.loam.wire.Protocol;
import java.io.IOException;
import java.net.ServerSocket;
import java.security.GeneralSecurityException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLServerSocket;

/**
 * Makes server sockets that only the holder of one certificate can use. gRPC's own TLS would first
 * read all of Java's trusted authorities, which a plugin does not need and which slows its start.
 */
final class MutualTls extends UnboundSockets {
  private final SSLContext context;

  MutualTls(LaunchIdentity identity, PinnedPeer client) throws GeneralSecurityException {
    context = identity.contextFor(client);
  }

  @Override
  public ServerSocket createServerSocket() throws IOException {
    SSLServerSocket socket =
        (SSLServerSocket) context.getServerSocketFactory().createServerSocket();
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setNeedClientAuth(true);
    parameters.setProtocols(new String[] {"TLSv1.3", "TLSv1.2"});
    parameters.setCipherSuites(Protocol.CIPHERS.toArray(String[]::new));
    parameters.setUseCipherSuitesOrder(true);
    parameters.setApplicationProtocols(new String[] {"h2"});
    socket.setSSLParameters(parameters);
    return socket;
  }
}
