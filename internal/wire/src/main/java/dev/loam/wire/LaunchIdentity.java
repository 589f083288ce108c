package dev.loam.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.HexFormat;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/**
 * A new key with a self-signed certificate for {@code localhost}, for one launch of a plugin.
 *
 * <p>The certificate is laid out here because only its key and dates ever differ, and loading a
 * certificate library would be a large share of the plugin's start-up. The key is Ed25519 since the
 * JDK's first P-256 operation builds a table for a quarter of a second.
 */
public final class LaunchIdentity extends X509ExtendedKeyManager {
  private static final String ALIAS = "launch";
  private static final int SEQUENCE = 0x30;

  private final PrivateKey key;
  private final X509Certificate certificate;

  /** Makes a key and its certificate. */
  public LaunchIdentity() throws GeneralSecurityException {
    KeyPair pair = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
    key = pair.getPrivate();
    byte[] ed25519 = der(SEQUENCE, oid("2b6570"));
    byte[] host = "localhost".getBytes(UTF_8);
    byte[] name = der(SEQUENCE, der(0x31, der(SEQUENCE, oid("550403"), der(0x0c, host))));
    byte[] alternativeName =
        der(SEQUENCE, oid("551d11"), der(0x04, der(SEQUENCE, der(0x82, host))));
    byte[] version3 = der(0xa0, der(0x02, new byte[] {2}));
    byte[] serial = der(0x02, new byte[] {1});
    // Trust rests on the key, which dies with the process, so the dates admit any clock.
    byte[] validity =
        der(
            SEQUENCE,
            der(0x17, "700101000000Z".getBytes(UTF_8)),
            der(0x18, "99991231235959Z".getBytes(UTF_8)));
    byte[] body =
        der(
            SEQUENCE,
            version3,
            serial,
            ed25519,
            name,
            validity,
            name,
            pair.getPublic().getEncoded(),
            der(0xa3, der(SEQUENCE, alternativeName)));
    Signature signer = Signature.getInstance("Ed25519");
    signer.initSign(key);
    signer.update(body);
    certificate =
        PinnedPeer.parse(der(SEQUENCE, body, ed25519, der(0x03, new byte[1], signer.sign())));
  }

  /** Returns the certificate. */
  public X509Certificate certificate() {
    return certificate;
  }

  /** Returns the TLS context in which this identity talks to one peer. */
  public SSLContext contextFor(PinnedPeer peer) throws GeneralSecurityException {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(new KeyManager[] {this}, new TrustManager[] {peer}, null);
    return context;
  }

  private static byte[] oid(String hex) {
    return der(0x06, HexFormat.of().parseHex(hex));
  }

  private static byte[] der(int tag, byte[]... parts) {
    int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(tag);
    if (length > 0xff) {
      out.write(0x82);
      out.write(length >> 8);
    } else if (length > 0x7f) {
      out.write(0x81);
    }
    out.write(length);
    Arrays.stream(parts).forEach(out::writeBytes);
    return out.toByteArray();
  }

  @Override
  public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
    return keyType.equals(key.getAlgorithm()) ? ALIAS : null;
  }

  @Override
  public String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
    return ALIAS;
  }

  @Override
  public String[] getServerAliases(String keyType, Principal[] issuers) {
    return new String[] {ALIAS};
  }

  @Override
  public String[] getClientAliases(String keyType, Principal[] issuers) {
    return new String[] {ALIAS};
  }

  @Override
  public X509Certificate[] getCertificateChain(String alias) {
    return new X509Certificate[] {certificate};
  }

  @Override
  public PrivateKey getPrivateKey(String alias) {
    return key;
  }
}
