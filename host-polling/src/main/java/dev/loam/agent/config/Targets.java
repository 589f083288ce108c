package dev.loam.agent.config;

import static java.util.Objects.requireNonNull;

import dev.loam.agent.config.block.Block;
import dev.loam.agent.config.reference.Address;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.reconciler.record.ResourceRecord;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Works out what {@code --target} covers. */
final class Targets {
  private Targets() {}

  /**
   * Returns the addresses that are named, with all that they depend on. One that is removed brings
   * along those that still use it.
   */
  static Set<String> closure(
      Config config, List<String> targets, Map<String, ResourceRecord> records) {
    Set<String> known = new TreeSet<>(config.blocks().keySet());
    known.addAll(records.keySet());
    Deque<String> open = new ArrayDeque<>();
    for (String target : targets.stream().map(Address::normalize).toList()) {
      List<String> named =
          Stream.concat(
                  known.stream()
                      .filter(
                          address ->
                              address.equals(target) || Address.resource(address).equals(target)),
                  config.coverage().awaited(target).stream())
              .toList();
      if (named.isEmpty() && !config.coverage().keys().containsKey(Address.resource(target))) {
        throw Failure.of(
            "Invalid --target",
            target
                + " is in neither the configuration nor the state."
                + Suggestion.among(known, target));
      }
      open.addAll(named);
    }
    Map<String, List<String>> users = new HashMap<>();
    records.forEach(
        (address, record) ->
            record
                .policy()
                .dependsOn()
                .forEach(
                    used -> users.computeIfAbsent(used, any -> new ArrayList<>()).add(address)));
    Set<String> chosen = new HashSet<>();
    while (!open.isEmpty()) {
      String address = open.pop();
      if (!chosen.add(address)) {
        continue;
      }
      Block block = config.blocks().get(address);
      if (block != null) {
        open.addAll(block.dependsOn());
      } else if (records.containsKey(address)) {
        Stream.of(address, Address.all(address))
            .flatMap(edge -> Stream.ofNullable(users.remove(edge)))
            .forEach(open::addAll);
        config
            .provider(requireNonNull(records.get(address)).origin().provider())
            .ifPresent(
                provider ->
                    provider.body().references().stream()
                        .filter(config.blocks()::containsKey)
                        .forEach(open::add));
        Stream.of(Address.collection(Address.resource(address)))
            .filter(config.blocks()::containsKey)
            .forEach(open::add);
      }
    }
    return chosen;
  }
}
