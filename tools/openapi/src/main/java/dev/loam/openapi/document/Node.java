package dev.loam.openapi.document;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.expressions.yaml.Syntax;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A part of a document, which knows its place and can follow a {@code $ref}. */
public record Node(Syntax syntax, Path file, Sources sources) {
  private static final int LONGEST_CHAIN = 64;

  /** Returns what is under a key, unless that is null or this is no map. */
  public Optional<Node> get(String key) {
    return syntax instanceof Syntax.Mapping mapping
        ? mapping.get(key).map(this::part)
        : Optional.empty();
  }

  Node part(Syntax inner) {
    return new Node(inner, file, sources);
  }

  /** Returns the text under a key, unless it is a map or a list. */
  public Optional<String> text(String key) {
    return get(key).flatMap(Node::text);
  }

  /** Returns this as text, unless it is a map, a list or a null. */
  public Optional<String> text() {
    return syntax instanceof Syntax.Scalar scalar && !scalar.isNull()
        ? Optional.of(scalar.text())
        : Optional.empty();
  }

  boolean isTrue(String key) {
    return text(key).filter("true"::equalsIgnoreCase).isPresent();
  }

  /** Returns the elements under a key. A single value counts as a list of one. */
  List<Node> elements(String key) {
    return get(key).stream()
        .flatMap(list -> list.syntax.oneOrMany().stream())
        .map(this::part)
        .toList();
  }

  /** Returns the entries of the map under a key, in their order. */
  Map<String, Node> entries(String key) {
    Map<String, Node> entries = new LinkedHashMap<>();
    get(key)
        .ifPresent(
            map ->
                map.syntax
                    .mapping(key)
                    .entries()
                    .forEach((name, entry) -> entries.put(name, part(entry.value()))));
    return entries;
  }

  /** Returns what its {@code $ref} names, if it has one. */
  Optional<Node> referent() {
    return get("$ref")
        .filter(ref -> ref.text().isPresent())
        .map(ref -> sources.follow(ref, ref.text().orElseThrow()));
  }

  /** Returns the end of its chain of references. */
  Node resolved() {
    Node end = this;
    for (int steps = 0; end.referent().isPresent(); steps++) {
      if (steps == LONGEST_CHAIN) {
        throw mistake("this $ref leads back to itself");
      }
      end = end.referent().orElseThrow();
    }
    return end;
  }

  /** Returns the error for a mistake here. */
  public Failure mistake(String problem) {
    return syntax.place().mistake(problem);
  }

  // A node is one place in a file, however like another it is.
  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean equals(@Nullable Object other) {
    return other instanceof Node that && syntax == that.syntax;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(syntax);
  }
}
