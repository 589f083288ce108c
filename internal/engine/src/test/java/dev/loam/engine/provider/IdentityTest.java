package dev.loam.engine.provider;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.binding.Mistakes;
import dev.loam.engine.binding.Model;
import dev.loam.engine.lifecycle.Call;
import dev.loam.schema.Value;
import org.junit.jupiter.api.Test;

class IdentityTest {
  record Id(String org, long id) {}

  @Test
  void aPartOfTheWrongTypeIsBlamedOnTheImportId() {
    Identity identity =
        new Identity(Id.class, Model.ofArguments(Id.class).schema(), new Mistakes());

    assertThatThrownBy(() -> identity.decode(Value.of("acme/bug"), new Call()))
        .hasMessage("Invalid import id: Write it as org/id, where id is a number.");
  }
}
