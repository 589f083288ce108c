package dev.loam.launcher;

import java.security.InvalidAlgorithmParameterException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.Security;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.ManagerFactoryParameters;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.TrustManagerFactorySpi;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Makes {@link Authorities} the default trust of every TLS client in the JVM. Code that names its
 * own trust store or trust manager, as the connection to Terraform does, is not affected.
 */
final class EnvironmentTrust extends Provider {
  private static final long serialVersionUID = 1;

  EnvironmentTrust(Map<String, String> environment) {
    super("Loam", "1", "Trusts the authorities in SSL_CERT_FILE and SSL_CERT_DIR");
    Authorities authorities = new Authorities(environment);
    for (String algorithm : List.of("PKIX", "SunX509")) {
      putService(
          new Service(this, "TrustManagerFactory", algorithm, Factory.class.getName(), null, null) {
            @Override
            public Object newInstance(@Nullable Object unused) throws NoSuchAlgorithmException {
              return new Factory(Authorities.javasFactory(algorithm), authorities);
            }
          });
    }
  }

  static void install(Map<String, String> environment) {
    Security.insertProviderAt(new EnvironmentTrust(environment), 1);
  }

  private static final class Factory extends TrustManagerFactorySpi {
    private final TrustManagerFactory javas;
    private final Authorities authorities;
    private boolean isDefault;

    Factory(TrustManagerFactory javas, Authorities authorities) {
      this.javas = javas;
      this.authorities = authorities;
    }

    @Override
    protected void engineInit(@Nullable KeyStore store) throws KeyStoreException {
      isDefault =
          System.getProperty("javax.net.ssl.trustStore") == null
              && (store == null || isJavas(store));
      if (!isDefault) {
        javas.init(store);
      }
    }

    /**
     * The default SSLContext hands Java's own store to any factory but Java's, in place of null.
     */
    private boolean isJavas(KeyStore store) throws KeyStoreException {
      return issuers(store).equals(issuers(null));
    }

    private Set<X509Certificate> issuers(@Nullable KeyStore store) throws KeyStoreException {
      javas.init(store);
      return Set.of(((X509TrustManager) javas.getTrustManagers()[0]).getAcceptedIssuers());
    }

    @Override
    protected void engineInit(ManagerFactoryParameters parameters)
        throws InvalidAlgorithmParameterException {
      isDefault = false;
      javas.init(parameters);
    }

    @Override
    protected TrustManager[] engineGetTrustManagers() {
      return isDefault ? new TrustManager[] {authorities} : javas.getTrustManagers();
    }
  }
}
