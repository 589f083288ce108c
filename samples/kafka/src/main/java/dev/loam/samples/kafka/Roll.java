package dev.loam.samples.kafka;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The addresses of a cluster's brokers, by how far each can be believed. A broker answers reads
 * from its own copy of the metadata, and goes on doing so when it is cut off from the controller.
 *
 * @param current those that answered, and that no broker is known to have seen leave
 * @param doubtful those that the others have seen leave, and those that are listed but silent
 */
record Roll(String clusterId, List<String> current, List<String> doubtful) {
  /** Takes the brokers that each address says there are. */
  static Roll of(String clusterId, Map<String, Set<String>> views) {
    List<String> listed = views.values().stream().flatMap(Set::stream).distinct().sorted().toList();
    List<String> current =
        listed.stream().filter(each -> views.containsKey(each) && !hasLeft(each, views)).toList();
    Stream<String> left =
        listed.stream().filter(each -> views.containsKey(each) && !current.contains(each));
    Stream<String> silent = listed.stream().filter(each -> !views.containsKey(each));
    return new Roll(clusterId, current, Stream.concat(left, silent).toList());
  }

  /** The controller drops a broker that it cannot hear, and only the others learn of that. */
  private static boolean hasLeft(String broker, Map<String, Set<String>> views) {
    return views.getOrDefault(broker, Set.of()).stream()
        .anyMatch(other -> views.containsKey(other) && !views.get(other).contains(broker));
  }

  List<String> all() {
    return Stream.concat(current.stream(), doubtful.stream()).toList();
  }
}
