package dev.loam.reconciler.tfstate;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Bytes;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.LimitedFile;
import dev.loam.reconciler.record.StoredObject;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the managed objects of a {@code terraform.tfstate}. */
public final class TerraformState {
  private static final int MAX_MEBIBYTES = 256;
  private static final String WRONG_PLACE =
      "; check the directory and the workspace in which you ran terraform state pull";
  private static final Pattern MODULE_WORD = Pattern.compile("(?:^|(?<=\\.))module\\.");

  private static final Pattern KEY = Pattern.compile("\\[(\\d+|\"(?:[^\"\\\\]|\\\\.)*+\")]");
  private static final Pattern PROVIDER =
      Pattern.compile("^(.*)provider\\[\"[^\"]*/([^\"/]+)\"](?:\\.(.+))?$");

  private TerraformState() {}

  /**
   * One object of a Terraform state.
   *
   * @param resource its resource's address here, in which modules become part of the name
   * @param key its index or its key, or a null
   * @param provider its provider's name
   * @param alias that configuration's alias, or empty
   * @param declared its resource's address in Terraform, with no keys
   * @param dependencies the same for those that it depends on
   * @param sensitive the {@link dev.loam.engine.value.SecretPaths} that Terraform has marked
   */
  public record Entry(
      String resource,
      Value key,
      String provider,
      String alias,
      String declared,
      List<String> dependencies,
      Set<String> sensitive,
      StoredObject object) {
    /** Returns its address as an instance. */
    public String address() {
      return key.isNull() ? resource : resource + "[" + Json.print(key) + "]";
    }

    /**
     * Returns its address in a configuration that has an entry for each instance, with the key in
     * its name.
     */
    public String flatAddress() {
      return key.isNull() ? resource : resource + "_" + name(key.toString());
    }

    /** Returns its type. */
    public String type() {
      return resource.substring(0, resource.indexOf('.'));
    }
  }

  /** Returns each managed object. */
  public static List<Entry> read(Path file) {
    try {
      byte[] bytes = LimitedFile.read(file, MAX_MEBIBYTES);
      if (bytes.length == 0) {
        throw new IllegalArgumentException("it is empty" + WRONG_PLACE);
      }
      Value state = Json.parse(bytes);
      if (!state.hasEntries() || !state.get("version").equals(Value.of(4))) {
        throw new IllegalArgumentException(
            "it is not a state of format 4; get one with terraform state pull");
      }
      Map<String, Entry> objects = new TreeMap<>();
      Map<String, Value> owners = new HashMap<>();
      for (Value resource : state.get("resources").elements()) {
        for (Value instance :
            resource.get("mode").equals(Value.of("managed"))
                ? resource.get("instances").elements()
                : List.<Value>of()) {
          Entry entry = entry(resource, instance);
          if (instance.get("deposed").isPresent()) {
            throw new IllegalArgumentException(
                entry.address()
                    + " is in the middle of a replacement; finish that with Terraform first");
          }
          if (objects.put(entry.address(), entry) != null
              || !owners.computeIfAbsent(entry.resource(), any -> resource).equals(resource)) {
            throw new IllegalArgumentException(
                "two of its objects would both be "
                    + entry.resource()
                    + "; rename one with terraform state mv");
          }
        }
      }
      if (objects.isEmpty()) {
        throw new IllegalArgumentException("it has no resources" + WRONG_PLACE);
      }
      return List.copyOf(objects.values());
    } catch (IOException | IllegalArgumentException | IllegalStateException e) {
      throw Failure.of(
          "Cannot import " + file,
          e instanceof NoSuchFileException
              ? "there is no such file"
              : e instanceof FileSystemException ? e.toString() : String.valueOf(e.getMessage()));
    }
  }

  private static Entry entry(Value resource, Value instance) {
    String module = resource.get("module").isPresent() ? resource.get("module").asString() : "";
    String type = resource.get("type").asString();
    String own = resource.get("name").asString();
    Matcher provider =
        PROVIDER.matcher(
            resource.get("provider").isPresent() ? resource.get("provider").asString() : "");
    boolean named = provider.find();
    // A provider that a module configures for itself is another configuration, though it has no
    // alias.
    String alias =
        !named
            ? ""
            : name(MODULE_WORD.matcher(provider.group(1)).replaceAll("")
                    + Objects.toString(provider.group(3), ""))
                .replaceFirst("_$", "");
    Set<String> sensitive =
        SensitiveMarks.read(instance.get("sensitive_attributes"), instance.get("attributes"));
    return new Entry(
        type
            + "."
            + name(
                (module.isEmpty() ? "" : MODULE_WORD.matcher(module).replaceAll("") + "_") + own),
        instance.get("index_key"),
        named ? provider.group(2) : type.split("_", 2)[0],
        alias,
        (module.isEmpty() ? "" : KEY.matcher(module).replaceAll("") + ".") + type + "." + own,
        JsonValues.elements(instance.get("dependencies")).stream().map(Value::asString).toList(),
        sensitive,
        object(instance));
  }

  private static String name(String text) {
    return text.replaceAll("[\"\\]]", "").replaceAll("[^\\p{L}\\p{N}_-]", "_");
  }

  /** Returns the object that one instance of a resource has. */
  public static StoredObject object(Value instance) {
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
