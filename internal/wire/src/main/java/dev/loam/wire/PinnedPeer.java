package dev.loam.wire;

import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import javax.net.ssl.X509TrustManager;

/** Trusts the holder of one certificate, and nobody else: not even those whom it has signed for. */
public final class PinnedPeer implements X509TrustManager {
  private final X509Certificate peer;

  /** Trusts a certificate in PEM or DER form. */
  public PinnedPeer(byte[] certificate) throws CertificateException {
    peer = parse(certificate);
  }

  static X509Certificate parse(byte[] certificate) throws CertificateException {
    return (X509Certificate)
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(certificate));
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    if (chain.length == 0 || !chain[0].equals(peer)) {
      throw new CertificateException("not the certificate that was exchanged at launch");
    }
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    checkClientTrusted(chain, authType);
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return new X509Certificate[] {peer};
  }
}
