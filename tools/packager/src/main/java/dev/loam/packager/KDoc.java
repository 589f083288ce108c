package dev.loam.packager;

import dev.loam.engine.binding.DocComments;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the doc comments of classes and their properties in Kotlin source. */
final class KDoc {
  /** A comment, a string, a character, a declaration, a bracket or a comma. */
  private static final Pattern TOKEN =
      Pattern.compile(
          String.join(
              "|",
              "(?s)/\\*\\*(?!/)(?<doc>.*?)\\*/",
              "/\\*.*?\\*/",
              "//[^\\n]*",
              "\"{3}.*?\"{3}",
              "\"(?:\\\\.|[^\"\\\\\\n])*+\"",
              "'(?:\\\\.|[^'\\\\\\n])*+'",
              "(?<![\\w:.@])(?<keyword>package|class|object|interface|val|var|fun)\\b"
                  + "[ \\t]*`?(?<name>[\\w.]*)",
              "[(){},]"));

  private static final Pattern TAG =
      Pattern.compile("(?s)(?:property|param)\\s+\\[?(\\w+)]?\\s+(.*)");

  private final Map<String, Map<String, String>> byClass = new TreeMap<>();

  private KDoc() {}

  /** Returns the resources that {@link DocComments} reads, for the sources under a directory. */
  static Map<String, String> resources(Path sources) throws IOException {
    KDoc found = new KDoc();
    for (Path file : Directories.files(sources).values()) {
      if (file.toString().endsWith(".kt")) {
        found.read(Directories.text(file));
      }
    }
    Map<String, String> resources = new TreeMap<>();
    found.byClass.forEach(
        (name, comments) ->
            resources.put(
                DocComments.resource(name), Json.printIndented(JsonObject.valueOf(comments))));
    return resources;
  }

  private void read(String source) {
    // For each open bracket, the class whose constructor or body it holds, or else "".
    Deque<String> owners = new ArrayDeque<>();
    String prefix = "";
    String declared = "";
    String comment = "";
    int depthOfComment = 0;
    for (Matcher token = TOKEN.matcher(source); token.find(); ) {
      String owner = owners.isEmpty() ? "" : owners.peek();
      // A comment on an enum's entry or a plain parameter ends with it.
      if (token.group().matches("[,)}]") && owners.size() <= depthOfComment) {
        comment = "";
      }
      if (token.group("doc") != null) {
        depthOfComment = owners.size();
        comment = token.group("doc").replaceAll("(?m)^[ \\t]*\\*? ?", "").strip();
      } else if (token.group("keyword") != null) {
        String name = token.group("name");
        declared = "";
        switch (token.group("keyword")) {
          case "package" -> prefix = name + ".";
          case "val", "var" -> put(owner, name, comment);
          case "fun" -> {}
          default -> {
            declared = owners.isEmpty() ? prefix + name : owner + "$" + name;
            put(declared, "", comment);
          }
        }
        comment = "";
      } else if (token.group().matches("[({]")) {
        owners.push(declared);
        declared = "";
      } else if (token.group().matches("[)}]") && !owners.isEmpty()) {
        // A class's body follows its constructor.
        String closed = owners.pop();
        declared = token.group().equals(")") ? closed : "";
      }
    }
  }

  private void put(String owner, String property, String comment) {
    String[] parts = comment.split("(?m)^@", -1);
    if (!owner.isEmpty() && !parts[0].isBlank()) {
      // A link names Kotlin code, which users do not see.
      byClass
          .computeIfAbsent(owner, any -> new TreeMap<>())
          .put(property, parts[0].strip().replaceAll("\\[([\\w.]+)](?![(\\[])", "`$1`"));
    }
    for (int i = 1; i < parts.length && property.isEmpty(); i++) {
      Matcher tag = TAG.matcher(parts[i]);
      if (tag.matches()) {
        put(owner, tag.group(1), tag.group(2).replaceAll("\n +", "\n"));
      }
    }
  }
}
