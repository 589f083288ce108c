package dev.loam.launcher;

import java.security.InvalidAlgorithmParameterException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.Security;
import java.util.List;
import java.util.Map;
import javax.net.ssl.ManagerFactoryParameters;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.TrustManagerFactorySpi;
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
      isDefault = store == null && System.getProperty("javax.net.ssl.trustStore") == null;
      if (!isDefault) {
        javas.init(store);
      }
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
