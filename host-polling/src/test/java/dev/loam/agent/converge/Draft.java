package dev.loam.agent.converge;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
  int days = 2;

  /** Its name is made from this, which it may swap with another entry. */
  int stem;

  boolean removed;
  boolean isProtected;
  boolean wasProtected;
  private int renames;

  Draft(int number, Optional<Draft> parent) {
    this.number = number;
    this.parent = parent;
    label = "e" + number;
    tag = number;
    stem = number;
  }

  String name() {
    return "item" + stem + "-" + version;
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
                    "%s: {name: %s, tag: %d, size: %d, days: %d%s}"
                        .formatted(
                            draft.label,
                            draft.name(),
                            draft.tag,
                            draft.size,
                            draft.days,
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
                                    .orElse("")
                                + (draft.isProtected
                                    ? ", lifecycle: {prevent_destroy: true}"
                                    : "")))
            .collect(Collectors.joining(",\n    ", "\nresource:\n  sim_item: {\n    ", "}\n"));
  }

  /** Returns entries that refer to each other. */
  static List<Draft> some(Random random) {
    List<Draft> drafts = new ArrayList<>();
    for (int i = 0; i < 7; i++) {
      Draft draft =
          new Draft(
              i,
              i > 0 && random.nextInt(4) > 0
                  ? Optional.of(drafts.get(random.nextInt(i)))
                  : Optional.empty());
      draft.peer =
          i > 0 && random.nextBoolean()
              ? Optional.of(drafts.get(random.nextInt(i)))
              : Optional.empty();
      drafts.add(draft);
    }
    return drafts;
  }

  /**
   * Changes, renames, removes or restores this entry, changes what it refers to, or swaps names.
   */
  void edit(Random random, List<Draft> all) {
    switch (random.nextInt(9)) {
      case 0, 1 -> version = random.nextInt(3);
      case 2 -> Stream.of(parent, peer).flatMap(Optional::stream).forEach(used -> used.version++);
      case 3 -> size++;
      case 4, 5 -> removed = !removed;
      case 6 -> days = 1 + random.nextInt(3);
      case 7 -> {
        Draft other = all.get(random.nextInt(all.size()));
        int[] own = {stem, version};
        stem = other.stem;
        version = other.version;
        other.stem = own[0];
        other.version = own[1];
      }
      default -> {
        formerLabels.add(label);
        label = "e" + number + "_" + ++renames;
        boolean leaf =
            all.stream()
                .noneMatch(other -> List.of(other.parent, other.peer).contains(Optional.of(this)));
        // Only a leaf can be renamed with no move, since a name is unique and children hold the old
        // item.
        if (leaf && random.nextBoolean()) {
          formerLabels.clear();
          tag = number + 100 * renames;
        }
      }
    }
  }
}
