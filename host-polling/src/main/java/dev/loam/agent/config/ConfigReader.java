package dev.loam.agent.config;

import static java.util.Objects.requireNonNull;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.value.Json;
import dev.loam.schema.Attribute;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads the files of a configuration into blocks, and reports as many mistakes at once as it can.
 */
final class ConfigReader {
  static final List<String> OUTPUT_KEYS = List.of("value", "sensitive", "description");
  static final List<String> SECTIONS =
      List.of("provider", "resource", "data", "variable", "output", "moved", "import", "terraform");
  private static final List<String> META_ARGUMENTS = List.of("provider", "depends_on", "lifecycle");
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_-]*");
  private static final int MOST_MISTAKES = 20;

  private record Declared(
      String address, String type, Category category, ProviderSource source, Syntax.Entry entry) {}

  private final Inputs inputs;
  private final Map<String, ProviderSource> sources;
  private final YamlReader yaml = new YamlReader();
  private final List<Syntax.Mapping> documents = new ArrayList<>();
  private final Map<String, Config.Gap> cutShort = new TreeMap<>();
  private final List<Diagnostic> mistakes = new ArrayList<>();
  private final Map<String, SourceLocation> taken = new HashMap<>();
  private final Map<String, Schema> schemas = new HashMap<>();
  private final Map<String, ProviderBlock> providers = new TreeMap<>();

  ConfigReader(Inputs inputs, Map<String, ProviderSource> sources) {
    this.inputs = inputs;
    this.sources = new TreeMap<>(sources);
    this.sources.putIfAbsent(TerraformData.PROVIDER.name(), TerraformData.PROVIDER);
  }

  Config read(boolean validates) {
    inputs.checkSubfolders();
    each(inputs.files(), this::readFile);
    stopOnMistakes();
    if (documents.stream().allMatch(document -> document.entries().isEmpty())) {
      throw new SourceLocation(inputs.path().toString(), 0)
          .mistake("the configuration is empty. To manage nothing, write resource: {}");
    }
    each(
        listed("terraform"),
        block ->
            block
                .mapping("terraform")
                .allowing(List.of("required_providers"), "terraform")
                .get("required_providers")
                .ifPresent(
                    required ->
                        required.labelled("required_providers").forEach(this::selectRelease)));
    stopOnMistakes();
    List<Declared> declared = new ArrayList<>();
    each(labelled("resource"), type -> declare(type, Category.RESOURCE, declared));
    each(labelled("data"), type -> declare(type, Category.DATA_SOURCE, declared));
    each(labelled("variable"), variable -> claim("variable " + variable.key(), variable));
    stopOnMistakes();

    Variables variables = new Variables(labelled("variable"), inputs, yaml);
    Compiler compiler = new Compiler(schemas, variables);
    each(labelled("provider"), entry -> readProviders(entry, compiler));
    declared.stream()
        .map(Declared::source)
        .distinct()
        .forEach(
            source ->
                providers.computeIfAbsent(
                    source.name(),
                    name -> ProviderBlock.withoutSettings(source, inputs.path().toString())));
    Map<String, String> imports = new HashMap<>();
    each(listed("import"), entry -> readImport(entry, declared, compiler, imports));
    Map<String, Block> blocks = new LinkedHashMap<>();
    each(
        declared,
        block ->
            blocks.put(
                block.address(),
                readBlock(block, compiler, Optional.ofNullable(imports.get(block.address())))));
    Moves moves = new Moves(listed("moved"), schemas.keySet());
    each(listed("moved"), moves::read);
    stopOnMistakes();

    Map<String, Block> ordered = Dependencies.order(blocks);
    Predicate<Expression.Reference> secret =
        reference ->
            requireNonNull(ordered.get(reference.address()))
                .body()
                .reachesSecret(reference.steps());
    ordered.values().forEach(block -> block.body().markSecrets(secret));
    providers.values().forEach(provider -> provider.body().markSecrets(secret));
    Map<String, Output> outputs = new TreeMap<>();
    each(
        labelled("output"), entry -> outputs.put(entry.key(), readOutput(entry, compiler, secret)));
    List<Diagnostic> warnings = new ArrayList<>(compiler.warnings);
    if (validates) {
      warnings.addAll(
          new ProviderValidation(inputs.providerEnvironment(), mistakes).run(ordered.values()));
    }
    stopOnMistakes();
    boolean saysWhatToManage =
        ordered.values().stream().anyMatch(block -> !block.isData())
            || sections("resource")
                .anyMatch(
                    section ->
                        section instanceof Syntax.Mapping types
                            && types.entries().values().stream()
                                .noneMatch(type -> type.value().isNull()));
    return new Config(
        Dependencies.addInferred(ordered),
        Map.of(),
        sources,
        providers,
        outputs,
        moves.all(),
        warnings,
        cutShort,
        saysWhatToManage,
        variables.secrets());
  }

  private void readFile(Path file) {
    SourceLocation whole = new SourceLocation(file.toString(), 0);
    List<Syntax> read = yaml.read(file);
    if (read.stream().allMatch(Syntax::isNull)) {
      throw whole.mistake(
          "the file is empty, as after a save that failed. To manage nothing in it, write resource:"
              + " {}");
    }
    List<Syntax.Mapping> own = read.stream().map(ConfigReader::topLevel).toList();
    documents.addAll(own);
    boolean saysNothing =
        read.stream()
            .allMatch(
                document -> document instanceof Syntax.Mapping map && map.entries().isEmpty());
    List<Syntax> sections =
        own.stream().flatMap(document -> document.get("resource").stream()).toList();
    if (sections.isEmpty() && !saysNothing) {
      cutShort.put(whole.fileName(), new Config.Gap(whole, "it has no resources", "resource: {}"));
    }
    sections.stream()
        .flatMap(section -> section.labelled("resource").stream())
        .filter(type -> type.value().isNull())
        .findFirst()
        .ifPresent(
            type ->
                cutShort.put(
                    whole.fileName(),
                    new Config.Gap(
                        type.place(), type.key() + " has nothing under it", type.key() + ": {}")));
  }

  /** A key that starts with {@code x-} is the user's own, as a home for anchors. */
  private static Syntax.Mapping topLevel(Syntax document) {
    Syntax.Mapping mapping = document.mapping("a configuration");
    return mapping
        .without(
            mapping.entries().keySet().stream()
                .filter(key -> key.startsWith("x-") || key.equals("$schema"))
                .toList())
        .allowing(SECTIONS, "a configuration");
  }

  static Syntax.Mapping lifecycle(Syntax.Mapping block) {
    return block
        .get("lifecycle")
        .map(given -> single(given, "lifecycle"))
        .orElseGet(() -> new Syntax.Mapping(Map.of(), block.place()));
  }

  private static Syntax.Mapping single(Syntax block, String what) {
    return (block instanceof Syntax.Sequence list && list.elements().size() == 1
            ? list.elements().get(0)
            : block)
        .mapping(what);
  }

  private void declare(Syntax.Entry type, Category category, List<Declared> declared) {
    // Asking a plugin for its schema means starting it, so only those that could have the type are
    // asked.
    List<ProviderSource> likely =
        sources.values().stream()
            .filter(
                candidate ->
                    !candidate.isFromMirror()
                        || type.key().split("_", 2)[0].equals(candidate.typePrefix()))
            .toList();
    ProviderSource source =
        likely.stream()
            .filter(candidate -> candidate.schema().all(category).containsKey(type.key()))
            .findFirst()
            .orElseThrow(
                () ->
                    type.place()
                        .mistake(
                            "no provider has the "
                                + category.label()
                                + " "
                                + type.key()
                                + "."
                                + Suggestion.among(
                                    likely.stream()
                                        .flatMap(
                                            candidate ->
                                                candidate.schema().all(category).keySet().stream())
                                        .toList(),
                                    type.key())));
    Schema schema = source.schema().of(category, type.key());
    each(
        type.value().labelled(type.key()),
        entry -> {
          String address =
              (category == Category.DATA_SOURCE ? "data." : "") + type.key() + "." + entry.key();
          claim(address, entry);
          schemas.put(address, schema);
          declared.add(new Declared(address, type.key(), category, source, entry));
        });
  }

  private ProviderSource source(Syntax.Entry entry) {
    ProviderSource source = sources.get(entry.key());
    if (source == null) {
      throw entry
          .place()
          .mistake(
              "provider "
                  + entry.key()
                  + " is not among those given with --providers."
                  + Suggestion.among(sources.keySet(), entry.key()));
    }
    return source;
  }

  private void selectRelease(Syntax.Entry entry) {
    ProviderSource source = source(entry);
    Syntax.Mapping wanted =
        entry
            .value()
            .mapping(entry.key() + ", such as {version: ...},")
            .allowing(List.of("source", "version"), "a required provider");
    UnaryOperator<String> text = key -> wanted.get(key).map(value -> value.scalar(key)).orElse("");
    try {
      sources.put(entry.key(), source.select(text.apply("source"), text.apply("version")));
    } catch (Failure e) {
      throw entry.place().mistake(e.errors().get(0).detail());
    }
  }

  private void readProviders(Syntax.Entry entry, Compiler compiler) {
    ProviderSource source = source(entry);
    for (Syntax given : entry.value().oneOrMany()) {
      SourceLocation place =
          entry.value() instanceof Syntax.Sequence ? given.place() : entry.place();
      ProviderBlock block =
          ProviderBlock.read(source, place, given.mapping("provider " + entry.key()), compiler);
      claim("provider " + block.name(), new Syntax.Entry(source.name(), place, given));
      providers.put(block.name(), block);
    }
  }

  private Block readBlock(Declared declared, Compiler compiler, Optional<String> importId) {
    Syntax.Mapping given = single(declared.entry().value(), declared.address());
    Schema schema = requireNonNull(schemas.get(declared.address()));
    Syntax.Mapping arguments = given.without(META_ARGUMENTS);
    // Checked together, so that a misspelt depends_on is suggested too.
    given.allowing(
        Stream.concat(META_ARGUMENTS.stream(), schema.type().attributes().keySet().stream())
            .toList(),
        declared.type());
    Body body =
        new Body(
            declared.address(),
            declared.entry().place(),
            arguments,
            schema,
            compiler.object(arguments, schema, declared.type()));
    String providerName =
        given.get("provider").map(name -> name.scalar("provider")).orElse(declared.source().name());
    ProviderBlock provider = providers.get(providerName);
    if (provider == null || provider.source() != declared.source()) {
      List<String> candidates =
          providers.values().stream()
              .filter(block -> block.source() == declared.source())
              .map(ProviderBlock::name)
              .toList();
      throw given
          .require("provider", declared.address())
          .place()
          .mistake(
              declared.source().name()
                  + " has no configuration "
                  + providerName
                  + "."
                  + Suggestion.among(candidates, providerName));
    }
    Set<String> dependsOn = body.references();
    dependsOn.addAll(provider.body().references());
    given
        .get("depends_on")
        .ifPresent(
            addresses ->
                addresses.oneOrMany().forEach(address -> dependsOn.add(compiler.address(address))));
    boolean data = declared.category() == Category.DATA_SOURCE;
    LifecycleOptions options =
        given.get("lifecycle").isEmpty()
            ? LifecycleOptions.DEFAULT
            : LifecycleOptions.read(lifecycle(given), schema, data);
    return new Block(
        declared.address(), declared.type(), data, provider, body, dependsOn, options, importId);
  }

  private Output readOutput(
      Syntax.Entry entry, Compiler compiler, Predicate<Expression.Reference> secret) {
    String what = "output " + entry.key();
    claim(what, entry);
    Syntax.Mapping given =
        single(entry.value(), what + ", such as {value: ...},").allowing(OUTPUT_KEYS, "an output");
    Expression value = compiler.value(given.require("value", what), Type.DYNAMIC, true);
    return new Output(
        value,
        value.isSensitive(secret)
            || given.get("sensitive").map(flag -> Scalars.bool(flag, "sensitive")).orElse(false));
  }

  private static List<String> identityNames(String address, List<Declared> declared) {
    return declared.stream()
        .filter(block -> block.address().equals(address) && block.category() == Category.RESOURCE)
        .flatMap(
            block ->
                block.source().schema().resource(block.type()).identity().attributes().stream())
        .map(Attribute::name)
        .toList();
  }

  private void readImport(
      Syntax entry, List<Declared> declared, Compiler compiler, Map<String, String> imports) {
    Syntax.Mapping given =
        entry.mapping("an import").allowing(List.of("to", "id", "identity"), "an import");
    String address = compiler.address(given.require("to", "an import"));
    if (given.get("id").isPresent() && given.get("identity").isPresent()) {
      throw entry.place().mistake("an import takes an id or an identity, and not both");
    }
    given
        .get("identity")
        .ifPresent(
            identity ->
                identity
                    .mapping("identity")
                    .allowing(identityNames(address, declared), "the identity of " + address));
    String id =
        given
            .get("identity")
            .map(
                identity ->
                    Json.print(
                        Value.object(
                            identity.labelled("identity").stream()
                                .filter(part -> !part.value().isNull())
                                .collect(
                                    Collectors.toMap(
                                        Syntax.Entry::key,
                                        part -> Value.of(part.value().scalar(part.key())))))))
            .orElseGet(() -> given.require("id", "an import").scalar("id"));
    if (address.startsWith("data.") || id.contains("${{") || imports.put(address, id) != null) {

      throw entry
          .place()
          .mistake(
              "an import must be the only one for its resource, and its id must be plain text");
    }
  }

  private void claim(String what, Syntax.Entry entry) {
    if (!NAME.matcher(entry.key()).matches()) {
      throw entry
          .place()
          .mistake(
              "the name \""
                  + entry.key()
                  + "\" may have only letters, digits, underscores and dashes");
    }
    SourceLocation first = taken.putIfAbsent(what, entry.place());
    if (first != null) {
      throw entry.place().mistake(what + " is declared twice; the first is at " + first);
    }
  }

  private Stream<Syntax> sections(String name) {
    return documents.stream().flatMap(document -> document.get(name).stream());
  }

  private List<Syntax.Entry> labelled(String section) {
    return sections(section).flatMap(syntax -> syntax.labelled(section).stream()).toList();
  }

  private List<Syntax> listed(String section) {
    return sections(section).flatMap(syntax -> syntax.oneOrMany().stream()).toList();
  }

  private <T> void each(Collection<T> items, Consumer<T> read) {
    for (T item : items) {
      try {
        if (mistakes.size() < MOST_MISTAKES) {
          read.accept(item);
        }
      } catch (Failure e) {
        mistakes.addAll(e.errors());
      }
    }
  }

  private void stopOnMistakes() {
    if (!mistakes.isEmpty()) {
      throw Failure.of(mistakes.stream().limit(MOST_MISTAKES).toList());
    }
  }
}
