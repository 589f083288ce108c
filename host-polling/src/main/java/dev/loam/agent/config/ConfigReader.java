package dev.loam.agent.config;

import static java.util.Objects.requireNonNull;

import dev.loam.agent.config.block.Block;
import dev.loam.agent.config.block.Blocks;
import dev.loam.agent.config.block.Dependencies;
import dev.loam.agent.config.block.Output;
import dev.loam.agent.config.block.ProviderBlock;
import dev.loam.agent.config.block.ProviderValidation;
import dev.loam.agent.config.reference.Address;
import dev.loam.agent.config.reference.Compiler;
import dev.loam.agent.config.reference.Declaration;
import dev.loam.agent.config.reference.Instances;
import dev.loam.agent.config.variable.Inputs;
import dev.loam.agent.config.variable.Variables;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.expressions.Expression;
import dev.loam.expressions.yaml.Scalars;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.expressions.yaml.Syntax;
import dev.loam.expressions.yaml.YamlReader;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Type;
import java.nio.file.Files;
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
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads the files of a configuration into blocks, and reports as many mistakes at once as it can.
 */
final class ConfigReader {
  static final List<String> OUTPUT_KEYS = List.of("value", "sensitive", "description");
  static final List<String> SECTIONS =
      List.of(
          "provider",
          "resource",
          "data",
          "variable",
          "locals",
          "output",
          "moved",
          "removed",
          "import",
          "terraform");

  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_-]*");
  private static final int MOST_MISTAKES = 20;

  private final Inputs inputs;
  private final Map<String, ProviderSource> sources;
  private final YamlReader yaml = new YamlReader();
  private final ConfigFiles files = new ConfigFiles(yaml);
  private final List<Diagnostic> mistakes = new ArrayList<>();
  private final Map<String, SourceLocation> taken = new HashMap<>();
  private final Map<String, Declaration> declarations = new LinkedHashMap<>();
  private final Map<String, Syntax> locals = new LinkedHashMap<>();

  ConfigReader(Inputs inputs, Map<String, ProviderSource> sources) {
    this.inputs = inputs;
    this.sources = Config.withBuiltIn(sources);
  }

  Config read(boolean validates) {
    inputs.checkSubfolders();
    each(inputs.files(), files::read);
    stopOnMistakes();
    if (files.areEmpty()) {
      throw new SourceLocation(inputs.path().toString(), 0)
          .mistake("the configuration is empty. To manage nothing, write resource: {}");
    }
    each(
        files.listed("terraform"),
        block ->
            block
                .mapping("terraform")
                .allowing(List.of("required_providers"), "terraform")
                .get("required_providers")
                .ifPresent(
                    required ->
                        required.labelled("required_providers").forEach(this::selectRelease)));
    stopOnMistakes();
    each(files.labelled("resource"), type -> declare(type, Category.RESOURCE));
    each(files.labelled("data"), type -> declare(type, Category.DATA_SOURCE));
    each(files.labelled("variable"), variable -> claim("variable " + variable.key(), variable));
    each(
        files.labelled("locals"),
        local -> {
          claim("local " + local.key(), local);
          locals.put(local.key(), local.value());
        });
    each(files.labelled("output"), output -> claim("output " + output.key(), output));
    stopOnMistakes();
    Variables variables = new Variables(files.labelled("variable"), inputs, yaml);
    return compile(variables, Map.of(), validates);
  }

  /**
   * Makes the blocks, given the keys of the collections that the graph has evaluated. It reads no
   * file again.
   */
  private Config compile(Variables variables, Map<String, Set<String>> keys, boolean validates) {
    mistakes.clear();
    Path path = inputs.path().toAbsolutePath();
    Compiler compiler =
        new Compiler(
            declarations,
            variables,
            locals,
            keys,
            Files.isDirectory(path) ? path : requireNonNull(path.getParent()));
    each(
        locals.entrySet(),
        local ->
            compiler.names.reference(
                List.of("local", local.getKey()), Type.DYNAMIC, local.getValue().place()));
    each(
        declarations.values(),
        declared -> compiler.expansion.instances(declared.address(), declared.place()));
    stopOnMistakes();
    Map<String, ProviderBlock> providers = new TreeMap<>();
    each(files.labelled("provider"), entry -> readProviders(entry, compiler, providers));
    declarations.values().stream()
        .map(Declaration::source)
        .distinct()
        .forEach(
            source ->
                providers.computeIfAbsent(
                    source.name(),
                    name -> ProviderBlock.withoutSettings(source, inputs.path().toString())));
    Map<String, String> imports = new HashMap<>();
    each(files.listed("import"), entry -> Imports.read(entry, compiler, imports));
    Map<String, Block> blocks = new LinkedHashMap<>();
    Blocks maker = new Blocks(compiler, providers, imports);
    each(
        declarations.values(),
        declared -> maker.of(declared).forEach(block -> blocks.put(block.address(), block)));
    List<Instances> all =
        declarations.values().stream()
            .map(declared -> compiler.expansion.instances(declared.address(), declared.place()))
            .toList();
    Moves moves =
        new Moves(
            files.listed("moved"),
            all.stream().flatMap(Instances::addresses).collect(Collectors.toSet()),
            address ->
                Optional.ofNullable(declarations.get(address))
                    .map(declared -> compiler.expansion.instances(address, declared.place())));
    each(files.listed("moved"), moves::read);
    each(files.listed("removed"), moves::readRemoved);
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
        files.labelled("output"),
        entry -> outputs.put(entry.key(), readOutput(entry, compiler, secret)));
    List<Diagnostic> warnings = new ArrayList<>(compiler.warnings);
    if (validates) {
      warnings.addAll(
          new ProviderValidation(inputs.providerEnvironment(), mistakes).run(ordered.values()));
    }
    stopOnMistakes();
    boolean saysWhatToManage =
        declarations.values().stream()
                .anyMatch(declared -> declared.category() == Category.RESOURCE)
            || files
                .sections("resource")
                .anyMatch(
                    section ->
                        section instanceof Syntax.Mapping types
                            && types.entries().values().stream()
                                .noneMatch(type -> type.value().isNull()));
    Map<String, String> waiting = new HashMap<>(moves.waiting);
    Map<String, Set<String>> evaluated = new HashMap<>();
    for (Instances each : all) {
      String address = each.declaration().address();
      if (!each.isKnown()) {
        waiting.put(address, address);
      } else if (each.later().isPresent()) {
        evaluated.put(address, Set.copyOf(each.byKey().keySet()));
      }
    }
    // Only a configuration with such a collection needs its text again, which is much memory to
    // keep.
    Function<Map<String, Set<String>>, Config> expand =
        waiting.isEmpty() && evaluated.isEmpty()
            ? others -> {
              throw new IllegalStateException("it has no collection to evaluate");
            }
            : others -> compile(variables, others, false);
    moves.moves.forEach(
        (from, to) -> {
          if (maker.protectedResources.contains(Address.resource(to))) {
            maker.protectedResources.add(Address.resource(from));
          }
        });
    return new Config(
        Dependencies.spreadCreateBeforeDestroy(Dependencies.addInferred(ordered)),
        Map.of(),
        sources,
        providers,
        outputs,
        moves.moves,
        warnings,
        files.cutShort,
        saysWhatToManage,
        variables.secrets(),
        new Coverage(
            evaluated,
            waiting,
            moves.removed,
            moves.keyless,
            maker.protectedResources,
            Optional.empty(),
            expand));
  }

  private void declare(Syntax.Entry type, Category category) {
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
            .filter(candidate -> candidate.schema().has(category, type.key()))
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

    each(
        type.value().labelled(type.key()),
        entry -> {
          String address =
              (category == Category.DATA_SOURCE ? "data." : "") + type.key() + "." + entry.key();
          claim(address, entry);
          declarations.put(
              address,
              new Declaration(
                  address,
                  type.key(),
                  category,
                  source,
                  entry.place(),
                  entry.value().block(address)));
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

  private void readProviders(
      Syntax.Entry entry, Compiler compiler, Map<String, ProviderBlock> providers) {
    ProviderSource source = source(entry);
    for (Syntax given : entry.value().oneOrMany()) {
      SourceLocation place =
          entry.value() instanceof Syntax.Sequence ? given.place() : entry.place();
      ProviderBlock block =
          ProviderBlock.read(source, place, given.mapping("provider " + entry.key()), compiler);
      ProviderBlock first = providers.put(block.name(), block);
      if (first != null) {
        throw place.mistake(
            "provider "
                + block.name()
                + " is declared twice; the first is at "
                + first.body().place());
      }
    }
  }

  private Output readOutput(
      Syntax.Entry entry, Compiler compiler, Predicate<Expression.Reference> secret) {
    String what = "output " + entry.key();
    Syntax.Mapping given =
        entry.value().block(what + ", such as {value: ...},").allowing(OUTPUT_KEYS, "an output");
    Expression value = compiler.value(given.require("value", what), Type.DYNAMIC, true);
    return new Output(
        value,
        value.isSensitive(secret)
            || given.get("sensitive").map(flag -> Scalars.bool(flag, "sensitive")).orElse(false));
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
      throw Failure.of(mistakes.stream().distinct().limit(MOST_MISTAKES).toList());
    }
  }
}
