package dev.loam.maven;

import dev.loam.packager.Goals;
import dev.loam.packager.Login;
import java.io.IOException;
import java.util.Objects;
import javax.inject.Inject;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.RepositorySystemSession;
import org.eclipse.aether.repository.AuthenticationContext;
import org.eclipse.aether.repository.RemoteRepository;
import org.jspecify.annotations.Nullable;

/** Does what {@code release} does, and adds the release to a registry or a mirror. */
@Mojo(name = "publish", threadSafe = true)
@Execute(phase = LifecyclePhase.PACKAGE)
public final class PublishMojo extends ReleaseMojo {
  /**
   * The root of a static registry: a URL that takes PUT, or a directory. It needs a signing key.
   */
  @Parameter(property = "loam.registryUrl")
  private @Nullable String registryUrl;

  /** The root of a mirror: a URL that takes PUT, or a directory. */
  @Parameter(property = "loam.mirrorUrl")
  private @Nullable String mirrorUrl;

  /** The id of the server in settings.xml that has the credentials. */
  @Parameter(property = "loam.serverId", defaultValue = "loam")
  private String serverId;

  @Parameter(defaultValue = "${repositorySystemSession}", readonly = true)
  private RepositorySystemSession credentials;

  /** Is called by Maven. */
  @Inject
  public PublishMojo(RepositorySystem repositories) {
    super(repositories);
  }

  @Override
  void run(Goals goals) throws IOException {
    goals.publish(settings(), registryUrl, mirrorUrl, login());
  }

  /** Asks as the deploy plugin does, so that an encrypted password is decrypted. */
  private Login login() {
    String advice =
        "The credentials are those of the <server> in settings.xml whose id is " + serverId + ".";
    RemoteRepository.Builder server = new RemoteRepository.Builder(serverId, "default", "");
    server.setAuthentication(
        credentials.getAuthenticationSelector().getAuthentication(server.build()));
    try (AuthenticationContext found =
        AuthenticationContext.forRepository(credentials, server.build())) {
      return found == null
          ? new Login("", "", advice)
          : new Login(
              Objects.toString(found.get(AuthenticationContext.USERNAME), ""),
              Objects.toString(found.get(AuthenticationContext.PASSWORD), ""),
              advice);
    }
  }
}
