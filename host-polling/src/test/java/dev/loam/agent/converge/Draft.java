package dev.loam.agent.converge;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** One entry of the configuration that a simulated user edits. */
final class Draft {
  final int number;
  final Optional<Draft> parent;
  final List<String> formerLabels = new ArrayList<>();

  /** It refers to this one too, in an argument that changes in place. */
  Optional<Draft> peer = Optional.empty();

  String label;
  int tag;
  int version;
  int size;
  boolean removed;

  Draft(int number, Optional<Draft> parent) {
    this.number = number;
    this.parent = parent;
    label = "e" + number;
    tag = number;
  }

  String name() {
    return "item" + number + "-" + version;
  }

  boolean isWritten() {
    return !removed && parent.map(Draft::isWritten).orElse(true);
  }

  /** Returns a configuration file with some entries. */
  static String yaml(List<Draft> drafts) {
    List<Draft> written = drafts.stream().filter(Draft::isWritten).toList();
    return "moved: "
        + written.stream()
            .flatMap(
                draft ->
                    draft.formerLabels.stream()
                        .map(
                            former ->
                                "{from: sim_item.%s, to: sim_item.%s}"
                                    .formatted(former, draft.label)))
            .toList()
        + written.stream()
            .map(
                draft ->
                    "%s: {name: %s, tag: %d, size: %d%s}"
                        .formatted(
                            draft.label,
                            draft.name(),
                            draft.tag,
                            draft.size,
                            draft
                                    .parent
                                    .map(
                                        above ->
                                            ", parent: '${{ sim_item." + above.label + ".id }}'")
                                    .orElse("")
                                + draft
                                    .peer
                                    .filter(Draft::isWritten)
                                    .map(
                                        other -> ", peer: '${{ sim_item." + other.label + ".id }}'")
                                    .orElse("")))
            .collect(Collectors.joining(",\n    ", "\nresource:\n  sim_item: {\n    ", "}\n"));
  }
}
