package dev.loam.openapi;

import dev.loam.engine.value.Json;
import dev.loam.openapi.resource.Discovery;
import dev.loam.openapi.resource.ResourceModel;
import dev.loam.schema.Value;
import java.io.PrintWriter;

/** Says what was found in a document. */
final class Report {
  private Report() {}

  /** Returns a resource's line in the author's file. */
  static String line(ResourceModel resource) {
    String path = resource.object().path();
    return "  "
        + resource.name()
        + ": "
        + (path.matches("[\\w/{}.-]+") ? path : Json.print(Value.of(path)));
  }

  /** Prints each resource's line, with its guesses as comments. */
  static void resources(Discovery found, PrintWriter out) {
    for (ResourceModel resource : found.resources().values()) {
      out.println(line(resource));
      resource.notes().forEach(note -> out.println("    # " + printable(note)));
    }
  }

  /** A document's text must not move the cursor or start a line. */
  static String printable(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ");
  }
}
