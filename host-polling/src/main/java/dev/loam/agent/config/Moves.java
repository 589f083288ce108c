package dev.loam.agent.config;

import dev.loam.engine.diagnostic.Suggestion;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The {@code moved} entries of a configuration, each checked so that no move can destroy. */
final class Moves {
  private final List<Syntax> entries;
  private final Set<String> addresses;
  private final Set<String> sources = new HashSet<>();
  private final Map<String, String> moves = new LinkedHashMap<>();

  /** Takes all the entries, and the addresses that the configuration declares. */
  Moves(List<Syntax> entries, Set<String> addresses) {
    this.entries = entries;
    this.addresses = addresses;
  }

  /** Returns the new address for each old one that has been read. */
  Map<String, String> all() {
    return moves;
  }

  void read(Syntax entry) {
    Syntax.Mapping given = entry.mapping("a move").allowing(List.of("from", "to"), "a move");
    String from = given.require("from", "a move").scalar("from");
    String to = given.require("to", "a move").scalar("to");
    SourceLocation place = entry.place();
    if (addresses.contains(from)) {
      throw place.mistake(
          from + " is moved away but is still in the configuration; remove one or the other");
    }
    if (!from.contains(".") || !to.startsWith(from.substring(0, from.indexOf('.') + 1))) {
      throw place.mistake(
          "a move renames a resource within its type, as in {from: local_file.a, to:"
              + " local_file.b}");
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

  private boolean leadsOn(String address) {
    if (sources.isEmpty()) {
      entries.stream()
          .flatMap(other -> other.mapping("a move").get("from").stream())
          .forEach(from -> sources.add(from.scalar("from")));
    }
    return sources.contains(address);
  }
}
