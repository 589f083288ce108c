package dev.loam.benchmarks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/**
 * Times some rivals in turn, round after round, so that a change in the machine's load falls on all
 * of them alike.
 */
final class Race {
  /** One run, with its peak resident memory if that was measured. */
  record Lap(double seconds, long mebibytes) {
    static Lap of(Runnable work) {
      long start = System.nanoTime();
      work.run();
      return new Lap((System.nanoTime() - start) / 1e9, 0);
    }
  }

  private final Map<String, Supplier<Lap>> rivals = new LinkedHashMap<>();

  /** Adds a rival. The first is the one that the others are compared with. */
  Race add(String name, Supplier<Lap> lap) {
    rivals.put(name, lap);
    return this;
  }

  /** Prints each rival's median. */
  void run(String title, int warmUps, int rounds) {
    Map<String, List<Lap>> laps = new LinkedHashMap<>();
    for (int round = -warmUps; round < rounds; round++) {
      boolean counts = round >= 0;
      rivals.forEach(
          (name, rival) ->
              Optional.of(rival.get())
                  .filter(any -> counts)
                  .ifPresent(lap -> laps.computeIfAbsent(name, any -> new ArrayList<>()).add(lap)));
    }
    System.out.printf("%n%s (median of %d)%n", title, rounds);
    double first = median(laps.values().iterator().next(), Lap::seconds);
    laps.forEach(
        (name, each) -> {
          double seconds = median(each, Lap::seconds);
          double memory = median(each, Lap::mebibytes);
          System.out.printf(
              Locale.ROOT,
              "  %-44s %9.3f s %7.2fx%s%n",
              name,
              seconds,
              seconds / first,
              memory > 0 ? String.format(Locale.ROOT, " %6.0f MiB", memory) : "");
        });
  }

  private static double median(List<Lap> laps, ToDoubleFunction<Lap> figure) {
    return laps.stream().mapToDouble(figure).sorted().toArray()[laps.size() / 2];
  }
}
