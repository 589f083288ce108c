package dev.loam.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ValueTest {
  @Test
  void textAndKeysAreComparedInNfc() {
    assertThat(Value.of("e\u0301")).isEqualTo(Value.of("\u00e9"));
    assertThat(Value.map(Type.BOOL, Map.of("e\u0301", Value.of(true))).entries())
        .containsOnlyKeys("\u00e9");
    assertThatThrownBy(() -> Value.object(Map.of("e\u0301", Value.of(1), "\u00e9", Value.of(2))))
        .hasMessageContaining("NFC");
  }

  @Test
  void numbersIgnoreScaleAndKeepEveryDigit() {
    assertThat(Value.of(new BigDecimal("1.500")))
        .isEqualTo(Value.of(1.5))
        .hasSameHashCodeAs(Value.of(1.5));
    assertThat(Value.of(new BigDecimal("1E+3"))).isEqualTo(Value.of(1000)).hasToString("1000");
    assertThat(Value.of(-0.0)).isEqualTo(Value.of(0));
    assertThat(Value.of(7227701560655103597L)).isNotEqualTo(Value.of(7227701560655103598L));
  }

  @Test
  void aNumberTooLongToWriteOutIsRefused() {
    assertThatThrownBy(() -> Value.of(new BigDecimal("1e999999999")))
        .hasMessageContaining("4096 digits");
    assertThatThrownBy(() -> Value.of(new BigDecimal("1e-5000")))
        .hasMessageContaining("4096 digits");
  }

  @Test
  void aSetMergesEqualElementsButKeepsEachThatHoldsAnUnknown() {
    Value partial = Value.list(Type.STRING, List.of(Value.unknown(Type.STRING)));
    Value known = Value.list(Type.STRING, List.of(Value.of("a")));
    Value set = Value.set(known.type(), List.of(partial, known, partial, known));
    assertThat(set.elements()).containsExactly(known, partial, partial);
    assertThat(set.isWhollyKnown()).isFalse();
  }

  @Test
  void nullUnknownAndEmptyAllDiffer() {
    assertThat(
            Set.of(
                Value.nullOf(Type.STRING),
                Value.unknown(Type.STRING),
                Value.of(""),
                Value.list(Type.STRING, List.of())))
        .hasSize(4);
  }

  @Test
  void aCollectionRefusesAnElementOfAnotherType() {
    assertThatThrownBy(() -> Value.list(Type.STRING, List.of(Value.of(1))))
        .hasMessage("an element is number, not string");
  }

  @Property(seed = "1", tries = 200)
  void aSetIsTheSameInAnyOrder(@ForAll List<BigDecimal> numbers, @ForAll Random random) {
    List<Value> values = new ArrayList<>(numbers.stream().map(Value::of).toList());
    Value before = Value.set(Type.NUMBER, values);
    Collections.shuffle(values, random);
    assertThat(Value.set(Type.NUMBER, values)).isEqualTo(before).hasSameHashCodeAs(before);
  }
}
