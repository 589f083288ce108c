package dev.loam.packager;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.value.Json;
import dev.loam.engine.value.JsonObject;
import dev.loam.schema.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The layout of a provider registry that is only static files. */
final class Registry {
  static final List<String> PROTOCOLS = List.of("6.0");

  /**
   * It is relative to the discovery document, so a host may redirect to a registry under any path.
   */
  private static final Value PROVIDERS = Value.of("../v1/providers/");

  private Registry() {}

  static Publication of(
      String address,
      String version,
      List<Archive> archives,
      Path checksums,
      Signing.Signature signature) {
    String provider = "v1/providers" + address.substring(address.indexOf('/')) + "/";
    String directory = provider + version + "/";
    String sums = checksums.getFileName().toString();
    Publication registry = new Publication(version);

    // A signature has its time in it, so each is different.
    registry.replaceable(directory + sums + ".sig", signature.content());
    Value key =
        new JsonObject()
            .put("key_id", signature.keyId())
            .put("ascii_armor", signature.publicKey())
            .build();
    List<Value> platforms = new ArrayList<>();
    for (Archive archive : archives) {
      String[] parts = archive.platform().split("_", 2);
      platforms.add(new JsonObject().put("os", parts[0]).put("arch", parts[1]).build());
      registry.permanent(directory + archive.name(), archive.zip());
      Value download =
          new JsonObject()
              .put("protocols", PROTOCOLS)
              .put("os", parts[0])
              .put("arch", parts[1])
              .put("filename", archive.name())
              .put("download_url", "../../" + archive.name())
              .put("shasums_url", "../../" + sums)
              .put("shasums_signature_url", "../../" + sums + ".sig")
              .put("shasum", archive.sha256())
              .put("signing_keys", Map.of("gpg_public_keys", List.of(key)))
              .build();
      registry.replaceable(
          directory + "download/" + parts[0] + "/" + parts[1],
          Json.printIndented(download).getBytes(UTF_8));
    }
    registry.permanent(directory + sums, checksums);
    Value entry =
        new JsonObject()
            .put("version", version)
            .put("protocols", PROTOCOLS)
            .put("platforms", platforms)
            .build();
    registry.index(provider + "versions", old -> adding(old, entry));
    registry.index(".well-known/terraform.json", Registry::discovery);
    return registry;
  }

  private static Value adding(Value index, Value entry) {
    List<Value> versions =
        new ArrayList<>(
            index.get("versions").isNull() ? List.of() : index.get("versions").elements());
    versions.removeIf(other -> other.get("version").equals(entry.get("version")));
    versions.add(entry);
    return index.with("versions", JsonObject.valueOf(versions));
  }

  private static Value discovery(Value old) {
    Value known = old.get("providers.v1");
    if (known.isNull()) {
      return old.with("providers.v1", PROVIDERS);
    }
    if (!known.asString().matches("(.*/)?v1/providers/?")) {
      throw new IllegalStateException("it names another provider registry, at " + known);
    }
    return old;
  }
}
