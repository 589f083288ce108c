package dev.loam.k8s.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.reconciler.Change;
import dev.loam.reconciler.RecordJson;
import dev.loam.reconciler.ResourceRecord;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** A record as the data of a Secret. */
final class RecordData {
  static final String KEY = "record.json.gz";

  /** A Secret holds 1 MiB. A replacement stores two objects, and results are yet to come. */
  private static final int LARGEST_CHANGE = 400 << 10;

  private RecordData() {}

  /** Refuses a change whose outcome might not fit. */
  static void checkFits(Change change) {
    if (compress(change.after().toString()).length > LARGEST_CHANGE) {
      throw Failure.of(
          "Too large",
          "Its arguments are over "
              + (LARGEST_CHANGE >> 10)
              + " KiB when compressed, so its state might not fit in a Secret. Nothing was"
              + " changed.");
    }
  }

  static ResourceRecord read(Secret stored) {
    String place = "Secret " + stored.getMetadata().getName();
    try (InputStream in =
        new GZIPInputStream(
            new ByteArrayInputStream(
                Base64.getDecoder().decode(stored.getData().getOrDefault(KEY, ""))))) {
      return RecordJson.parse(new String(in.readAllBytes(), UTF_8), place);
    } catch (IOException e) {
      throw Failure.of(
          "Damaged state",
          place
              + " has no record that can be read. Nothing was changed; restore it from a backup.");
    }
  }

  static String encode(ResourceRecord record) {
    return Base64.getEncoder().encodeToString(compress(RecordJson.print(record)));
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
