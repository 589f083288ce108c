package dev.loam.reconciler;

import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/**
 * The arguments of every simulated type. A new name or zone replaces the object, as does a smaller
 * size, and a shorter retention and fewer backups are each an update that loses data.
 */
public record Arguments(
    String name, int zone, int size, int retention, int backups, Optional<String> note) {
  public static final Schema SCHEMA =
      Schema.builder()
          .add(Attribute.of("id", Type.STRING).result().stable())
          .add(Attribute.of("name", Type.STRING).required().replaces())
          .add(Attribute.of("zone", Type.NUMBER).required().replaces())
          .add(
              Attribute.of("size", Type.NUMBER)
                  .required()
                  .replacesIf((before, after) -> after.asNumber().compareTo(before.asNumber()) < 0))
          .add(Attribute.of("retention", Type.NUMBER).required())
          .add(Attribute.of("backups", Type.NUMBER).required())
          .add(Attribute.of("note", Type.STRING))
          .build();

  static Arguments of(Value state) {
    return new Arguments(
        state.get("name").asString(),
        state.get("zone").asNumber().intValue(),
        state.get("size").asNumber().intValue(),
        state.get("retention").asNumber().intValue(),
        state.get("backups").asNumber().intValue(),
        Optional.of(state.get("note")).filter(Value::isPresent).map(Value::asString));
  }

  public Value toValue(Value id) {
    return Value.object(
        Map.of(
            "id",
            id,
            "name",
            Value.of(name),
            "zone",
            Value.of(zone),
            "size",
            Value.of(size),
            "retention",
            Value.of(retention),
            "backups",
            Value.of(backups),
            "note",
            note.map(Value::of).orElse(Value.nullOf(Type.STRING))));
  }

  boolean needsReplacingFor(Arguments wanted) {
    return !name.equals(wanted.name) || zone != wanted.zone || wanted.size < size;
  }

  /** Returns the arguments whose change to other values loses data. */
  List<String> lossesFor(Arguments wanted) {
    return Stream.of(
            wanted.retention < retention ? "retention" : "",
            wanted.backups < backups ? "backups" : "")
        .filter(lost -> !lost.isEmpty())
        .toList();
  }

  /** Returns this with one argument other than the name chosen afresh. */
  Arguments changed(Random random) {
    int number = 1 + random.nextInt(4);
    return switch (random.nextInt(5)) {
      case 0 -> new Arguments(name, number, size, retention, backups, note);
      case 1 -> new Arguments(name, zone, number, retention, backups, note);
      case 2 -> new Arguments(name, zone, size, number, backups, note);
      case 3 -> new Arguments(name, zone, size, retention, number, note);
      default ->
          new Arguments(
              name,
              zone,
              size,
              retention,
              backups,
              Optional.of("n" + number).filter(any -> number > 2));
    };
  }

  Arguments named(String other) {
    return new Arguments(other, zone, size, retention, backups, note);
  }
}
