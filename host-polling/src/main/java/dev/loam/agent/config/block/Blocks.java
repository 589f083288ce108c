package dev.loam.agent.config.block;

import static java.util.Objects.requireNonNull;

import dev.loam.agent.config.reference.Address;
import dev.loam.agent.config.reference.Compiler;
import dev.loam.agent.config.reference.Declaration;
import dev.loam.agent.config.reference.Instances;
import dev.loam.agent.config.reference.Keyed;
import dev.loam.agent.config.reference.Names;
import dev.loam.agent.config.reference.Operand;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.value.Documents;
import dev.loam.expressions.Expression;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.expressions.yaml.Syntax;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes the blocks of declarations: one for each instance, one for a collection that the graph must
 * evaluate, and one for {@linkplain Address#all all instances} of a resource that another depends
 * on as a whole.
 */
public final class Blocks {
  static final List<String> META_ARGUMENTS =
      List.of("provider", "depends_on", "lifecycle", Declaration.FOR_EACH, Declaration.COUNT);
  private static final Schema COLLECTION =
      Schema.builder().add(Attribute.of(Instances.VALUE, Type.DYNAMIC)).build();

  /** The resources with {@code prevent_destroy}, even those that have no instances. */
  public final Set<String> protectedResources = new HashSet<>();

  private final Compiler compiler;
  private final Names names;
  private final Map<String, ProviderBlock> providers;
  private final Map<String, String> imports;
  private final Set<String> wholes = new HashSet<>();
  private int made;

  /** Takes the import id of each address that has one. */
  public Blocks(
      Compiler compiler, Map<String, ProviderBlock> providers, Map<String, String> imports) {
    this.compiler = compiler;
    this.providers = providers;
    this.imports = imports;
    names = compiler.names;
  }

  public List<Block> of(Declaration declared) {
    Syntax.Mapping given = declared.given();
    // Checked together, so that a misspelt depends_on is suggested too.
    given.allowing(
        Stream.concat(
                META_ARGUMENTS.stream(), declared.schema().type().attributes().keySet().stream())
            .toList(),
        declared.type());
    if (declared.counts() && given.entries().containsKey(Declaration.FOR_EACH)) {
      throw declared.place().mistake(declared.address() + " has both count and for_each; keep one");
    }
    Instances all = compiler.expansion.instances(declared.address(), declared.place());
    made += all.isSingle() ? 0 : all.byKey().size();
    if (made > Keyed.MAX_INSTANCES) {
      throw declared
          .place()
          .mistake("the configuration is past the limit of " + Keyed.MAX_INSTANCES + " instances");
    }

    boolean data = declared.category() == Category.DATA_SOURCE;
    LifecycleOptions options =
        given.get("lifecycle").isEmpty()
            ? LifecycleOptions.DEFAULT
            : LifecycleOptions.read(given.blockAt("lifecycle"), declared.schema(), data);
    if (options.preventDestroy()) {
      protectedResources.add(declared.address());
    }
    Set<String> shared = new TreeSet<>();
    given
        .get("depends_on")
        .ifPresent(
            addresses ->
                addresses.oneOrMany().forEach(address -> shared.add(compiler.dependency(address))));

    List<Block> blocks = new ArrayList<>();
    all.later()
        .ifPresent(
            keyed -> {
              Block collection = computed(all.collection().address(), declared, keyed, options);
              blocks.add(collection);
              // A collection has no record, so each instance stores the collection's dependencies,
              // which order its delete.
              shared.add(collection.address());
              shared.addAll(byResource(collection));
            });
    shared.stream()
        .filter(address -> Address.isAll(address) && wholes.add(address))
        .forEach(
            address ->
                blocks.add(
                    whole(
                        compiler.expansion.instances(
                            Address.resource(address), declared.place()))));
    if (all.byKey().isEmpty()) {
      // Its names are checked all the same.
      Value unknown = Value.unknown(Type.DYNAMIC);
      names.within(
          new Names.Each(declared, unknown, new Operand.Compiled(all.collection())),
          () -> List.of(arguments(declared), provider(declared, false)));
    }
    for (String key : all.byKey().keySet()) {
      ProviderBlock provider = within(all, key, () -> provider(declared, true)).orElseThrow();
      String address = all.address(key);
      Map<String, Expression> triggers = within(all, key, () -> triggers(given));
      Body body =
          new Body(
              address,
              declared.place(),
              given.without(META_ARGUMENTS),
              declared.schema(),
              within(all, key, () -> arguments(declared)),
              new Expression.MapOf(triggers));
      Set<String> dependsOn = body.references();
      dependsOn.addAll(shared);
      dependsOn.addAll(provider.body().references());
      compiler.spend(dependsOn.size(), declared.place());
      blocks.add(
          new Block(
              address,
              declared.type(),
              data,
              provider,
              body,
              dependsOn,
              options,
              Optional.ofNullable(imports.get(address)),
              given.get("provider").isPresent()));
    }
    return blocks;
  }

  private <T> T within(Instances all, String key, Supplier<T> work) {
    return names.within(
        all.isSingle()
            ? null
            : new Names.Each(all.declaration(), all.key(key), requireNonNull(all.byKey().get(key))),
        work);
  }

  private Expression.MapOf arguments(Declaration declared) {
    return compiler.object(
        declared.given().without(META_ARGUMENTS), declared.schema(), declared.type());
  }

  /**
   * A trigger that names a whole resource watches only its configured arguments and its id. Drift,
   * or a result that always changes, then replaces nothing.
   */
  private Map<String, Expression> triggers(Syntax.Mapping given) {
    Map<String, Expression> triggers = new HashMap<>();
    for (Syntax entry :
        given
            .blockAt("lifecycle")
            .get("replace_triggered_by")
            .map(Syntax::oneOrMany)
            .orElse(List.of())) {
      String text =
          entry.scalar("each of replace_triggered_by").replaceAll("^\\$\\{\\{|}}$", "").strip();
      Expression value =
          compiler.value(
              new Syntax.Scalar("${{ " + text + " }}", false, entry.place()), Type.DYNAMIC, true);
      List<Expression> parts = new ArrayList<>();
      for (Expression.Reference reference :
          value
              .references()
              .filter(each -> !Address.isCollection(each.address()))
              .sorted(Comparator.comparing(Object::toString))
              .toList()) {
        Instances all =
            compiler.expansion.instances(Address.resource(reference.address()), entry.place());
        boolean whole =
            reference.steps().isEmpty() && all.declaration().category() == Category.RESOURCE;
        if (whole) {
          parts.add(
              within(
                  all,
                  Address.keyText(reference.address()).orElse(""),
                  () -> arguments(all.declaration())));
        }
        parts.add(
            !whole
                ? reference
                : all.declaration()
                        .schema()
                        .attribute("id")
                        .filter(Attribute::isComputed)
                        .isPresent()
                    ? new Expression.Reference(reference.address(), List.of("id"))
                    : new Expression.After(reference, new Expression.MapOf(Map.of())));
      }
      if (value.references().findAny().isEmpty()
          && compiler
              .plainReference(new Syntax.Scalar("${{ " + text + " }}", false, entry.place()))
              .filter(path -> List.of("var", "local", "each", "count").contains(path.get(0)))
              .isPresent()) {
        throw entry
            .place()
            .mistake(
                "replace_triggered_by takes resources and their attributes. For another value, make"
                    + " it the input of a terraform_data");
      }
      triggers.put(text, parts.isEmpty() ? value : new Expression.ListOf(List.copyOf(parts)));
    }
    return Map.copyOf(triggers);
  }

  /** Returns what a block depends on, with one address for all instances of a resource. */
  private List<String> byResource(Block block) {
    List<String> used = new ArrayList<>();
    block.dependsOn().stream()
        .collect(Collectors.groupingBy(Address::resource))
        .forEach(
            (resource, some) -> {
              Instances all = compiler.expansion.instances(resource, block.body().place());
              boolean whole = !all.isSingle() && some.size() == all.addresses().count();
              used.addAll(whole ? List.of(Address.all(resource)) : some);
            });
    return used;
  }

  /** Its value changes with any instance's, and so has what depends on it planned again. */
  private static Block whole(Instances all) {
    return computed(
        Address.all(all.declaration().address()),
        all.declaration(),
        new Expression.ListOf(
            all.addresses()
                .<Expression>map(address -> new Expression.Reference(address, List.of()))
                .toList()),
        LifecycleOptions.DEFAULT);
  }

  /** Returns a block that needs no provider. */
  private static Block computed(
      String address, Declaration declared, Expression value, LifecycleOptions options) {
    SourceLocation place = declared.collection().orElseThrow().place();
    Body body =
        new Body(
            address,
            place,
            new Syntax.Mapping(Map.of(), place),
            COLLECTION,
            new Expression.MapOf(Map.of(Instances.VALUE, value)));
    return new Block(
        address,
        declared.type(),
        true,
        ProviderBlock.withoutSettings(TerraformData.PROVIDER, place.toString()),
        body,
        body.references(),
        options,
        Optional.empty(),
        false);
  }

  /**
   * Returns the provider configuration, which is empty if it depends on an instance and there is
   * none.
   */
  private Optional<ProviderBlock> provider(Declaration declared, boolean ofInstance) {
    Syntax given = declared.given().get("provider").orElse(null);
    String name = given == null ? declared.source().name() : given.scalar("provider");
    if (given != null && name.contains("${{")) {
      if (!ofInstance) {
        return Optional.empty();
      }
      if (!(Expression.folded(compiler.value(given, Type.STRING, true), given.place())
              instanceof Expression.Constant constant)
          || !Documents.isText(constant.value())) {
        throw given
            .place()
            .mistake(
                "provider must be a name that the configuration alone gives, with no secret in it");
      }
      name = constant.value().asString();
    }
    ProviderBlock provider = providers.get(name);
    if (provider == null || provider.source() != declared.source()) {
      List<String> candidates =
          providers.values().stream()
              .filter(block -> block.source() == declared.source())
              .map(ProviderBlock::name)
              .toList();
      throw declared
          .given()
          .require("provider", declared.address())
          .place()
          .mistake(
              declared.source().name()
                  + " has no configuration "
                  + name
                  + "."
                  + Suggestion.among(candidates, name));
    }
    return Optional.of(provider);
  }
}
