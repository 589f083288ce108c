package dev.loam.k8s.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.k8s.cluster.Cluster;
import dev.loam.reconciler.change.Change;
import dev.loam.reconciler.record.RecordJson;
import dev.loam.reconciler.record.ResourceRecord;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.slf4j.LoggerFactory;

/**
 * Records as the data of a state Secret. One that does not fit is cut into parts, each a Secret
 * that is written first and never changed. The state then has their names, under the record's key
 * and {@link #PARTS}.
 */
public final class RecordData {
  static final String KEY = "record.json.gz";

  /** A part has this label, with its state's name. */
  static final String PART_LABEL = "loam.dev/part-of";

  private static final String PARTS = ".parts";

  /** A Secret holds 1 MiB. This counts Base64 characters, so it is three quarters of that. */
  private static final int ROOM = 1 << 20;

  private static final int LARGEST_CHANGE = 400 << 10;

  private final Secrets secrets;

  RecordData(Secrets secrets) {
    this.secrets = secrets;
  }

  /**
   * Refuses arguments that would be a burden to etcd, since the state is written twice for each
   * change.
   */
  public static void checkFits(Change change) {
    if (compress(change.after().toString()).length > LARGEST_CHANGE) {
      throw Failure.of(
          "Too large",
          "Its arguments are over the limit of "
              + (LARGEST_CHANGE >> 10)
              + " KiB when compressed. Nothing was changed.");
    }
  }

  ResourceRecord read(Secret state) {
    String place = "Secret " + state.getMetadata().getName();
    StringBuilder encoded = new StringBuilder(state.getData().getOrDefault(KEY, ""));
    for (String name : parts(state, KEY)) {
      encoded.append(
          secrets
              .get(state.getMetadata().getNamespace(), name, false)
              .or(() -> secrets.get(state.getMetadata().getNamespace(), name, true))
              .orElseThrow(() -> damaged(place + " has a part " + name + ", which is missing"))
              .getData()
              .getOrDefault("part", ""));
    }
    try (InputStream in =
        new GZIPInputStream(
            new ByteArrayInputStream(Base64.getDecoder().decode(encoded.toString())))) {
      return RecordJson.parse(new String(in.readAllBytes(), UTF_8), place);
    } catch (IOException | IllegalArgumentException e) {
      throw damaged(place + " has no record that can be read");
    }
  }

  private static Failure damaged(String how) {
    return Failure.of("Damaged state", how + ". Nothing was changed; restore it from a backup.");
  }

  /**
   * Puts a record into a state that is yet to be written. If that takes parts, it writes those now.
   */
  void put(Secret state, String key, ResourceRecord record) {
    Map<String, String> data = state.getData();
    data.keySet().removeAll(List.of(key, key + PARTS));
    String encoded = Base64.getEncoder().encodeToString(compress(RecordJson.print(record)));
    if (encoded.length() + data.values().stream().mapToInt(String::length).sum() <= ROOM) {
      data.put(key, encoded);
      return;
    }
    List<String> names = new ArrayList<>();
    for (int at = 0; at < encoded.length(); at += ROOM) {
      String name = "loam-part-" + UUID.randomUUID();
      secrets.write(
          new SecretBuilder()
              .withType(Secrets.PRIVATE_TYPES + "state-part")
              .addToData("part", encoded.substring(at, Math.min(encoded.length(), at + ROOM)))
              .withNewMetadata()
              .withNamespace(state.getMetadata().getNamespace())
              .withName(name)
              .addToFinalizers(Secrets.FINALIZER)
              .addToLabels(PART_LABEL, state.getMetadata().getName())
              .endMetadata()
              .build());
      names.add(name);
    }
    data.put(
        key + PARTS, Base64.getEncoder().encodeToString(String.join("\n", names).getBytes(UTF_8)));
  }

  /**
   * Deletes the parts of one version of a state that the version in force does not have. One that
   * stays does no harm.
   */
  void dropParts(Secret unused, Optional<Secret> inForce) {
    List<String> needed = inForce.stream().flatMap(RecordData::parts).toList();
    try {
      parts(unused)
          .filter(name -> !needed.contains(name))
          .forEach(
              name ->
                  secrets
                      .get(unused.getMetadata().getNamespace(), name, false)
                      .ifPresent(secrets::delete));
    } catch (KubernetesClientException e) {
      LoggerFactory.getLogger(RecordData.class)
          .warn(
              "Cannot delete an old part of {}: {}",
              unused.getMetadata().getName(),
              Cluster.describe(e));
    }
  }

  static Stream<String> parts(Secret state) {
    return state.getData().keySet().stream()
        .filter(key -> key.endsWith(PARTS))
        .flatMap(key -> parts(state, key.substring(0, key.length() - PARTS.length())).stream());
  }

  private static List<String> parts(Secret state, String key) {
    return new String(
            Base64.getDecoder().decode(state.getData().getOrDefault(key + PARTS, "")), UTF_8)
        .lines()
        .toList();
  }

  private static byte[] compress(String text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
