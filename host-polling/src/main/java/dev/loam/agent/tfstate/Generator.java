package dev.loam.agent.tfstate;

import static java.util.Objects.requireNonNull;

import dev.loam.agent.config.reference.Address;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.value.Documents;
import dev.loam.engine.value.JsonObject;
import dev.loam.engine.value.SecretPaths;
import dev.loam.expressions.yaml.Yaml;
import dev.loam.reconciler.Adoption;
import dev.loam.reconciler.record.Policy;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.reconciler.tfstate.StateArguments;
import dev.loam.reconciler.tfstate.TerraformState;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes the configuration for the objects of a Terraform state, and their records. */
public final class Generator {
  /**
   * A configuration and what goes with it.
   *
   * @param secrets the value of each of its variables, all of which are sensitive
   */
  public record Result(
      String text, Map<String, Value> secrets, Map<String, ResourceRecord> records) {}

  private final Function<TerraformState.Entry, ProviderSource> providers;
  private final String file;

  private final Map<String, Value> secrets = new TreeMap<>();
  private final Map<String, Value> locals = new TreeMap<>();
  private final Map<String, Set<String>> aliases = new TreeMap<>();
  private final Map<String, ResourceRecord> records = new TreeMap<>();
  private final Map<String, List<TerraformState.Entry>> byDeclared;
  private final Map<String, Boolean> counted = new HashMap<>();
  private final Map<Value, String> variables = new HashMap<>();
  private final StateArguments stored;
  private final References references;

  private Generator(
      List<TerraformState.Entry> entries,
      Function<TerraformState.Entry, ProviderSource> providers,
      String file) {
    this.providers = providers;
    this.file = file;
    stored = new StateArguments(entries, providers);
    byDeclared = entries.stream().collect(Collectors.groupingBy(TerraformState.Entry::declared));
    references = new References(stored, byDeclared);
  }

  /** Returns the configuration, which is to be saved under a file name. */
  public static Result generate(
      List<TerraformState.Entry> entries,
      Function<TerraformState.Entry, ProviderSource> providers,
      String file) {
    Generator generator = new Generator(entries, providers, file);
    try (generator.stored) {
      return generator.all(entries);
    }
  }

  private Result all(List<TerraformState.Entry> entries) {

    Map<String, Map<String, Value>> resources = new TreeMap<>();
    entries.stream()
        .collect(
            Collectors.groupingBy(
                TerraformState.Entry::resource, TreeMap::new, Collectors.toList()))
        .forEach(
            (address, instances) ->
                resources
                    .computeIfAbsent(instances.get(0).type(), any -> new TreeMap<>())
                    .put(address.substring(address.indexOf('.') + 1), resource(instances)));
    Map<String, Object> settings = new TreeMap<>();
    aliases.forEach(
        (name, all) ->
            settings.put(
                name,
                all.equals(Set.of(""))
                    ? Map.of()
                    : all.stream()
                        .map(alias -> alias.isEmpty() ? Map.of() : Map.of("alias", alias))
                        .toList()));
    settings.remove("terraform");
    Map<String, Object> declared = new TreeMap<>();
    secrets.keySet().forEach(name -> declared.put(name, Map.of("sensitive", true)));
    String text =
        section("provider", settings)
            + section("variable", declared)
            + section("locals", locals)
            + Yaml.print(Value.fromJava(Map.of("resource", resources)));
    return new Result(
        "# A Terraform state has no provider settings. Fill them in, or give them in the"
            + " environment.\n"
            + text,
        secrets,
        records);
  }

  private static String section(String name, Map<String, ?> content) {
    return content.isEmpty() ? "" : Yaml.print(Value.fromJava(Map.of(name, content))) + "\n";
  }

