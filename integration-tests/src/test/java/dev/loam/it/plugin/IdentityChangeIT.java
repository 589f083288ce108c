package dev.loam.it.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Context;
import dev.loam.api.Importable;
import dev.loam.api.Resource;
import dev.loam.api.State;
import dev.loam.fixtures.AdHoc;
import dev.loam.it.world.Terraform;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shows that the check asks for an upgrade exactly where Terraform needs one. */
class IdentityChangeIT {
  record Spec(String zone, String name) {}

  record Status(int size) {}

  record Wide(String zone, String name) {}

  record Narrow(String name) {}

  static class Things implements Resource<Spec, Status> {
    @Override
    public Status create(Spec spec, Context context) {
      return new Status(1);
    }

    @Override
    public Optional<State<Spec, Status>> read(State<Spec, Status> last, Context context) {
      return Optional.of(last);
    }

    @Override
    public void delete(State<Spec, Status> last, Context context) {}
  }

  static final class WideThings extends Things implements Importable<Wide, Spec, Status> {
    @Override
    public Optional<State<Spec, Status>> load(Wide id, Context context) {
      return Optional.empty();
    }
  }

  static final class NarrowThings extends Things implements Importable<Narrow, Spec, Status> {
    @Override
    public Optional<State<Spec, Status>> load(Narrow id, Context context) {
      return Optional.empty();
    }
  }

  @Test
  void aNarrowerIdentityWorksOnlyWithAnUpgradeAndCanThenNotBeDropped(@TempDir Path directory) {
    try (Terraform terraform =
        Terraform.attached(
            "terraform",
            directory,
            new AdHoc(
                "p", registry -> registry.resource("it", WideThings.class, WideThings::new)))) {
      terraform
          .configure("resource \"p_it\" \"a\" {\n zone = \"z\"\n name = \"a\"\n}")
          .apply()
          .expect(0);

      terraform.attach(
          new AdHoc("p", registry -> registry.resource("it", Things.class, Things::new)));
      terraform.plan().expect(0);

      terraform.attach(
          new AdHoc(
              "p", registry -> registry.resource("it", NarrowThings.class, NarrowThings::new)));
      assertThat(terraform.plan().expect(1).all()).contains("decode identity");

      terraform.attach(
          new AdHoc(
              "p",
              registry ->
                  registry
                      .resource("it", NarrowThings.class, NarrowThings::new)
                      .upgrade(0, state -> state)));
      terraform.apply().expect(0);
      assertThat(terraform.instance("a").get("identity").entries()).containsOnlyKeys("name");

      terraform.attach(
          new AdHoc(
              "p",
              registry ->
                  registry.resource("it", Things.class, Things::new).upgrade(0, state -> state)));
      assertThat(terraform.plan().expect(1).all()).contains("managed by newer provider");
    }
  }
}
