package dev.loam.k8s.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.k8s.kind.Kind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Objects;

/** Names one object. The namespace is empty for a cluster-wide one. */
public record ObjectKey(Kind kind, String namespace, String name) {
  public static ObjectKey of(Kind kind, HasMetadata object) {
    return new ObjectKey(
        kind,
        Objects.toString(object.getMetadata().getNamespace(), ""),
        object.getMetadata().getName());
  }

  public static String secret(String namespace, String name) {
    return "Secret/" + namespace + "/" + name;
  }

  /** Returns a short name for some text, fit for a label. */
  public static String digest(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)), 0, 20);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }

  @Override
  public String toString() {
    return kind + "/" + namespace + "/" + name;
  }
}
