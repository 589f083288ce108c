package dev.loam.agent.config;

import dev.loam.agent.config.reference.Address;
import dev.loam.agent.config.reference.Compiler;
import dev.loam.agent.config.reference.Instances;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.expressions.yaml.Scalars;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.expressions.yaml.Syntax;
import dev.loam.reconciler.tfstate.TerraformState;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The {@code moved} and {@code removed} entries of a configuration, each checked so that no move
 * can destroy.
 */
final class Moves {
  private static final String KEY = "\\[(?:\"[^\"]*\"|[^\\]]*)]";
  private static final String CALL = "module\\.[\\p{L}\\p{N}_-]++";
  private static final Pattern MODULE =
      Pattern.compile(CALL + "(?:" + KEY + ")?(?:\\." + CALL + "(?:" + KEY + ")?)*+");
  private static final Pattern MODULE_TARGET =
      Pattern.compile(
          "(?<module>(?:" + CALL + "(?:" + KEY + ")?\\.)*" + CALL + ")?(?<key>" + KEY + ")?");

  /** The new address for each old one that has been read. */
  final Map<String, String> moves = new LinkedHashMap<>();

  /** Whether each address under {@code removed} is to be destroyed. */
  final Map<String, Boolean> removed = new HashMap<>();

  /** These move to instances that are not known yet. */
  final Map<String, String> waiting = new HashMap<>();

  /**
   * These move a whole resource to one with {@code for_each} or {@code count}, which is impossible
   * for an object with no key.
   */
  final Set<String> keyless = new HashSet<>();

  private final List<Syntax> entries;
  private final Set<String> addresses;
  private final Function<String, Optional<Instances>> instances;
  private final Map<String, String> targets = new HashMap<>();

  /**
   * Takes all the {@code moved} entries, the addresses of all instances, and the instances of a
   * declaration.
   */
  Moves(
      List<Syntax> entries,
      Set<String> addresses,
      Function<String, Optional<Instances>> instances) {
    this.entries = entries;
    this.addresses = addresses;
    this.instances = instances;
  }

  void read(Syntax entry) {
    Syntax.Mapping given = entry.mapping("a move").allowing(List.of("from", "to"), "a move");
    String from = given.require("from", "a move").scalar("from").strip();
    if (MODULE.matcher(from).matches()) {
      readModule(from, given.require("to", "a move").scalar("to").strip(), entry.place());
    } else {
      read(
          address(given.require("from", "a move")),
          address(given.require("to", "a move")),
          entry.place());
    }
  }

  /** Returns an address as it is here, though it may be written with Terraform's modules. */
  private static String address(Syntax syntax) {
    Matcher module = MODULE.matcher(syntax.scalar("an address").strip());
    if (!module.lookingAt() || module.end() == module.regionEnd()) {
      return Compiler.address(syntax);
    }
    String own = Address.normalize(syntax.scalar("an address").strip().substring(module.end() + 1));
    return own.replaceFirst(
        "\\.", Matcher.quoteReplacement("." + TerraformState.prefix(module.group())));
  }

  /**
   * Moves each resource of an imported module to the one with its name under another prefix, or to
   * an instance of that.
   */
  private void readModule(String from, String to, SourceLocation place) {
    Matcher target = MODULE_TARGET.matcher(to);
    if (!target.matches() || to.isEmpty()) {
      throw place.mistake(
          "a module moves to another, as in module.b or module.b[\"key\"], or to a key of resources"
              + " outside any module, as in '[\"key\"]'");
    }
    String prefix = TerraformState.prefix(Objects.toString(target.group("module"), ""));
    String key = Objects.toString(target.group("key"), "");
    int before = moves.size() + waiting.size();
    for (String resource : addresses.stream().map(Address::resource).distinct().sorted().toList()) {
      String[] parts = resource.split("\\.", 2);
      String instance = Address.normalize(resource + key);
      if (!parts[0].equals("data")
          && parts[1].startsWith(prefix)
          && (key.isEmpty() || addresses.contains(instance))) {
        read(
            parts[0] + "." + TerraformState.prefix(from) + parts[1].substring(prefix.length()),
            instance,
            place);
      }
    }
    if (before == moves.size() + waiting.size()) {
      throw place.mistake(
          "nothing moves from "
              + from
              + ", since the configuration has no resource such as TYPE."
              + prefix
              + "NAME"
              + key);
    }
  }

  private void read(String from, String to, SourceLocation place) {
    if (!from.contains(".") || !to.startsWith(from.substring(0, from.indexOf('.') + 1))) {
      throw place.mistake(
          "a move renames a resource within its type, as in {from: local_file.a, to:"
              + " local_file.b}");
    }
    String last = to;
    for (int hops = 0;
        hops < entries.size()
            && instances.apply(Address.resource(last)).isEmpty()
            && next(last).isPresent();
        hops++) {
      last = next(last).orElseThrow();
    }
    Optional<Instances> target =
        instances.apply(Address.resource(last)).filter(all -> !all.isSingle());
    if (target.isPresent() && !target.get().isKnown()) {
      waiting.put(from, Address.resource(last));
    } else if (target.isPresent() && last.equals(Address.resource(last))) {
      if (!from.equals(Address.resource(from))) {
        throw place.mistake(last + " has several instances, so say which one " + from + " becomes");
      }
      if (instances.apply(from).isPresent()) {
        throw place.mistake(
            from + " is moved away but is still in the configuration; remove one or the other");
      }
      Instances all = target.get();
      all.byKey()
          .keySet()
          .forEach(key -> move(Address.of(from, all.key(key)), all.address(key), place));
      if (all.declaration().counts() && !all.byKey().isEmpty()) {
        move(from, all.address("0"), place);
      } else {
        keyless.add(from);
      }
    } else {
      move(from, to, place);
    }
  }

  private void move(String from, String to, SourceLocation place) {
    if (addresses.contains(from)) {
      throw place.mistake(
          from + " is moved away but is still in the configuration; remove one or the other");
    }
    if (!addresses.contains(to) && !leadsOn(to)) {
      throw place.mistake(
          to
              + " is not in the configuration, so this move would destroy "
              + from
              + "."
              + Suggestion.among(addresses, to));
    }
    if (moves.put(from, to) != null) {
      throw place.mistake(from + " is moved twice");
    }
  }

  void readRemoved(Syntax entry) {
    Syntax.Mapping given =
        entry.mapping("a removed entry").allowing(List.of("from", "lifecycle"), "a removed entry");
    String from = Compiler.address(given.require("from", "a removed entry"));
    if (addresses.contains(from) || instances.apply(from).isPresent()) {
      throw entry
          .place()
          .mistake(
              from + " is removed but is still in the configuration; take out one or the other");
    }
    boolean destroy =
        given
            .blockAt("lifecycle")
            .allowing(List.of("destroy"), "a removed entry's lifecycle")
            .get("destroy")
            .map(flag -> Scalars.bool(flag, "destroy"))
            .orElse(true);
    if (removed.put(from, destroy) != null) {
      throw entry.place().mistake(from + " is removed twice");
    }
  }

  private boolean leadsOn(String address) {
    return next(address).isPresent();
  }

  private Optional<String> next(String address) {
    if (targets.isEmpty()) {
      entries.stream()
          .map(other -> other.mapping("a move"))
          .forEach(
              move ->
                  move.get("from")
                      .ifPresent(
                          from ->
                              move.get("to")
                                  .ifPresent(to -> targets.put(address(from), address(to)))));
    }
    return Optional.ofNullable(targets.get(address));
  }
}
