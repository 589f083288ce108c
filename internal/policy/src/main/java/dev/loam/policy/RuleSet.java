package dev.loam.policy;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.expressions.yaml.Syntax;
import dev.loam.expressions.yaml.YamlReader;
import dev.loam.reconciler.change.Breach;
import dev.loam.reconciler.gate.Rules;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Schema;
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
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The rules that a policy file had when it was read. */
public final class RuleSet implements Rules {
  private static final int MOST_MISTAKES = 20;

  private final List<Rule> rules;
  private final Map<String, List<Rule>> byType = new ConcurrentHashMap<>();

  private RuleSet(List<Rule> rules) {
    this.rules = rules;
  }

  /**
   * Reads a policy file.
   *
   * @throws Failure with the line and the cause of each mistake
   */
  public static RuleSet read(Path file) {
    List<Syntax> documents =
        new YamlReader().read(file).stream().filter(document -> !document.isNull()).toList();
    List<Syntax> entries = new ArrayList<>();
    for (Syntax document : documents) {
      Syntax listed =
          document
              .mapping("a policy")
              .allowing(List.of("rules"), "a policy")
              .get("rules")
              .orElseThrow(() -> empty(file));
      entries.addAll(listed.oneOrMany());
    }
    if (documents.isEmpty()) {
      throw empty(file);
    }
    Map<String, Rule> byName = new LinkedHashMap<>();
    each(
        entries,
        entry -> {
          Rule rule = Rule.read(entry);
          Rule first = byName.put(rule.name(), rule);
          if (first != null) {
            throw entry
                .place()
                .mistake("there is a rule " + rule.name() + " already, at " + first.place());
          }
        });
    return new RuleSet(List.copyOf(byName.values()));
  }

  private static Failure empty(Path file) {
    return new SourceLocation(file.toString(), 0)
        .mistake(
            "the policy is empty, as after a save that failed. To have no rules, write rules: []");
  }

  private static <T> void each(List<T> items, Consumer<T> check) {
    List<Diagnostic> mistakes = new ArrayList<>();
    for (T item : items) {
      try {
        check.accept(item);
      } catch (Failure e) {
        mistakes.addAll(e.errors());
      }
    }
    if (!mistakes.isEmpty()) {
      throw Failure.of(mistakes.stream().limit(MOST_MISTAKES).toList());
    }
  }

  /**
   * Refuses a type or an attribute that some providers lack. One file may also have rules for other
   * providers.
   */
  public RuleSet checkedAgainst(Collection<ProviderSource> providers) {
    each(
        rules,
        rule -> {
          Map<String, Schema> schemas = new TreeMap<>();
          rule.types()
              .forEach(
                  type ->
                      schema(type, rule, providers).ifPresent(schema -> schemas.put(type, schema)));
          if (rule.types().isEmpty()
              && providers.stream().noneMatch(ProviderSource::isFromMirror)) {
            providers.forEach(
                provider ->
                    provider
                        .schema()
                        .resources()
                        .forEach((name, type) -> schemas.put(name, type.schema())));
          }
          checkAttributes(rule, schemas);
        });
    return this;
  }

  private Optional<Schema> schema(String type, Rule rule, Collection<ProviderSource> providers) {
    // Asking a plugin for its schema means starting it, so only one that could have the type is
    // asked.
    String prefix = type.split("_", 2)[0];
    List<ProviderSource> own =
        providers.stream().filter(provider -> provider.typePrefix().equals(prefix)).toList();
    Set<String> likely =
        Suggestion.nearest(providers.stream().map(ProviderSource::typePrefix).toList(), prefix)
            .stream()
            .collect(Collectors.toSet());
    Map<String, ProviderSource> known = new HashMap<>();
    providers.stream()
        .filter(provider -> likely.contains(provider.typePrefix()))
        .forEach(
            provider ->
                provider.schema().resources().keySet().forEach(name -> known.put(name, provider)));
    if (known.containsKey(type)) {
      return Optional.of(known.get(type).schema().resource(type).schema());
    }
    // A near name that the file has too is no slip: postgres_role and postgresql_role are both
    // real.
    Optional<String> slipFor =
        Suggestion.nearest(known.keySet(), type)
            .filter(near -> rules.stream().noneMatch(other -> other.types().contains(near)));
    if (!own.isEmpty() || slipFor.isPresent()) {
      throw rule.place()
          .mistake(
              "rule "
                  + rule.name()
                  + " is about "
                  + type
                  + ", which no provider has."
                  + Suggestion.among(known.keySet(), type));
    }
    return Optional.empty();
  }

  /**
   * An attribute must be in each type of a rule, or in one of them if the rule tests for it or
   * names no types.
   */
  private static void checkAttributes(Rule rule, Map<String, Schema> schemas) {
    Map<String, AttributeCheck> checks = new TreeMap<>();
    schemas.forEach(
        (type, schema) -> checks.put(type, new AttributeCheck(rule.require(), schema.type())));
    boolean hasAllTypes = schemas.size() >= rule.types().size();
    checks.forEach(
        (type, check) ->
            check.missing.forEach(
                (name, valid) -> {
                  boolean elsewhere =
                      checks.values().stream().anyMatch(other -> other.found.contains(name))
                          || (!hasAllTypes && Suggestion.nearest(valid, name).isEmpty());
                  if (!(elsewhere && (check.tested.contains(name) || rule.types().isEmpty()))) {
                    throw rule.place()
                        .mistake(
                            "in rule "
                                + rule.name()
                                + ", "
                                + type
                                + " has no attribute "
                                + name
                                + " there."
                                + Suggestion.among(valid, name));
                  }
                }));
  }

  /** Returns how many rules there are. */
  public int size() {
    return rules.size();
  }

  private List<Rule> about(String type) {
    return byType.computeIfAbsent(
        type, any -> rules.stream().filter(rule -> rule.isAbout(type)).toList());
  }

  @Override
  public boolean cover(String type) {
    return !about(type).isEmpty();
  }

  @Override
  public List<Breach> judge(Subject subject) {
    boolean stays = subject.actions().isEmpty();
    List<Breach> breaches = new ArrayList<>(0);
    for (String action :
        !stays
            ? subject.actions()
            : subject.after().isPresent() ? List.of("update") : List.<String>of()) {
      Map<String, Object> variables = Rule.variables(subject, action);
      for (Rule rule : about(subject.type())) {
        if (stays ? rule.judgesObjects() : rule.actions().contains(action)) {
          rule.judge(subject, action, variables).ifPresent(breaches::add);
        }
      }
    }
    return breaches;
  }
}
