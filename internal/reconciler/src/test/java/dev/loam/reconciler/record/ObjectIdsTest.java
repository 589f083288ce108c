package dev.loam.reconciler.record;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.lifecycle.Instance;
import dev.loam.engine.lifecycle.ResourceType;
import dev.loam.engine.value.Configs;
import dev.loam.reconciler.Cloud;
import dev.loam.reconciler.Faults;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObjectIdsTest {
  private final ResourceType type = new Cloud(new Faults(0)).schema().resource(Cloud.OPAQUE);

  private Instance object(String id, String name, int size) {
    Value given =
        Value.object(
            Map.of(
                "name",
                Value.of(String.valueOf(name)),
                "size",
                Value.of(size),
                "id",
                id == null ? Value.nullOf(Type.STRING) : Value.of(id)));
    return type.absent()
        .withState(
            Configs.conform(type.schema(), given.with("id", Value.nullOf(Type.STRING)))
                .with("id", given.get("id"))
                .with("name", name == null ? Value.nullOf(Type.STRING) : Value.of(name)));
  }

  @ParameterizedTest
  @CsvSource({
    "1,1,a,1,SAME",
    "1,2,a,1,DIFFERENT",
    "1,1,a,2,UNKNOWN",
    "1,1,b,1,DIFFERENT",
    "1,1,,1,UNKNOWN",
    ",,a,2,DIFFERENT",
    ",,a,1,SAME"
  })
  void withNoIdentityOnlyEqualStatesProveThatTwoObjectsAreOne(
      String id, String otherId, String otherName, int otherSize, ObjectIds.Match expected) {
    assertThat(ObjectIds.compare(type, object(id, "a", 1), object(otherId, otherName, otherSize)))
        .isEqualTo(expected);
  }
}
