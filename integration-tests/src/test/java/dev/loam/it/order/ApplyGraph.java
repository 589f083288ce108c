package dev.loam.it.order;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The order in which Terraform says that it makes the calls of a saved plan. */
final class ApplyGraph {
  private static final Pattern EDGE = Pattern.compile("\"\\[root] (.*)\" -> \"\\[root] (.*)\"");
  private static final Pattern INSTANCE =
      Pattern.compile("graph_item\\.(\\w+)(?:\\[\\W*(\\w+)\\W*])?( \\(destroy.*\\))?");

  private final Map<String, List<String>> waitsFor = new HashMap<>();
  private final RandomGraph names;

  /** Reads the output of {@code terraform graph}. */
  ApplyGraph(String dot, RandomGraph names) {
    this.names = names;
    EDGE.matcher(dot)
        .results()
        .forEach(
            edge ->
                waitsFor
                    .computeIfAbsent(edge.group(1), any -> new ArrayList<>())
                    .add(edge.group(2)));
  }

  /** Returns whether one call has to end before another begins. */
  boolean puts(Items.Call first, Items.Call second) {
    Set<String> seen = new HashSet<>();
    Deque<String> open =
        new ArrayDeque<>(waitsFor.keySet().stream().filter(node -> makes(node, second)).toList());
    while (!open.isEmpty()) {
      waitsFor.getOrDefault(open.pop(), List.of()).stream().filter(seen::add).forEach(open::add);
    }
    return seen.stream().anyMatch(node -> makes(node, first));
  }

  private boolean makes(String node, Items.Call call) {
    Matcher parts = INSTANCE.matcher(node);
    return parts.matches()
        && (parts.group(3) != null) == call.verb().equals("delete")
        && names
            .instance(parts.group(1), Objects.toString(parts.group(2), "0"))
            .equals(call.instance());
  }
}
