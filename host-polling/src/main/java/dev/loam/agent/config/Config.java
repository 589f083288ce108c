package dev.loam.agent.config;

import static java.util.Objects.requireNonNull;

import dev.loam.agent.config.block.Block;
import dev.loam.agent.config.block.Dependencies;
import dev.loam.agent.config.block.Output;
import dev.loam.agent.config.block.ProviderBlock;
import dev.loam.agent.config.block.TerraformData;
import dev.loam.agent.config.reference.Address;
import dev.loam.agent.config.variable.Inputs;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.reconciler.record.ResourceRecord;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Value;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A configuration that has been read and checked.
 *
 * @param blocks by address, each after all that it depends on
 * @param unwanted the resources that are being destroyed, whose lifecycle still counts
 * @param moves new addresses by old
 * @param cutShort the signs that a file was not saved whole, by the name of the file
 * @param saysWhatToManage whether it has a {@code resource} map, even an empty one
 * @param secrets the text of every sensitive variable
 */
public record Config(
    Map<String, Block> blocks,
    Map<String, Block> unwanted,
    Map<String, ProviderSource> sources,
    Map<String, ProviderBlock> providers,
    Map<String, Output> outputs,
    Map<String, String> moves,
    List<Diagnostic> warnings,
    Map<String, Gap> cutShort,
    boolean saysWhatToManage,
    Set<String> secrets,
    Coverage coverage) {

  /** A place where a file may have been cut short, and what to write there if it was not. */
  public record Gap(SourceLocation place, String problem, String remedy) {}

  /** Returns the sign, if there is one, that a file has been cut short. */
  public Optional<Gap> gapFor(String file) {
    return Optional.ofNullable(cutShort.get(file))
        .or(() -> saysWhatToManage ? Optional.empty() : cutShort.values().stream().findFirst());
  }

  /**
   * Reads a configuration.
   *
   * @throws Failure with the file, line and cause of each mistake
   */
  public static Config read(Inputs inputs, Map<String, ProviderSource> providers) {
    return new ConfigReader(inputs, providers).read(true);
  }

  /**
   * Like {@link #read}, but a configuration with no {@code resource} map is refused, since it may
   * be half saved.
   */
  public static Config readForRun(Inputs inputs, Map<String, ProviderSource> providers) {
    Config config = read(inputs, providers);
    if (!config.saysWhatToManage()) {
      throw new SourceLocation(inputs.path().toString(), 0)
          .mistake("the configuration has no resources. To manage nothing, write resource: {}");
    }
    return config;
  }

  /**
   * Like {@link #read}, but no provider is asked to validate, so their required settings may be
   * missing.
   */
  public static Config readOffline(Inputs inputs, Map<String, ProviderSource> providers) {
    return new ConfigReader(inputs, providers).read(false);
  }

  /**
   * Returns a provider configuration. One that nothing here uses is made only now, since that may
   * start a plugin.
   */
  public Optional<ProviderBlock> provider(String name) {
    return Optional.ofNullable(providers.get(name))
        .or(
            () ->
                Optional.ofNullable(sources.get(name))
                    .map(source -> ProviderBlock.withoutSettings(source, "the configuration")));
  }

  /** Returns each block's arguments as far as the configuration alone can tell them. */
  public Map<String, Value> foresee() {
    return Dependencies.foresee(blocks);
  }

  /** Returns this with no resources, and only the data sources that providers' settings need. */
  public Config withNothingWanted() {
    Set<String> needed = new HashSet<>();
    Deque<String> toVisit =
        providers.values().stream()
            .flatMap(provider -> provider.body().references().stream())
            .collect(Collectors.toCollection(ArrayDeque::new));
    while (!toVisit.isEmpty()) {
      Block block = requireNonNull(blocks.get(toVisit.pop()));
      if (block.isData() && needed.add(block.address())) {
        toVisit.addAll(block.dependsOn());
      }
    }
    Map<String, Block> kept = new LinkedHashMap<>(blocks);
    kept.keySet().retainAll(needed);
    Map<String, Block> rest = new HashMap<>(blocks);
    rest.keySet().removeAll(needed);
    return new Config(
        kept,
        rest,
        sources,
        providers,
        Map.of(),
        moves,
        warnings,
        Map.of(),
        true,
        secrets,
        new Coverage(
            coverage.keys(),
            Map.of(),
            coverage.removed(),
            Set.of(),
            coverage.protectedResources(),
            coverage.targeted(),
            keys -> coverage.expand().apply(keys).withNothingWanted()));
  }

  /** Returns some providers and the one that is built in. */
  public static Map<String, ProviderSource> withBuiltIn(Map<String, ProviderSource> given) {
    Map<String, ProviderSource> all = new TreeMap<>(given);
    all.putIfAbsent(TerraformData.PROVIDER.name(), TerraformData.PROVIDER);
    return all;
  }

  /** Returns whether a stored object has left the configuration. */
  public boolean isRemoved(String address) {
    return !blocks.containsKey(address) && !coverage.leavesAlone(address);
  }

  /** Returns this with the instances of an evaluated collection. */
  public Config withKeys(String resource, Set<String> keys) {
    Map<String, Set<String>> all = new HashMap<>(coverage.keys());
    all.put(resource, Set.copyOf(keys));
    return coverage.expand().apply(all);
  }

  /**
   * Returns this with the instances that an earlier configuration had, until its own collections
   * have been evaluated.
   */
  public Config withKeysOf(Config earlier) {
    try {
      return coverage.waiting().isEmpty() || earlier.coverage.keys().isEmpty()
          ? this
          : coverage.expand().apply(earlier.coverage.keys());
    } catch (Failure doNotFit) {
      return this;
    }
  }

  /**
   * Returns this with the moves that Terraform implies: from a resource to its first instance when
   * it gains a {@code count}, and back.
   */
  public Config withImpliedMoves(Set<String> stored) {
    Map<String, String> all = new LinkedHashMap<>(moves);
    for (String address : stored) {
      String other = address.endsWith("[0]") ? Address.resource(address) : address + "[0]";
      if (coverage.keyless().contains(address)) {
        throw Failure.of(
            "Cannot move " + address,
            "It has no key, and is moved to a resource with instances. Say which one it becomes, as"
                + " in to: TYPE.NAME[\"key\"].");
      }
      if (!blocks.containsKey(address)
          && blocks.containsKey(other)
          && !stored.contains(other)
          && !moves.containsValue(other)) {
        all.putIfAbsent(address, other);
      }
    }
    return new Config(
        blocks,
        unwanted,
        sources,
        providers,
        outputs,
        all,
        warnings,
        cutShort,
        saysWhatToManage,
        secrets,
        coverage);
  }

  /**
   * Returns this with only some addresses, what they need, and what must go before those that are
   * removed.
   *
   * @param records the live records, by address
   */
  public Config targeting(List<String> targets, Map<String, ResourceRecord> records) {
    Set<String> chosen = Targets.closure(this, targets, records);
    Map<String, Block> kept = new LinkedHashMap<>(blocks);
    kept.keySet().retainAll(chosen);
    return new Config(
        kept,
        unwanted,
        sources,
        providers,
        outputs,
        moves,
        warnings,
        cutShort,
        saysWhatToManage,
        secrets,
        new Coverage(
            coverage.keys(),
            coverage.waiting(),
            coverage.removed(),
            coverage.keyless(),
            coverage.protectedResources(),
            Optional.of(chosen),
            keys -> coverage.expand().apply(keys).targeting(targets, records)));
  }
}
