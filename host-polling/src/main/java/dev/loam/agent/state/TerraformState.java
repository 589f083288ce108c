package dev.loam.agent.state;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Bytes;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.LimitedFile;
import dev.loam.reconciler.StoredObject;
import dev.loam.schema.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/** Reads the managed objects of a {@code terraform.tfstate}. */
public final class TerraformState {
  private static final int MAX_MEBIBYTES = 256;
  private static final Pattern MODULE_WORD = Pattern.compile("(?:^|(?<=\\.))module\\.");

  private TerraformState() {}

  /**
   * Returns each object by its address here, in which modules and an instance key become part of
   * the name.
   */
  public static Map<String, StoredObject> read(Path file) {
    try {
      Value state = Json.parse(LimitedFile.read(file, MAX_MEBIBYTES));
      if (!state.hasEntries() || !state.get("version").equals(Value.of(4))) {
        throw new IllegalArgumentException(
            "it is not a state of format 4; get one with terraform state pull");
      }
      Map<String, StoredObject> objects = new TreeMap<>();
      state.get("resources").elements().stream()
          .filter(resource -> resource.get("mode").equals(Value.of("managed")))
          .forEach(
              resource ->
                  resource
                      .get("instances")
                      .elements()
                      .forEach(
                          instance -> {
                            String address = address(resource, instance);
                            if (instance.get("deposed").isPresent()) {
                              throw new IllegalArgumentException(
                                  address
                                      + " is in the middle of a replacement; finish that with"
                                      + " Terraform first");
                            }
                            if (objects.put(address, object(instance)) != null) {
                              throw new IllegalArgumentException(
                                  "two of its objects would both be "
                                      + address
                                      + "; rename one with terraform state mv");
                            }
                          }));
      return objects;
    } catch (IOException | IllegalArgumentException | IllegalStateException e) {
      throw Failure.of(
          "Cannot import " + file,
          e instanceof IOException ? e.toString() : String.valueOf(e.getMessage()));
    }
  }

  private static String address(Value resource, Value instance) {
    String module =
        resource.get("module").isPresent()
            ? MODULE_WORD.matcher(resource.get("module").asString()).replaceAll("") + "_"
            : "";
    String key = instance.get("index_key").isPresent() ? "_" + instance.get("index_key") : "";
    return resource.get("type").asString()
        + "."
        + (module + resource.get("name").asString() + key)
            .replaceAll("[\"\\]]", "")
            .replaceAll("[^\\p{L}\\p{N}_-]", "_");
  }

  private static StoredObject object(Value instance) {
    ToLongFunction<String> version =
        name -> instance.get(name).isPresent() ? instance.get(name).asNumber().longValue() : 0;
    Bytes privateData =
        instance.get("private").isPresent()
            ? Bytes.of(Base64.getDecoder().decode(instance.get("private").asString()))
            : Bytes.EMPTY;
    return new StoredObject(
        version.applyAsLong("schema_version"),
        Json.print(Value.object(instance.get("attributes").entries())),
        privateData,
        version.applyAsLong("identity_schema_version"),
        Json.print(instance.get("identity")),
        instance.get("status").equals(Value.of("tainted"))
            ? Set.of(StoredObject.Mark.TAINTED)
            : Set.of(),
        Optional.empty(),
        Optional.empty());
  }
}
