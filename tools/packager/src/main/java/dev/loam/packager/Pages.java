package dev.loam.packager;

import static java.util.stream.Collectors.joining;

import dev.loam.engine.lifecycle.Category;
import dev.loam.engine.lifecycle.FunctionType;
import dev.loam.engine.lifecycle.ProviderSchema;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A provider's documentation, laid out as the Terraform registry wants it. */
final class Pages {
  private record Section(Category category, String directory, String title, String example) {}

  private static final List<Section> SECTIONS =
      List.of(
          new Section(Category.RESOURCE, "resources", "Resource", "resource.tf"),
          new Section(Category.DATA_SOURCE, "data-sources", "Data Source", "data-source.tf"),
          new Section(
              Category.EPHEMERAL,
              "ephemeral-resources",
              "Ephemeral Resource",
              "ephemeral-resource.tf"),
          new Section(
              Category.LIST, "list-resources", "List Resource", "list-resource.tfquery.hcl"),
          new Section(Category.ACTION, "actions", "Action", "action.tf"));

  private final Packager provider;
  private final ProviderSchema schema;
  private final Path examples;
  private final String mark;

  Pages(Packager provider, Path examples, String mark) {
    this.mark = mark;
    this.provider = provider;
    this.examples = examples;
    schema = provider.source.schema();
  }

  /** Returns the block that asks for a provider, at a version unless that is empty. */
  static String requirement(String address, String version) {
    return "terraform {\n  required_providers {\n    "
        + address.substring(address.lastIndexOf('/') + 1)
        + " = { source = \""
        + address
        + "\""
        + (version.isEmpty() ? "" : ", version = \"" + version + "\"")
        + " }\n  }\n}\n";
  }

  /**
   * Returns each page by its path. None names a version, so that a new one alone makes nothing
   * stale.
   */
  Map<String, String> all() throws IOException {
    Map<String, String> pages = new TreeMap<>();
    pages.put(
        "index.md",
        heading(
                schema.name() + " Provider",
                schema.settings().description(),
                schema.settings().deprecation())
            + "```terraform\n"
            + requirement(provider.address, "")
            + "```\n\n"
            + example("provider/provider.tf")
            + new AttributeList(false).of(schema.settings()));
    for (Section section : SECTIONS) {
      for (Map.Entry<String, Schema> type : schema.all(section.category()).entrySet()) {
        ResourceType resource =
            section.category() == Category.RESOURCE ? schema.resource(type.getKey()) : null;
        boolean onlyReplaces = resource != null && !resource.can(ResourceType.Ability.UPDATE);
        pages.put(
            section.directory() + "/" + type.getKey().substring(schema.name().length() + 1) + ".md",
            heading(
                    type.getKey() + " (" + section.title() + ")",
                    type.getValue().description(),
                    type.getValue().deprecation())
                + example(section.directory() + "/" + type.getKey() + "/" + section.example())
                + new AttributeList(onlyReplaces).of(type.getValue())
                + (resource == null
                    ? ""
                    : SchemaContract.importId(resource)
                            .map(id -> importing(resource, id))
                            .orElse("")
                        + quoted("resources/" + type.getKey() + "/import.sh", "\n", "shell")));
      }
    }
    for (Map.Entry<String, FunctionType> function : schema.functions().entrySet()) {
      pages.put(
          "functions/" + function.getKey() + ".md",
          function(function.getKey(), function.getValue()));
    }
    pages.replaceAll((name, page) -> page.stripTrailing() + "\n");
    return pages;
  }

  private String heading(String title, String description, Optional<String> deprecation) {
    return "---\n# "
        + mark
        + "\npage_title: "
        + Value.of(title)
        + "\ndescription: "
        + Value.of(description)
        + "\n---\n\n# "
        + title
        + "\n\n"
        + deprecation.map(advice -> "~> **Deprecated.** " + advice + "\n\n").orElse("")
        + (description.isEmpty() ? "" : description + "\n\n");
  }

  private String example(String name) throws IOException {
    return quoted(name, "## Example Usage\n\n", "terraform");
  }

  /** Returns a file under {@code examples/} as a block of code, or nothing if there is none. */
  private String quoted(String name, String introduction, String language) throws IOException {
    Path file = examples.resolve(name);
    if (Files.notExists(file)) {
      return "";
    }
    String text = Directories.text(file).strip();
    String fence = "`".repeat(Math.max(3, AttributeList.longestBackticks(text) + 1));
    return introduction + fence + language + "\n" + text + "\n" + fence + "\n\n";
  }

  private static String importing(ResourceType resource, String id) {
    return "## Import\n\n```terraform\nimport {\n  to = "
        + resource.name()
        + ".example\n  identity = {\n"
        + resource.identity().attributes().stream()
            .map(
                part ->
                    "    "
                        + part.name()
                        + " = "
                        + (part.type().equals(Type.STRING)
                            ? "\"...\""
                            : part.type().equals(Type.BOOL) ? "true" : "1")
                        + "\n")
            .collect(joining())
        + "  }\n}\n```\n\nAn import id is "
        + (resource.identity().attributes().size() == 1
            ? "that one value."
            : "`" + id + "`, or a JSON object with those keys if a part has a slash in it.")
        + "\n";
  }

  private String function(String name, FunctionType function) throws IOException {
    return heading(name + " (Function)", function.description(), function.deprecation())
        + example("functions/" + name + "/function.tf")
        + "## Signature\n\n```text\nprovider::"
        + schema.name()
        + "::"
        + name
        + function.parameters().stream()
            .map(Attribute::name)
            .collect(joining(", ", "(", function.variadic() ? "...) " : ") "))
        + function.result()
        + "\n```\n\n## Arguments\n\n"
        + function.parameters().stream()
            .map(parameter -> new AttributeList(false).line(parameter, ""))
            .collect(joining());
  }
}
