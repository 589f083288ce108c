package dev.loam.launcher;

import java.io.File;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.NoSuchAlgorithmException;
import java.security.Security;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Trusts the certificates in {@code SSL_CERT_FILE} and {@code SSL_CERT_DIR}. They are read at the
 * first handshake that needs them, which in most starts never comes.
 */
final class Authorities extends X509ExtendedTrustManager {
  private final String file;
  private final String directories;
  private @Nullable X509ExtendedTrustManager loaded;

  Authorities(Map<String, String> environment) {
    file = environment.getOrDefault("SSL_CERT_FILE", "");
    directories = environment.getOrDefault("SSL_CERT_DIR", "");
  }

  static TrustManagerFactory javasFactory(String algorithm) throws NoSuchAlgorithmException {
    return TrustManagerFactory.getInstance(algorithm, Security.getProvider("SunJSSE"));
  }

  private synchronized X509ExtendedTrustManager loaded() {
    if (loaded == null) {
      try {
        Set<Certificate> trusted = new HashSet<>(PemFiles.read("SSL_CERT_FILE", List.of(file)));
        trusted.addAll(
            PemFiles.read("SSL_CERT_DIR", List.of(directories.split(File.pathSeparator))));
        // In Go each variable displaces one of two copies of the system's authorities.
        if (file.isEmpty() || directories.isEmpty()) {
          trusted.addAll(List.of(trusting(null).getAcceptedIssuers()));
        }
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        for (Certificate certificate : trusted) {
          store.setCertificateEntry(Integer.toString(store.size()), certificate);
        }
        loaded = trusting(store);
      } catch (GeneralSecurityException | IOException e) {
        throw new IllegalStateException("cannot gather the certificate authorities", e);
      }
    }
    return loaded;
  }

  private static X509ExtendedTrustManager trusting(@Nullable KeyStore store)
      throws GeneralSecurityException {
    TrustManagerFactory factory = javasFactory("PKIX");
    factory.init(store);
    return (X509ExtendedTrustManager) factory.getTrustManagers()[0];
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return loaded().getAcceptedIssuers();
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String kind) throws CertificateException {
    loaded().checkServerTrusted(chain, kind);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String kind, Socket socket)
      throws CertificateException {
    loaded().checkServerTrusted(chain, kind, socket);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String kind, SSLEngine engine)
      throws CertificateException {
    loaded().checkServerTrusted(chain, kind, engine);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String kind) throws CertificateException {
    loaded().checkClientTrusted(chain, kind);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String kind, Socket socket)
      throws CertificateException {
    loaded().checkClientTrusted(chain, kind, socket);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String kind, SSLEngine engine)
      throws CertificateException {
    loaded().checkClientTrusted(chain, kind, engine);
  }
}
