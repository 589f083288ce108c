package dev.loam.agent.config.reference;

import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.expressions.Expression;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.expressions.yaml.Syntax;
import dev.loam.schema.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Works out which instances each resource has, from its {@code for_each} or {@code count}. */
public final class Expansion {
  private final Names names;
  private final Map<String, Declaration> declarations;
  private final Map<String, Set<String>> evaluated;
  private final Map<String, Instances> instances = new HashMap<>();

  /** Takes the keys of each collection that the graph has evaluated, by its resource's address. */
  Expansion(
      Names names, Map<String, Declaration> declarations, Map<String, Set<String>> evaluated) {
    this.names = names;
    this.declarations = declarations;
    this.evaluated = evaluated;
  }

  /** Returns the instances of the declaration at an address. */
  public Instances instances(String address, SourceLocation place) {
    Declaration declared = declarations.get(address);
    if (declared == null) {
      throw place.mistake(
          address
              + " is not in the configuration."
              + Suggestion.among(declarations.keySet(), address));
    }
    Instances known = instances.get(address);
    if (known == null) {
      known =
          declared.collection().isEmpty()
              ? new Instances(
                  declared,
                  Map.of("", new Operand.Compiled(new Expression.MapOf(Map.of()))),
                  Optional.empty(),
                  true)
              : names.guarded(
                  address,
                  place,
                  () ->
                      names.within(
                          null, () -> expand(declared, declared.collection().orElseThrow())));
      instances.put(address, known);
    }
    return known;
  }

  private Instances expand(Declaration declared, Syntax syntax) {
    SourceLocation place = syntax.place();
    Operand operand =
        names.follow(
            new Operand.Written(syntax, Operand.Source.CONFIGURATION), List.of(), "", place);
    Map<String, Operand> byKey = new TreeMap<>();
    if (!declared.counts()
        && operand instanceof Operand.Written written
        && written.source() != Operand.Source.SECRET_VARIABLE
        && written.syntax() instanceof Syntax.Mapping map) {
      map.entries()
          .forEach(
              (key, entry) -> byKey.put(key, new Operand.Written(entry.value(), written.source())));
      return new Instances(declared, byKey, Optional.empty(), true);
    }
    boolean isList =
        operand instanceof Operand.Written written && written.syntax() instanceof Syntax.Sequence;
    Expression collection =
        names.compile(
            operand,
            declared.counts() ? Type.NUMBER : isList ? Type.list(Type.STRING) : Type.DYNAMIC,
            "",
            place);
    if (!declared.counts() && collection instanceof Expression.MapOf map) {
      map.entries().forEach((key, entry) -> byKey.put(key, new Operand.Compiled(entry)));
      return new Instances(declared, byKey, Optional.empty(), true);
    }
    if (!declared.counts()
        && collection instanceof Expression.After after
        && after.instances() instanceof Expression.MapOf map) {
      // These are the instances of another resource. Their keys are its keys, whatever secrets they
      // have.
      map.entries().forEach((key, entry) -> byKey.put(key, new Operand.Compiled(entry)));
      return new Instances(
          declared, byKey, Optional.of(new Keyed(after.collection(), false)), true);
    }
    Keyed keyed = new Keyed(collection, declared.counts());
    if (Expression.folded(keyed, place) instanceof Expression.Constant constant) {
      constant
          .value()
          .entries()
          .forEach(
              (key, value) -> byKey.put(key, new Operand.Compiled(new Expression.Constant(value))));
      return new Instances(declared, byKey, Optional.empty(), true);
    }
    // The keys from before an edit are used until the collection is evaluated again, unless
    // for_each has become count.
    Optional<Set<String>> keys =
        Optional.ofNullable(evaluated.get(declared.address()))
            .filter(
                all ->
                    !declared.counts()
                        || IntStream.range(0, all.size())
                            .mapToObj(String::valueOf)
                            .allMatch(all::contains));
    keys.orElse(Set.of())
        .forEach(
            key ->
                byKey.put(
                    key,
                    new Operand.Compiled(
                        new Expression.Reference(
                            Address.collection(declared.address()),
                            List.of(Instances.VALUE, key)))));
    return new Instances(declared, byKey, Optional.of(keyed), keys.isPresent());
  }
}
