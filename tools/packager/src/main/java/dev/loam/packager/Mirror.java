package dev.loam.packager;

import dev.loam.engine.value.JsonObject;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The layout of a packed filesystem mirror, which is also that of a network mirror. */
final class Mirror {
  private Mirror() {}

  static Publication of(String address, String version, List<Archive> archives) {
    Publication mirror = new Publication(version);
    Map<String, Value> platforms = new TreeMap<>();
    for (Archive archive : archives) {
      mirror.permanent(address + "/" + archive.name(), archive.zip());
      platforms.put(
          archive.platform(),
          JsonObject.valueOf(
              new TreeMap<>(
                  Map.of(
                      "url",
                      archive.name(),
                      "hashes",
                      List.of("h1:" + archive.h1(), "zh:" + archive.sha256())))));
    }
    mirror.index(address + "/" + version + ".json", old -> adding(old, "archives", platforms));
    mirror.index(
        address + "/index.json",
        old -> adding(old, "versions", Map.of(version, Value.object(Map.of()))));
    return mirror;
  }

  private static Value adding(Value index, String member, Map<String, Value> entries) {
    Map<String, Value> all =
        new TreeMap<>(index.get(member).isNull() ? Map.of() : index.get(member).entries());
    all.putAll(entries);
    return index.with(member, Value.object(all));
  }
}
