package dev.loam.reconciler.tfstate;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.Bytes;
import dev.loam.engine.lifecycle.ResourceType;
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
import java.util.stream.Stream;

/**
 * The managed objects of a {@code terraform.tfstate}.
 *
 * @param lineage with the serial, what a backend needs in order to take a later version of the
 *     state
 */
public record TerraformState(String lineage, long serial, List<Entry> entries) {
  private static final int MAX_MEBIBYTES = 256;
  private static final String WRONG_PLACE =
      "; check the directory and the workspace in which you ran terraform state pull";
  private static final Pattern MODULE_WORD = Pattern.compile("(?:^|(?<=\\.))module\\.");

  private static final Pattern KEY = Pattern.compile("\\[(\\d+|\"(?:[^\"\\\\]|\\\\.)*+\")]");

  /**
   * A provider configuration: its module, its name as today or as before 0.13, and its alias with
   * any key.
   */
  private static final Pattern PROVIDER =
      Pattern.compile(
          "(?s)^((?:module\\..*?\\.)?)provider(?:\\[\"[^\"]*/([^\"/]+)\"]|\\.([\\w-]+))(?:\\.([\\w-]+)(\\[.*])?)?$");

  // Every field that Terraform and OpenTofu write. Another may be one that changes what an object's
  // entry means.
  private static final Set<String> STATE_FIELDS =
      Set.of(
          "version",
          "terraform_version",
          "serial",
          "lineage",
          "outputs",
          "resources",
          "check_results");
  private static final Set<String> RESOURCE_FIELDS =
      Set.of("module", "mode", "type", "name", "each", "provider", "instances");
  private static final Set<String> INSTANCE_FIELDS =
      Set.of(
          "index_key",
          "status",
          "deposed",
          "provider",
          "schema_version",
          "attributes",
          "attributes_flat",
          "sensitive_attributes",
          "private",
          "dependencies",
          "depends_on",
          "create_before_destroy",
          "skip_destroy",
          "identity",
          "identity_schema_version");

  /**
   * One object of a Terraform state.
   *
   * @param resource its resource's address here, in which modules become part of the name
   * @param key its index or its key, or a null
   * @param provider its provider's name
   * @param alias that configuration's alias, as in {@code eu} or {@code region["eu"]}, or empty
   * @param declared its resource's address in Terraform, with no keys
   * @param dependencies the same for those that it depends on
   * @param sensitive the {@link dev.loam.engine.value.SecretPaths} that Terraform has marked
   * @param skipDestroy whether OpenTofu would forget the object, and not destroy it
   */
  public record Entry(
      String resource,
      Value key,
      String provider,
      String alias,
      String declared,
      List<String> dependencies,
      Set<String> sensitive,
      boolean createBeforeDestroy,
      boolean skipDestroy,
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

    /**
     * Returns whether to protect it. A state does not say what had {@code prevent_destroy}, so
     * anything may have.
     */
    public boolean needsProtection(ResourceType of) {
      return !object.tainted() && (skipDestroy || !of.can(ResourceType.Ability.REPLACE_ON_DRIFT));
    }

    /** Returns its type. */
    public String type() {
      return resource.substring(0, resource.indexOf('.'));
    }
  }

