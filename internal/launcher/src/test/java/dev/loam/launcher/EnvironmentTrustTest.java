package dev.loam.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EnvironmentTrustTest {
  @TempDir Path directory;
  private List<X509Certificate> javas;

  @BeforeEach
  void readJavasAuthorities() throws GeneralSecurityException {
    javas = issuers(TrustManagerFactory.getInstance("PKIX"), null);
  }

  private static List<X509Certificate> issuers(TrustManagerFactory factory, KeyStore store)
      throws GeneralSecurityException {
    factory.init(store);
    return List.of(((X509TrustManager) factory.getTrustManagers()[0]).getAcceptedIssuers());
  }

  private static List<X509Certificate> trusted(Map<String, String> environment, KeyStore store)
      throws GeneralSecurityException {
    return issuers(
        TrustManagerFactory.getInstance("PKIX", new EnvironmentTrust(environment)), store);
  }

  private String pem(String name, int index) throws IOException, GeneralSecurityException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    String block = "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n";
    return Files.writeString(
            file,
            "# A comment\n"
                + block.formatted("AAAA")
                + block.formatted(
                    Base64.getMimeEncoder().encodeToString(javas.get(index).getEncoded())))
        .toString();
  }

  @Test
  void bothVariablesTogetherDisplaceJavasAuthorities() throws Exception {
    pem("a/one", 1);
    pem("b/two.crt", 2);
    assertThat(
            trusted(
                Map.of(
                    "SSL_CERT_FILE",
                    pem("ca.pem", 0),
                    "SSL_CERT_DIR",
                    directory.resolve("a") + ":" + directory.resolve("b")),
                null))
        .containsExactlyInAnyOrderElementsOf(javas.subList(0, 3));
  }

  @Test
  void oneVariableKeepsJavasAuthoritiesEvenIfItsFileIsMissing() throws Exception {
    assertThat(trusted(Map.of("SSL_CERT_FILE", directory.resolve("absent").toString()), null))
        .containsExactlyInAnyOrderElementsOf(javas);
  }

  @Test
  void codeWithATrustStoreOfItsOwnTrustsOnlyThat() throws Exception {
    KeyStore own = KeyStore.getInstance("JKS");
    own.load(null, null);
    own.setCertificateEntry("own", javas.get(1));
    assertThat(trusted(Map.of("SSL_CERT_FILE", pem("ca.pem", 0)), own))
        .containsExactly(javas.get(1));
  }
}