  private Value resource(List<TerraformState.Entry> unordered) {
    TerraformState.Entry first = unordered.get(0);
    boolean counts = counts(first);
    List<TerraformState.Entry> instances =
        counts
            ? unordered.stream()
                .sorted(Comparator.comparing(entry -> entry.key().asNumber()))
                .toList()
            : unordered;
    ProviderSource source = providers.apply(first);
    boolean protect =
        instances.stream().allMatch(entry -> !entry.object().tainted())
            && instances.stream().anyMatch(entry -> entry.needsProtection(stored.type(entry)));
    boolean createsFirst = instances.stream().anyMatch(TerraformState.Entry::createBeforeDestroy);
    boolean keep = instances.stream().anyMatch(TerraformState.Entry::skipDestroy);
    List<TerraformState.Entry> needed =
        instances.stream()
            .flatMap(entry -> entry.dependencies().stream())
            .distinct()
            .filter(other -> !other.equals(first.declared()))
            .flatMap(other -> byDeclared.getOrDefault(other, List.of()).stream())
            .toList();
    Set<String> edges = needed.stream().map(this::address).collect(Collectors.toUnmodifiableSet());
    List<Value> arguments = new ArrayList<>();
    Set<String> referenced = new HashSet<>();
    for (TerraformState.Entry entry : instances) {
      Set<String> sensitive = new HashSet<>();
      aliases.computeIfAbsent(source.name(), any -> new TreeSet<>()).add(entry.alias());
      String provider = source.name() + (entry.alias().isEmpty() ? "" : "." + entry.alias());
      Value given = arguments(entry, sensitive, referenced);
      arguments.add(entry.alias().isEmpty() ? given : given.with("provider", literal(provider)));
      sensitive.addAll(SecretPaths.inside(entry.sensitive(), sensitive));
      records.put(
          address(entry),
          Adoption.unchecked(
              entry.type(),
              provider,
              source.schema().version(),
              new Policy(
                  edges,
                  protect,
                  false,
                  createsFirst,
                  keep ? Policy.OnRemove.KEEP : Policy.OnRemove.DESTROY,
                  sensitive,
                  file),
              entry.object()));
    }

    Map<String, Value> body = new TreeMap<>();
    List<Map<String, Value>> own =
        instances.stream().<Map<String, Value>>map(any -> new TreeMap<>()).toList();
    for (String name :
        arguments.stream().flatMap(each -> each.entries().keySet().stream()).distinct().toList()) {
      List<Value> values = arguments.stream().map(each -> each.get(name)).toList();
      if (values.stream().distinct().count() == 1) {
        body.put(name, values.get(0));
      } else if (counts) {
        String local = unused(first.resource() + "_" + name, locals.keySet());
        locals.put(local, Value.tuple(values));
        body.put(name, Value.of("${{ local." + local + "[count.index] }}"));
      } else {
        IntStream.range(0, values.size()).forEach(i -> own.get(i).put(name, values.get(i)));
        body.put(name, Value.of("${{ each.value." + name + " }}"));
      }
    }
    if (counts) {
      body.put("count", Value.of(instances.size()));
    } else if (first.key().isPresent()) {
      body.put(
          "for_each",
          Value.object(
              IntStream.range(0, instances.size())
                  .boxed()
                  .collect(
                      Collectors.toMap(
                          i -> JsonValues.bare(instances.get(i).key()),
                          i -> Value.object(own.get(i))))));
    }
    List<String> unreferenced =
        needed.stream()
            .map(TerraformState.Entry::resource)
            .filter(other -> !referenced.contains(other))
            .distinct()
            .sorted()
            .toList();
    if (!unreferenced.isEmpty()) {
      body.put("depends_on", Value.fromJava(unreferenced));
    }
    if (protect || createsFirst || keep) {
      body.put(
          "lifecycle",
          new JsonObject()
              .put("prevent_destroy", protect ? true : null)
              .put("create_before_destroy", createsFirst ? true : null)
              .put("on_remove", keep ? "keep" : null)
              .build());
    }
    return Value.object(body);
  }

  /** Indexes with a gap in them cannot be a count, and become the keys of a for_each. */
  private boolean counts(TerraformState.Entry entry) {
    return entry.key().isPresent()
        && entry.key().kind() == Type.Kind.NUMBER
        && counted.computeIfAbsent(
            entry.resource(),
            resource -> {
              List<TerraformState.Entry> siblings =
                  requireNonNull(byDeclared.get(entry.declared())).stream()
                      .filter(other -> other.resource().equals(resource))
                      .toList();
              return siblings.stream()
                  .allMatch(
                      other ->
                          other.key().isPresent()
                              && other.key().kind() == Type.Kind.NUMBER
                              && other.key().asNumber().intValue() < siblings.size());
            });
  }

  private String address(TerraformState.Entry entry) {
    return entry.key().isNull() || counts(entry)
        ? entry.address()
        : Address.of(entry.resource(), Value.of(JsonValues.bare(entry.key())));
  }

  /**
   * Returns an object's arguments as they are to be written, and adds the paths of those that are
   * secret, and the resources that they refer to.
   */
  private Value arguments(
      TerraformState.Entry entry, Set<String> sensitive, Set<String> referenced) {
    Value config = stored.of(entry);
    Set<String> paths = new HashSet<>(entry.sensitive());
    paths.addAll(SecretPaths.marked(stored.type(entry).schema(), config, ""));
    return StateArguments.replace(
        StateArguments.Place.ROOT,
        config,
        (place, value) -> {
          boolean isSecret = stored.isSecret(paths, place.path(), value);
          if (isSecret) {
            sensitive.add(place.path());
          }
          Optional<References.Source> source =
              Documents.isText(value)
                  ? references.find(entry, place, value.asString(), isSecret)
                  : Optional.empty();
          if (source.isPresent()) {
            referenced.add(source.get().entry().resource());
            return Optional.of(
                Value.of(
                    "${{ "
                        + address(source.get().entry())
                        + "."
                        + source.get().attribute()
                        + " }}"));
          }
          if (!isSecret) {
            return Optional.of(value)
                .filter(Documents::isText)
                .map(text -> literal(text.asString()));
          }
          String name =
              variables.computeIfAbsent(
                  value, any -> unused(entry.flatAddress() + "_" + place.path(), secrets.keySet()));
          secrets.put(name, value);
          return Optional.of(Value.of("${{ var." + name + " }}"));
        });
  }

  /** Text stays text, even where it looks like a reference. */
  private static Value literal(String text) {
    return Value.of(text.replace("${{", "$${{"));
  }

  private static String unused(String wanted, Set<String> taken) {
    String name = wanted.replaceAll("[^A-Za-z0-9_]", "_");
    String free = name;
    for (int i = 2; taken.contains(free); i++) {
      free = name + "_" + i;
    }
    return free;
  }
}