  /** Reads a state, and refuses one that cannot be carried over whole. */
  public static TerraformState read(Path file) {
    try {
      byte[] bytes = LimitedFile.read(file, MAX_MEBIBYTES);
      if (bytes.length == 0) {
        throw new IllegalArgumentException("it is empty" + WRONG_PLACE);
      }
      Value state = Json.parse(bytes);
      if (state.hasEntries() && state.get("encrypted_data").isPresent()) {
        throw new IllegalArgumentException(
            "it is encrypted; get a plain copy with tofu state pull");
      }
      if (!state.hasEntries() || !state.get("version").equals(Value.of(4))) {
        throw new IllegalArgumentException(
            "it is not a state of format 4; get one with terraform state pull");
      }
      checkFields(state, STATE_FIELDS, "it");
      Map<String, Entry> objects = new TreeMap<>();
      Map<String, Value> owners = new HashMap<>();
      for (Value resource : JsonValues.elements(state.get("resources"))) {
        for (Value instance :
            resource.get("mode").equals(Value.of("managed"))
                ? resource.get("instances").elements()
                : List.<Value>of()) {
          Entry entry = entry(resource, instance);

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
      return new TerraformState(
          state.get("lineage").isPresent() ? state.get("lineage").asString() : "",
          state.get("serial").isPresent() ? state.get("serial").asNumber().longValue() : 0,
          List.copyOf(objects.values()));
    } catch (IOException | IllegalArgumentException | IllegalStateException e) {
      throw Failure.of(
          "Cannot import " + file,
          e instanceof NoSuchFileException
              ? "there is no such file"
              : e instanceof FileSystemException ? e.toString() : String.valueOf(e.getMessage()));
    }
  }

  private static void checkFields(Value object, Set<String> known, String owner) {
    object
        .entries()
        .forEach(
            (field, value) -> {
              if (!known.contains(field) && value.isPresent()) {
                throw new IllegalArgumentException(
                    owner
                        + " has the field "
                        + field
                        + ", which this Loam does not know, and would lose");
              }
            });
  }

  private static void check(Value resource, Value instance, String address) {
    checkFields(resource, RESOURCE_FIELDS, address);
    checkFields(instance, INSTANCE_FIELDS, address);
    if (instance.get("deposed").isPresent()) {
      throw new IllegalArgumentException(
          address + " is in the middle of a replacement; finish that with Terraform first");
    }
    if (instance.get("status").isPresent()
        && !List.of("", "tainted").contains(instance.get("status").asString())) {
      throw new IllegalArgumentException(
          address
              + " has the status "
              + instance.get("status")
              + ", which this Loam does not know");
    }
    if (!instance.get("attributes").hasEntries()) {
      throw new IllegalArgumentException(
          address
              + (instance.get("attributes_flat").isPresent()
                  ? " is stored as attributes_flat, by Terraform 0.11 or earlier"
                  : " has no attributes")
              + "; run terraform apply -refresh-only, and pull the state again");
    }
  }

  private static Entry entry(Value resource, Value instance) {
    String module = resource.get("module").isPresent() ? resource.get("module").asString() : "";
    String type = resource.get("type").asString();
    String own = resource.get("name").asString();
    Value key = instance.get("index_key");
    String address =
        (module.isEmpty() ? "" : module + ".")
            + type
            + "."
            + own
            + (key.isNull() ? "" : "[" + Json.print(key) + "]");
    check(resource, instance, address);
    // Under OpenTofu's provider for_each, each instance names its own.
    Value named =
        instance.get("provider").isPresent() ? instance.get("provider") : resource.get("provider");
    Matcher provider =
        PROVIDER.matcher(
            named.isPresent() ? named.asString() : "provider." + type.split("_", 2)[0]);
    if (!provider.matches()) {
      throw new IllegalArgumentException(
          address + " has the provider " + named + ", which this Loam cannot read");
    }
    // A provider that a module configures for itself is another configuration, though it has no
    // alias.
    String alias =
        (prefix(provider.group(1).replaceFirst("\\.$", ""))
                    + Objects.toString(provider.group(4), ""))
                .replaceFirst("_$", "")
            + Objects.toString(provider.group(5), "");
    return new Entry(
        type + "." + prefix(module) + name(own),
        key,
        Objects.toString(provider.group(2), provider.group(3)),
        alias,
        (module.isEmpty() ? "" : KEY.matcher(module).replaceAll("") + ".") + type + "." + own,
        Stream.of("dependencies", "depends_on")
            .flatMap(field -> JsonValues.elements(instance.get(field)).stream())
            .map(Value::asString)
            .toList(),
        SensitiveMarks.read(instance.get("sensitive_attributes"), instance.get("attributes")),
        instance.get("create_before_destroy").equals(Value.of(true)),
        instance.get("skip_destroy").equals(Value.of(true)),
        object(instance));
  }

  /**
   * Returns what the names of a module's resources start with here: {@code team_red_} for {@code
   * module.team["red"]}.
   */
  public static String prefix(String module) {
    return module.isEmpty() ? "" : name(MODULE_WORD.matcher(module).replaceAll("") + "_");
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
