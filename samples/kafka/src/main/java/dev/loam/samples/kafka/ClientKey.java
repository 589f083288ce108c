package dev.loam.samples.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.api.ProviderException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites a private key in PKCS #8, which is the only form that Kafka's client reads. */
final class ClientKey {
  private static final Pattern PEM =
      Pattern.compile("-----BEGIN (RSA |EC )?PRIVATE KEY-----([A-Za-z0-9+/=\\s]+)-----END");
  private static final int SEQUENCE = 0x30;
  private static final int OCTET_STRING = 4;
  private static final byte[] VERSION_0 = {2, 1, 0};

  private ClientKey() {}

  static String pkcs8(String key, String certificate) {
    PublicKey half = publicKey(certificate);
    if (!List.of("RSA", "EC", "DSA").contains(half.getAlgorithm())) {
      throw new ProviderException(
              "must be for an RSA or ECDSA key. Kafka's client cannot read " + half.getAlgorithm())
          .at("client_certificate");
    }
    Matcher pem = PEM.matcher(key);
    if (!pem.find()) {
      throw new ProviderException("must be a private key in PEM, with no passphrase")
          .at("client_key");
    }
    try {
      byte[] bytes = Base64.getMimeDecoder().decode(pem.group(2));
      byte[] wrapped =
          pem.group(1) == null
              ? bytes
              : element(SEQUENCE, VERSION_0, algorithm(half), element(OCTET_STRING, bytes));
      KeyFactory.getInstance(half.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(wrapped));
      return "-----BEGIN PRIVATE KEY-----\n"
          + Base64.getMimeEncoder().encodeToString(wrapped)
          + "\n-----END PRIVATE KEY-----\n";
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new ProviderException(
              "must be an " + half.getAlgorithm() + " key, as client_certificate is for one")
          .at("client_key");
    }
  }

  private static PublicKey publicKey(String certificate) {
    try {
      return CertificateFactory.getInstance("X.509")
          .generateCertificate(new ByteArrayInputStream(certificate.strip().getBytes(UTF_8)))
          .getPublicKey();
    } catch (CertificateException e) {
      throw new ProviderException("must be a certificate in PEM").at("client_certificate");
    }
  }

  /** Returns the first element of an encoded public key, which names its algorithm and curve. */
  private static byte[] algorithm(PublicKey key) {
    byte[] der = key.getEncoded();
    int start = 2 + (der[1] < 0 ? der[1] & 0x7f : 0);
    return Arrays.copyOfRange(der, start, start + 2 + (der[start + 1] & 0x7f));
  }

  private static byte[] element(int tag, byte[]... parts) {
    int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
    ByteArrayOutputStream der = new ByteArrayOutputStream();
    der.write(tag);
    if (length > 0xff) {
      der.write(0x82);
      der.write(length >> 8);
    } else if (length > 0x7f) {
      der.write(0x81);
    }
    der.write(length);
    Arrays.stream(parts).forEach(der::writeBytes);
    return der.toByteArray();
  }
}
