package dev.loam.k8s.command;

import dev.loam.expressions.yaml.Yaml;
import dev.loam.schema.Value;
import dev.loam.schema.json.JsonValues;
import java.util.List;
import java.util.stream.Collectors;

/** Writes Kubernetes objects as YAML, without their null fields. */
final class ObjectYaml {
  private ObjectYaml() {}

  static String of(List<Value> objects) {
    return objects.stream()
        .map(JsonValues::withoutNulls)
        .map(Yaml::printDocument)
        .collect(Collectors.joining());
  }
}
