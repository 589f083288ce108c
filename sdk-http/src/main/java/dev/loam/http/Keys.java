package dev.loam.http;

import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Finds what some keys with dots between them lead to in JSON, such as {@code made.0.id}. */
final class Keys {
  private Keys() {}

  /**
   * Returns the node, which is a missing one if there is none. A key may itself have dots. In a
   * list, a number is an index, and any other key is looked up in each element.
   */
  static JsonNode at(JsonNode json, String keys) {
    if (keys.isEmpty()) {
      return json;
    }
    if (json.isArray()) {
      String[] parts = keys.split("\\.", 2);
      if (parts[0].matches("\\d{1,9}")) {
        return at(json.path(Integer.parseInt(parts[0])), parts.length > 1 ? parts[1] : "");
      }
      ArrayNode each = JsonNodeFactory.instance.arrayNode();
      json.valueStream()
          .map(element -> at(element, keys))
          .filter(Keys::isPresent)
          .forEach(each::add);
      return each;
    }
    for (int dot = keys.indexOf('.');
        dot >= 0 && !json.has(keys);
        dot = keys.indexOf('.', dot + 1)) {
      if (json.has(keys.substring(0, dot))) {
        return at(json.path(keys.substring(0, dot)), keys.substring(dot + 1));
      }
    }
    return json.path(keys);
  }

  /** Returns the string, number or bool there, unless it is empty. */
  static Optional<String> text(JsonNode json, String keys) {
    return Optional.of(at(json, keys))
        .filter(node -> isPresent(node) && !node.isContainer())
        .map(JsonNode::asString)
        .filter(text -> !text.isEmpty());
  }

  static boolean isPresent(JsonNode json) {
    return !json.isMissingNode() && !json.isNull();
  }

  /** Returns whether a node is absent, empty, zero or false, as many APIs write what is unset. */
  static boolean isZero(JsonNode json) {
    return !isPresent(json)
        || (json.isContainer()
            ? json.isEmpty()
            : json.asString().matches("|0(\\.0*)?|false")
                && (!json.isString() || json.asString().isEmpty()));
  }
}
