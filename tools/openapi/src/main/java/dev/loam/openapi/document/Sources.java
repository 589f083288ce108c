package dev.loam.openapi.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.expressions.yaml.Syntax;
import dev.loam.expressions.yaml.YamlReader;
import dev.loam.schema.Value;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The files of one document. Only files are read: nothing is fetched. */
final class Sources {
  private final YamlReader reader = new YamlReader();
  private final Map<Path, Node> roots = new LinkedHashMap<>();

  Node root(Path given) {
    Path file = given.normalize();
    Node known = roots.get(file);
    if (known == null) {
      List<Syntax> documents = reader.read(file).stream().filter(each -> !each.isNull()).toList();
      if (documents.size() != 1) {
        throw new SourceLocation(file.toString(), 0)
            .mistake(
                documents.isEmpty() ? "it is empty" : "it has several YAML documents; keep one");
      }
      known = new Node(documents.get(0), file, this);
      roots.put(file, known);
    }
    return known;
  }

  /** Returns the files that have been read, with the first one first. */
  List<Path> files() {
    return List.copyOf(roots.keySet());
  }

  Node follow(Node from, String reference) {
    String[] parts = reference.split("#", 2);
    if (parts[0].matches("(?s)([A-Za-z][\\w+.-]*:|[/\\\\]).*")) {
      throw from.mistake(
          "this $ref is a URL or an absolute path, and nothing is fetched. Save that file beside"
              + " the document, and name it by a relative path");
    }
    Node found;
    try {
      Path file = parts[0].isEmpty() ? from.file() : from.file().resolveSibling(unescape(parts[0]));
      if (!roots.containsKey(file.normalize()) && !Files.isRegularFile(file)) {
        throw from.mistake("this $ref names " + file + ", which is not a file");
      }
      found = root(file);
      String pointer = parts.length == 1 ? "" : unescape(parts[1]);
      for (String step : pointer.replaceFirst("^/", "").split("/", -1)) {
        if (!pointer.isEmpty() && !pointer.equals("/")) {
          found =
              found
                  .syntax()
                  .member(Value.of(step.replace("~1", "/").replace("~0", "~")).asString())
                  .map(found::part)
                  .orElseThrow(
                      () -> from.mistake("this $ref names " + reference + ", which is not there"));
        }
      }
    } catch (IllegalArgumentException e) {
      throw from.mistake("this $ref is not a valid reference");
    }
    return found;
  }

  private static String unescape(String text) {
    return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
  }
}
