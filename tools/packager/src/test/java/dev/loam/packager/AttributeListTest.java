package dev.loam.packager;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.schema.Attribute;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import org.junit.jupiter.api.Test;

class AttributeListTest {
  @Test
  void aPartlyManagedMapSaysSo() {
    Schema schema =
        Schema.builder().add(Attribute.of("tags", Type.map(Type.STRING)).partlyManaged()).build();
    assertThat(new AttributeList(false).of(schema))
        .contains("Only the keys that you set are managed");
  }
}
