package dev.loam.schema;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** A rule on how many of an object's attributes are set. */
record PresenceConstraint(String template, List<String> names, IntPredicate allows)
    implements Constraint {
  @Override
  public String description() {
    return template.formatted(String.join(", ", names));
  }

  @Override
  public void check(Value value, BiConsumer<AttributePath, String> problems) {
    List<String> set = names.stream().filter(name -> isSet(value.get(name))).toList();
    int unknown = (int) names.stream().filter(name -> value.get(name).isUnknown()).count();
    // An unknown may turn out null or not, so complain only if no outcome is allowed.
    if (IntStream.rangeClosed(set.size(), set.size() + unknown).noneMatch(allows)) {
      String found =
          set.isEmpty()
              ? "none is"
              : String.join(" and ", set) + (set.size() == 1 ? " is" : " are");
      problems.accept(AttributePath.ROOT, description() + ", but " + found);
    }
  }

  /** Blocks that are left out arrive as an empty collection, so one counts as not set. */
  private static boolean isSet(Value value) {
    if (value.hasElements()) {
      return !value.elements().isEmpty();
    }
    return value.isPresent() && (value.kind() != Type.Kind.MAP || !value.entries().isEmpty());
  }
}
