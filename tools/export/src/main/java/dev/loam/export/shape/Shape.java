package dev.loam.export.shape;

import dev.loam.schema.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How one resource type appears in Cloud Asset Inventory.
 *
 * @param name the template of an asset's name
 * @param api the discovery document's name and version, such as {@code container.v1}
 * @param schema the name of {@code root} in that document
 * @param moves by the path of the enclosing block, such as {@code node_config.}, and then by name
 */
record Shape(
    String assetType,
    String name,
    String api,
    String schema,
    ApiType root,
    boolean int64AsNumber,
    Map<String, Value> extra,
    Map<String, Map<String, Move>> moves) {

  Map<String, Move> movesIn(String block) {
    return moves.getOrDefault(block, Map.of());
  }

  Move move(String block, String argument) {
    return movesIn(block).getOrDefault(argument, Move.NONE);
  }

  /** Returns whether an argument is in the asset's name, and so needs no place in its data. */
  boolean isInName(String argument) {
    return argument.equals("project") || Links.variables(name).contains(argument);
  }

  /** Returns the fields that lead to an argument's place, in the type that its block went to. */
  Optional<List<String>> route(String block, String argument, ApiType type) {
    Move move = move(block, argument);
    if (move.to().isPresent()) {
      return move.to().filter(path -> type.at(path).isPresent());
    }
    return move.noPlace() || (block.isEmpty() && isInName(argument))
        ? type.namesake(argument).map(List::of)
        : type.match(argument);
  }
}
