package dev.loam.reconciler.change;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlanOutlineTest {
  private static final Value UNKNOWN = Value.unknown(Type.STRING);

  private static ResourcePlan creating(Value tags) {
    Schema schema = Schema.builder().add(Attribute.of("tags", tags.type())).build();
    Change create =
        new Change(
            Change.Action.CREATE,
            Cause.EDIT,
            schema,
            Value.nullOf(schema.type()),
            schema.objectOf(any -> tags),
            "",
            List.of(),
            Set.of());
    return new ResourcePlan(List.of(create), List.of(), List.of(), false, false);
  }

  private static boolean covers(Value shown, Value actual) {
    String stored = PlanOutline.of(creating(shown), "key").print();
    assertThat(stored).doesNotContain("reader", "role");
    boolean covers = PlanOutline.parse(stored).covers(creating(actual), "key");
    assertThat(creating(actual).isWithin(creating(shown))).isEqualTo(covers);
    return covers;
  }

  private static Value map(Value role, Value id) {
    return Value.map(Type.STRING, Map.of("role", role, "id", id));
  }

  private static Value set(Object... members) {
    return Value.set(
        Type.STRING,
        Stream.of(members)
            .map(each -> each instanceof Value value ? value : Value.of(each.toString()))
            .toList());
  }

  @Test
  void anUnknownEntryMayBecomeAnythingAndTheKnownOnesBesideItMayNot() {
    Value shown = map(Value.of("reader"), UNKNOWN);

    assertThat(covers(shown, map(Value.of("reader"), Value.of("7")))).isTrue();
    assertThat(covers(shown, shown)).isTrue();
    assertThat(covers(shown, map(Value.of("admin"), Value.of("7")))).isFalse();
    assertThat(covers(shown, Value.map(Type.STRING, Map.of("role", Value.of("reader"))))).isFalse();
    assertThat(covers(shown, Value.unknown(shown.type()))).isFalse();
  }

  @Test
  void aSetKeepsItsKnownMembersAndGainsNoMoreThanWereUnknown() {
    Value shown = set("reader", UNKNOWN);

    assertThat(covers(shown, set("7", "reader"))).isTrue();
    assertThat(covers(shown, set("reader"))).isTrue();
    assertThat(covers(shown, set("7", "8"))).isFalse();
    assertThat(covers(shown, set("7", "8", "reader"))).isFalse();
  }
}
