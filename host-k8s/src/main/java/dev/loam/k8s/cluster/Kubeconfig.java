package dev.loam.k8s.cluster;

import dev.loam.engine.diagnostic.Failure;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.AuthInfoBuilder;
import io.fabric8.kubernetes.api.model.Context;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedCluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One reading of one context.
 *
 * @param files where it was read, or nothing for a Pod's service account
 */
record Kubeconfig(
    List<Path> files,
    String context,
    Config config,
    AuthInfo user,
    io.fabric8.kubernetes.api.model.Cluster cluster) {
  private static final Duration FRESH = Duration.ofMinutes(1);

  static Kubeconfig read(Optional<Path> file, Map<String, String> environment) {
    String listed = environment.getOrDefault("KUBECONFIG", "");
    List<Path> files =
        file.map(List::of)
            .orElseGet(
                () ->
                    (listed.isEmpty()
                            ? Config.getKubeconfigFilenames().stream()
                            : Stream.of(listed.split(File.pathSeparator)))
                        .map(Path::of)
                        .filter(path -> path.toFile().length() > 0 && Files.isRegularFile(path))
                        .toList());
    // With nothing configured the client would try a default host name.
    if (files.isEmpty() && !environment.containsKey("KUBERNETES_SERVICE_HOST")) {
      throw noCluster();
    }
    return read(files, Optional.empty());
  }

  /** Reads the same context again, whichever is now the current one. */
  Kubeconfig again() {
    Kubeconfig now = read(files, Optional.of(context));
    if (!now.config.getMasterUrl().equals(config.getMasterUrl())) {
      throw Failure.of(
          "The context " + context + " now names another server", "Restart to connect to it.");
    }
    return now;
  }

  private static Kubeconfig read(List<Path> files, Optional<String> pinned) {
    if (files.isEmpty()) {
      Config pod = Config.autoConfigure(null);
      // Else each copy of it would be configured anew.
      pod.setAutoConfigure(false);
      return new Kubeconfig(
          files, "", pod, new AuthInfo(), new io.fabric8.kubernetes.api.model.Cluster());
    }
    var parsed = files.stream().map(Kubeconfig::parse).toList();
    String name =
        pinned
            .or(
                () ->
                    parsed.stream()
                        .map(file -> file.getCurrentContext())
                        .filter(Kubeconfig::isSet)
                        .findFirst())
            .orElseThrow(Kubeconfig::noCluster);
    Context context =
        first(
            "context",
            name,
            parsed.stream().map(file -> file.getContexts()),
            NamedContext::getName,
            NamedContext::getContext);
    var cluster =
        first(
            "cluster",
            context.getCluster(),
            parsed.stream().map(file -> file.getClusters()),
            NamedCluster::getName,
            NamedCluster::getCluster);
    if (!isSet(cluster.getServer())) {
      throw Failure.of("No cluster", "The cluster " + context.getCluster() + " has no server.");
    }
    AuthInfo entry =
        isSet(context.getUser())
            ? first(
                "user",
                context.getUser(),
                parsed.stream().map(file -> file.getUsers()),
                NamedAuthInfo::getName,
                NamedAuthInfo::getUser)
            : new AuthInfo();
    AuthInfo user = new AuthInfoBuilder(entry).build();
    // Else merging would run the plugin.
    entry.setExec(null);
    Config config = Config.empty();
    KubeConfigUtils.merge(
        config, name, parsed.toArray(io.fabric8.kubernetes.api.model.Config[]::new));
    impersonate(config, user);
    Config.configFromSysPropsOrEnvVars(config);
    return new Kubeconfig(files, name, config, user, cluster);
  }

  private static io.fabric8.kubernetes.api.model.Config parse(Path file) {
    try {
      return KubeConfigUtils.parseConfig(file.toAbsolutePath().toFile());
    } catch (RuntimeException e) {
      // The parser's message may quote a token.
      throw Failure.of(
          "Cannot read the kubeconfig " + file,
          "It is missing or malformed (" + e.getClass().getSimpleName() + ").");
    }
  }

  /** The first file that has a name decides what it means. */
  private static <N, T> T first(
      String kind,
      String name,
      Stream<List<N>> lists,
      Function<N, String> nameOf,
      Function<N, T> content) {
    return lists
        .filter(Objects::nonNull)
        .flatMap(List::stream)
        .filter(entry -> Objects.equals(nameOf.apply(entry), name))
        .map(content)
        .filter(Objects::nonNull)
        .findFirst()
        .orElseThrow(
            () -> Failure.of("Invalid kubeconfig", "It has no " + kind + " named " + name + "."));
  }

  private static void impersonate(Config config, AuthInfo user) {
    if (isSet(user.getAs())) {
      config.setImpersonateUsername(user.getAs());
      config.setImpersonateGroups(user.getAsGroups().toArray(String[]::new));
      config.setImpersonateExtras(user.getAsUserExtra());
      if (isSet(user.getAsUid())) {
        config.setCustomHeaders(Map.of("Impersonate-Uid", user.getAsUid()));
      }
    }
  }

  /** A token file comes before a token, and either, or a certificate, before a plugin. */
  Credential credential(Instant now) {
    Optional<String> token =
        isSet(user.getTokenFile())
            ? Optional.of(tokenFromFile())
            : Optional.ofNullable(config.getAutoOAuthToken())
                .map(String::strip)
                .filter(Kubeconfig::isSet);
    return token.isPresent()
            || user.getExec() == null
            || isSet(user.getClientCertificate())
            || isSet(user.getClientCertificateData())
        ? new Credential(token, Optional.empty(), now.plus(FRESH), Instant.MAX)
        : new CredentialPlugin(
                user.getExec(), config.getFileWithAuthInfo().toPath(), config, cluster)
            .run();
  }

  private String tokenFromFile() {
    Path file = config.getFileWithAuthInfo().toPath().resolveSibling(user.getTokenFile());
    String token;
    try {
      token = Files.readString(file).strip();
    } catch (IOException e) {
      token = "";
    }
    if (token.isEmpty()) {
      throw Failure.of("Cannot read the tokenFile " + file, "It is missing, empty or unreadable.");
    }
    return token;
  }

  private static boolean isSet(@Nullable String text) {
    return text != null && !text.isEmpty();
  }

  private static Failure noCluster() {
    return Failure.of(
        "No cluster", "Set KUBECONFIG or --kubeconfig to a file with a current context.");
  }

  @Override
  public String toString() {
    return "the context " + context;
  }
}
