package dev.loam.it.order;

import dev.loam.engine.value.JsonObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A few resources that refer to each other, which a seed edits and both tools can be given. */
final class RandomGraph {
  private static final int SIZE = 5;

  private enum Shape {
    SINGLE,
    COUNT,
    FOR_EACH
  }

  private record Reference(Draft to, String attribute) {}

  private static final class Draft {
    final int number;
    String label;
    Shape shape = Shape.SINGLE;
    int instances = 1;
    int version;
    int size;
    boolean createBeforeDestroy;
    boolean preventDestroy;
    boolean written = true;

    /** What it refers to by argument, with depends_on among them. */
    final Map<String, Reference> references = new TreeMap<>();

    Draft(int number) {
      this.number = number;
      label = "r" + number;
    }

    List<String> keys() {
      return IntStream.range(0, shape == Shape.SINGLE ? 1 : instances)
          .mapToObj(i -> (shape == Shape.FOR_EACH ? "k" : "") + i)
          .toList();
    }

    String address(String key) {
      return "graph_item."
          + label
          + switch (shape) {
            case SINGLE -> "";
            case COUNT -> "[" + key + "]";
            case FOR_EACH -> "[\"" + key + "\"]";
          };
    }

    String instance(String key) {
      return "i" + number + "_" + key;
    }
  }

  private final Random random;
  private final List<Draft> drafts = new ArrayList<>();
  private final List<Map<String, String>> moved = new ArrayList<>();
  private final List<Map<String, Object>> removed = new ArrayList<>();
  private final Map<String, Integer> numbers = new HashMap<>();

  RandomGraph(long seed) {
    // Neighbouring seeds give Random nearly the same first numbers.
    random = new Random(new SplittableRandom(seed).nextLong());
    IntStream.range(0, SIZE).forEach(any -> add());
  }

  private void add() {
    Draft draft = new Draft(numbers.size());
    numbers.put(draft.label, draft.number);
    draft.shape = random.nextBoolean() ? Shape.SINGLE : Shape.values()[random.nextInt(3)];
    draft.instances = 1 + random.nextInt(2);
    draft.createBeforeDestroy = random.nextInt(5) == 0;
    draft.preventDestroy = random.nextInt(15) == 0;
    drafts.add(random.nextInt(drafts.size() + 1), draft);
    drafts.stream().filter(each -> each == draft || random.nextInt(3) == 0).forEach(this::rewire);
  }

  /** A resource refers only to those before it. */
  private void rewire(Draft draft) {
    List<Draft> earlier = drafts.subList(0, drafts.indexOf(draft));
    for (String argument : List.of("parent", "peer", "depends_on")) {
      if (!earlier.isEmpty() && random.nextInt(argument.equals("depends_on") ? 6 : 2) == 0) {
        Draft to = earlier.get(random.nextInt(earlier.size()));
        draft.references.put(argument, new Reference(to, random.nextInt(4) == 0 ? "name" : "id"));
      } else if (random.nextInt(3) == 0) {
        draft.references.remove(argument);
      }
    }
  }

  /** Makes a few changes to the configuration. */
  void edit() {
    moved.clear();
    removed.clear();
    List<Draft> some = new ArrayList<>(drafts);
    Collections.shuffle(some, random);
    some.stream().limit(1 + random.nextInt(4)).forEach(this::edit);
    drafts.removeIf(draft -> !draft.written);
    for (Draft draft : drafts) {
      List<Draft> earlier = drafts.subList(0, drafts.indexOf(draft));
      draft.references.values().removeIf(reference -> !earlier.contains(reference.to()));
    }
    if (drafts.size() < SIZE && (drafts.isEmpty() || random.nextBoolean())) {
      add();
    }
  }

  private void edit(Draft draft) {
    switch (random.nextInt(14)) {
      case 0, 1, 2 -> draft.version++;
      case 3, 4 -> draft.size++;
      case 5 -> rewire(draft);
      case 6 -> {
        drafts.remove(draft);
        drafts.add(random.nextInt(drafts.size() + 1), draft);
        rewire(draft);
      }
      case 7 -> draft.createBeforeDestroy = !draft.createBeforeDestroy;
      case 8 -> {
        draft.preventDestroy |= random.nextInt(3) == 0;
        draft.instances = 1 + random.nextInt(3);
      }
      case 9 -> draft.shape = Shape.values()[random.nextInt(3)];
      case 10 -> {
        String from = "graph_item." + draft.label;
        draft.label += "m";
        numbers.put(draft.label, draft.number);
        moved.add(Map.of("from", from, "to", "graph_item." + draft.label));
      }
      default -> {
        // Loam keeps a removed resource's protection, and Terraform does not.
        boolean keep = draft.preventDestroy || random.nextInt(5) == 0;
        draft.written = false;
        if (keep || random.nextInt(4) == 0) {
          removed.add(
              Map.of("from", "graph_item." + draft.label, "lifecycle", Map.of("destroy", !keep)));
        }
      }
    }
  }

  /** Returns the configuration as JSON, which both tools read but for how a reference is marked. */
  String json(boolean forTerraform) {
    UnaryOperator<String> expression =
        text -> forTerraform ? "${" + text + "}" : "${{ " + text + " }}";
    Map<String, Object> items = new TreeMap<>();
    for (Draft draft : drafts) {
      String key =
          switch (draft.shape) {
            case SINGLE -> "0";
            case COUNT -> expression.apply("count.index");
            case FOR_EACH -> expression.apply("each.key");
          };
      JsonObject item =
          new JsonObject()
              .put("name", draft.instance(key) + "-v" + draft.version)
              .put("size", draft.size)
              .put("count", draft.shape == Shape.COUNT ? (Object) draft.instances : null)
              .put(
                  "for_each",
                  draft.shape == Shape.FOR_EACH
                      ? draft.keys().stream().collect(Collectors.toMap(each -> each, each -> each))
                      : null)
              .put(
                  "lifecycle",
                  Map.of(
                      "create_before_destroy",
                      draft.createBeforeDestroy,
                      "prevent_destroy",
                      draft.preventDestroy));
      draft.references.forEach(
          (argument, reference) ->
              item.put(
                  argument,
                  argument.equals("depends_on")
                      ? List.of("graph_item." + reference.to().label)
                      : expression.apply(
                          reference.to().address(reference.to().keys().get(0))
                              + "."
                              + reference.attribute())));
      items.put(draft.label, item);
    }
    return new JsonObject()
        .put("resource", Map.of("graph_item", items))
        .put("moved", moved.isEmpty() ? null : moved)
        .put("removed", removed.isEmpty() ? null : removed)
        .toString();
  }

  /** Returns, for each instance, those that it depends on directly or through others. */
  Map<String, Set<String>> dependencies() {
    Map<String, Set<String>> all = new HashMap<>();
    for (Draft draft : drafts) {
      Set<String> used = new HashSet<>();
      draft.references.forEach(
          (argument, reference) ->
              reference.to().keys().stream()
                  .limit(argument.equals("depends_on") ? Long.MAX_VALUE : 1)
                  .map(reference.to()::instance)
                  .forEach(
                      instance -> {
                        used.add(instance);
                        used.addAll(all.get(instance));
                      }));
      draft.keys().forEach(key -> all.put(draft.instance(key), used));
    }
    return all;
  }

  /** Returns the instance that has, or had, a resource's label and a key. */
  String instance(String label, String key) {
    return "i" + numbers.get(label) + "_" + key;
  }
}
