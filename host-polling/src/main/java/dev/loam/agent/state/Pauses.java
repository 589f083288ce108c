package dev.loam.agent.state;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The addresses at which people have asked that no change start. */
public final class Pauses {
  /** The address of a pause of all resources. */
  public static final String EVERYTHING = "(everything)";

  private volatile Map<String, StateView.Pause> pauses;

  public Pauses(Map<String, StateView.Pause> pauses) {
    this.pauses = pauses;
  }

  /** Returns the pause of an address, of its resource or of everything. */
  public Optional<StateView.Pause> of(String address) {
    Map<String, StateView.Pause> all = pauses;
    return all.isEmpty()
        ? Optional.empty()
        : Stream.of(EVERYTHING, resource(address), address)
            .map(all::get)
            .filter(Objects::nonNull)
            .findFirst();
  }

  public Collection<StateView.Pause> all() {
    return pauses.values();
  }

  /** Takes the latest pauses, and returns whether they differ. */
  boolean update(Map<String, StateView.Pause> latest) {
    boolean differ = !latest.equals(pauses);
    pauses = latest;
    return differ;
  }

  /** A resource that moves stays paused. */
  void add(List<StateView.Pause> moved) {
    Map<String, StateView.Pause> all = new TreeMap<>(pauses);
    moved.forEach(pause -> all.put(pause.address(), pause));
    pauses = all;
  }

  static String resource(String address) {
    return address.split("\\[", 2)[0];
  }
}
