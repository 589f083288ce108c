package dev.loam.policy;

import dev.cel.common.ast.CelExpr;
import dev.cel.common.types.CelKind;
import dev.loam.expressions.cel.CelSource;
import dev.loam.expressions.eval.Interpreter;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.expressions.yaml.Syntax;
import dev.loam.reconciler.change.Breach;
import dev.loam.reconciler.gate.Rules;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One rule of a policy file.
 *
 * @param types is empty if it is about every type
 * @param reads the attributes that it reads, or empty if it may read any
 */
record Rule(
    String name,
    Set<String> types,
    Set<String> actions,
    CelExpr require,
    Optional<Set<String>> reads,
    boolean judgesObjects,
    String message,
    Breach.Severity severity,
    SourceLocation place) {
  private static final List<String> KEYS =
      List.of("name", "types", "require", "message", "on_fail", "actions");
  private static final List<String> ACTIONS = List.of("create", "update", "delete");
  private static final Map<String, Type.Kind> VARIABLES =
      Map.of(
          "before",
          Type.Kind.DYNAMIC,
          "after",
          Type.Kind.DYNAMIC,
          "action",
          Type.Kind.STRING,
          "address",
          Type.Kind.STRING,
          "namespace",
          Type.Kind.STRING);
  private static final Value NOTHING = Value.nullOf(Type.DYNAMIC);

  static Rule read(Syntax syntax) {
    Syntax.Mapping given = syntax.mapping("a rule").allowing(KEYS, "a rule");
    String name = given.require("name", "a rule").scalar("name");
    Syntax require = given.require("require", "rule " + name);
    String text = require.scalar("require");
    if (text.strip().startsWith("${{")) {
      throw require.place().mistake("require is an expression already, so leave out ${{ and }}");
    }
    CelSource source = new CelSource(text, require.place());
    Set<String> names =
        source.chains.stream()
            .map(chain -> chain.steps().get(0).key().toString())
            .collect(Collectors.toSet());
    CelKind result = source.check(VARIABLES, require.place()).result();
    if (source.readsAFile || !List.of(CelKind.BOOL, CelKind.DYN).contains(result)) {
      throw require
          .place()
          .mistake(
              source.readsAFile
                  ? "a rule cannot read a file"
                  : "require must be true or false, and this gives a "
                      + result.name().toLowerCase(Locale.ROOT));
    }
    Set<String> actions = list(given, "actions", ACTIONS).orElse(Set.of("create", "update"));
    if (names.contains("after") && actions.equals(Set.of("delete"))) {
      throw require.place().mistake("a delete has no after; the object is in before");
    }
    Set<String> types = list(given, "types", List.of()).orElse(Set.of());
    for (String type : types) {
      if (!type.matches("[a-z0-9_-]+")) {
        throw given
            .require("types", "a rule")
            .place()
            .mistake(
                "types takes whole names as Terraform has them, such as postgres_role, not "
                    + type);
      }
    }
    return new Rule(
        name,
        types,
        actions,
        source.tree(),
        reads(source),
        actions.contains("update") && names.contains("after"),
        given
            .get("message")
            .map(message -> message.scalar("message").strip())
            .orElse("It requires " + text.strip()),
        given
            .get("on_fail")
            .map(
                choice ->
                    Breach.Severity.valueOf(
                        oneOf(choice, "on_fail", List.of("deny", "hold", "warn"))
                            .toUpperCase(Locale.ROOT)))
            .orElse(Breach.Severity.DENY),
        require.place());
  }

  private static Optional<Set<String>> list(
      Syntax.Mapping given, String key, List<String> choices) {
    return Optional.ofNullable(given.entries().get(key))
        .map(
            entry -> {
              if (entry.value().oneOrMany().isEmpty()) {
                throw entry.place().mistake(key + " is empty, so the rule would be about nothing");
              }
              return entry.value().oneOrMany().stream()
                  .map(each -> oneOf(each, key, choices))
                  .collect(Collectors.toCollection(LinkedHashSet::new));
            });
  }

  private static String oneOf(Syntax syntax, String key, List<String> choices) {
    String text = syntax.scalar(key);
    if (!choices.isEmpty() && !choices.contains(text)) {
      throw syntax
          .place()
          .mistake(
              key
                  + " takes "
                  + String.join(", ", choices)
                  + ", not "
                  + text
                  + (text.equals("replace") ? ". A replacement is a delete and a create" : ""));
    }
    return text;
  }

  private static Optional<Set<String>> reads(CelSource source) {
    List<List<CelSource.Step>> paths =
        source.chains.stream()
            .map(CelSource.Chain::steps)
            .filter(steps -> List.of("before", "after").contains(steps.get(0).key()))
            .toList();
    return paths.stream()
            .allMatch(steps -> steps.size() > 1 && steps.get(1).key() instanceof String)
        ? Optional.of(
            paths.stream().map(steps -> steps.get(1).key().toString()).collect(Collectors.toSet()))
        : Optional.empty();
  }

  boolean isAbout(String type) {
    return types.isEmpty() || types.contains(type);
  }

  /**
   * Returns what a rule sees of one action. A replacement's create has no before, and its delete no
   * after.
   */
  static Map<String, Object> variables(Rules.Subject subject, String action) {
    return Map.of(
        "before",
        action.equals("create") ? NOTHING : subject.before(),
        "after",
        action.equals("delete") ? NOTHING : subject.after(),
        "action",
        action,
        "address",
        subject.address(),
        "namespace",
        subject.namespace());
  }

  /** Judges one action, or if the subject has none, the object as it is. */
  Optional<Breach> judge(Rules.Subject subject, String action, Map<String, Object> variables) {
    boolean stays = subject.actions().isEmpty();
    Optional<Boolean> holds;
    try {
      holds = Interpreter.test(require, variables);
    } catch (IllegalArgumentException e) {
      String cause =
          readsASecret(subject)
              ? "The cause is not shown, since it may read a secret"
              : "It fails: " + e.getMessage();
      return Optional.of(
          broken(
              action,
              stays ? Breach.Severity.WARN : Breach.Severity.DENY,
              stays,
              sentence(message) + " " + cause));
    }
    if (holds.orElse(stays)) {
      return Optional.empty();
    }
    if (holds.isEmpty() && !subject.isLastLook()) {
      return Optional.of(
          new Breach(
              name,
              action,
              Breach.Kind.UNDECIDED,
              severity,
              "Policy rule " + name + " needs a value that is not known yet."));
    }
    return Optional.of(
        broken(
            action,
            stays ? Breach.Severity.WARN : severity,
            stays,
            sentence(message)
                + (holds.isPresent()
                    ? ""
                    : " It needs a value that is not known before the change is made")));
  }

  private boolean readsASecret(Rules.Subject subject) {
    return reads
        .map(Set::stream)
        .orElseGet(
            () ->
                Stream.of(subject.before(), subject.after())
                    .filter(Value::hasEntries)
                    .flatMap(object -> object.entries().keySet().stream()))
        .anyMatch(subject.isSecret());
  }

  private Breach broken(String action, Breach.Severity as, boolean stays, String why) {
    String verdict =
        stays
            ? "is broken by the object as it is"
            : switch (as) {
              case DENY -> "denies its " + action;
              case HOLD -> "holds its " + action + " for approval";
              case WARN -> "warns of its " + action;
            };
    return new Breach(
        name,
        action,
        Breach.Kind.BROKEN,
        as,
        "Policy rule " + name + " " + verdict + ": " + sentence(why));
  }

  private static String sentence(String text) {
    return text.matches("(?s).*[.!?]") ? text : text + ".";
  }
}
