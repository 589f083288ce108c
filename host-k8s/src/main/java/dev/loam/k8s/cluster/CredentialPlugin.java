package dev.loam.k8s.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.diagnostic.Failure;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;

/**
 * Runs the program in a kubeconfig's {@code exec}. The client's own runner mixes the program's
 * warnings into its answer, logs that answer, and goes on with no credential if it fails.
 */
final class CredentialPlugin {
  private static final int MINUTES = 2;
  private static final KubernetesSerialization JSON = new KubernetesSerialization();

  private final ExecConfig exec;
  private final Path kubeconfig;
  private final Config config;
  private final io.fabric8.kubernetes.api.model.Cluster cluster;

  CredentialPlugin(
      ExecConfig exec,
      Path kubeconfig,
      Config config,
      io.fabric8.kubernetes.api.model.Cluster cluster) {
    this.exec = exec;
    this.kubeconfig = kubeconfig;
    this.config = config;
    this.cluster = cluster;
  }

  Credential run() {
    if (exec.getCommand() == null || exec.getApiVersion() == null) {
      throw Failure.of("Invalid kubeconfig " + kubeconfig, "exec needs command and apiVersion.");
    }
    String printed = output(start());
    try {
      return parse(JSON.unmarshal(printed, GenericKubernetesResource.class));
    } catch (Failure e) {
      throw e;
    } catch (RuntimeException | IOException | GeneralSecurityException e) {
      // The parser's message may quote the credential.
      throw failed("It printed no valid ExecCredential (" + e.getClass().getSimpleName() + ").");
    }
  }

  // The launcher picks the console that is null without a terminal.
  @SuppressWarnings("SystemConsoleNull")
  private Process start() {
    boolean interactive = System.console() != null && !"Never".equals(exec.getInteractiveMode());
    if (!interactive && "Always".equals(exec.getInteractiveMode())) {
      throw failed("Its interactiveMode is Always, and there is no terminal.");
    }
    String program = exec.getCommand();
    List<String> command = new ArrayList<>(exec.getArgs());
    command.add(
        0,
        program.contains("/") || program.contains(File.separator)
            ? kubeconfig.toAbsolutePath().resolveSibling(program).toString()
            : program);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectError(Redirect.INHERIT)
            .redirectInput(interactive ? Redirect.INHERIT : Redirect.PIPE);
    exec.getEnv()
        .forEach(
            each ->
                builder
                    .environment()
                    .put(each.getName(), each.getValue() == null ? "" : each.getValue()));
    try {
      builder.environment().put("KUBERNETES_EXEC_INFO", request(interactive));
      Process process = builder.start();
      process.getOutputStream().close();
      return process;
    } catch (IOException e) {
      throw failed(
          e.getMessage()
              + "."
              + (exec.getInstallHint() == null ? "" : " " + exec.getInstallHint()));
    }
  }

  private String request(boolean interactive) throws IOException {
    Map<String, Object> spec = new HashMap<>(Map.of("interactive", interactive));
    if (Boolean.TRUE.equals(exec.getProvideClusterInfo())) {
      Map<String, Object> about = new HashMap<>();
      about.put("server", cluster.getServer());
      about.put("tls-server-name", cluster.getTlsServerName());
      about.put("insecure-skip-tls-verify", cluster.getInsecureSkipTlsVerify());
      about.put("proxy-url", cluster.getProxyUrl());
      about.put(
          "certificate-authority-data",
          config.getCaCertData() != null || config.getCaCertFile() == null
              ? config.getCaCertData()
              : base64(Files.readString(Path.of(config.getCaCertFile()))));
      Optional.ofNullable(cluster.getExtensions()).orElse(List.of()).stream()
          .filter(each -> "client.authentication.k8s.io/exec".equals(each.getName()))
          .forEach(each -> about.put("config", each.getExtension()));
      about.values().removeIf(value -> value == null);
      spec.put("cluster", about);
    }
    return JSON.asJson(
        Map.of("apiVersion", exec.getApiVersion(), "kind", "ExecCredential", "spec", spec));
  }

  private String output(Process process) {
    FutureTask<String> printed =
        new FutureTask<>(
            () -> {
              byte[] bytes = process.getInputStream().readAllBytes();
              process.waitFor();
              return new String(bytes, UTF_8);
            });
    Thread reader = new Thread(printed, "loam-credential-plugin");
    reader.setDaemon(true);
    reader.start();
    try {
      String text = printed.get(MINUTES, TimeUnit.MINUTES);
      if (process.exitValue() != 0) {
        throw failed("It ended with status " + process.exitValue() + ".");
      }
      return text;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw failed("It was interrupted.");
    } catch (ExecutionException | TimeoutException e) {
      throw failed("It gave no answer within " + MINUTES + " minutes.");
    } finally {
      if (process.isAlive()) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
      }
    }
  }

  private Credential parse(GenericKubernetesResource answer)
      throws IOException, GeneralSecurityException {
    if (!exec.getApiVersion().equals(answer.getApiVersion())
        || !"ExecCredential".equals(answer.getKind())) {
      throw failed("It must print an ExecCredential of " + exec.getApiVersion() + ".");
    }
    Optional<String> token = status(answer, "token");
    Optional<String> certificate = status(answer, "clientCertificateData");
    Optional<String> key = status(answer, "clientKeyData");
    if (certificate.isPresent() != key.isPresent() || (token.isEmpty() && key.isEmpty())) {
      throw failed("It must return a token, or a certificate with its key.");
    }
    Instant expires =
        status(answer, "expirationTimestamp")
            .map(time -> OffsetDateTime.parse(time).toInstant())
            .orElse(Instant.MAX);
    return new Credential(
        token,
        key.isPresent() ? Optional.of(tls(certificate.orElseThrow(), key.get())) : Optional.empty(),
        expires,
        expires);
  }

  private static Optional<String> status(GenericKubernetesResource answer, String field) {
    return Optional.ofNullable(answer.<String>get("status", field))
        .map(String::strip)
        .filter(text -> !text.isEmpty());
  }

  private SSLContext tls(String certificate, String key)
      throws IOException, GeneralSecurityException {
    Config identity = Config.empty();
    identity.setClientCertData(base64(certificate));
    identity.setClientKeyData(base64(key));
    identity.setClientKeyAlgo(
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(certificate.getBytes(UTF_8)))
            .getPublicKey()
            .getAlgorithm());
    return SSLUtils.sslContext(SSLUtils.keyManagers(identity), SSLUtils.trustManagers(config));
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  private Failure failed(String why) {
    return Failure.of("The credential plugin " + exec.getCommand() + " failed", why);
  }
}
