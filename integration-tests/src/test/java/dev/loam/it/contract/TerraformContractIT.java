package dev.loam.it.contract;

import dev.loam.it.world.Built;
import dev.loam.it.world.Terraform;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;

class TerraformContractIT extends HostContract {
  private Terraform terraform;

  String program() {
    return "terraform";
  }

  @BeforeEach
  void install() {
    terraform =
        Terraform.installed(program(), directory, "example.com/loam/local", Built.LOCAL_MIRROR);
  }

  @Override
  String converge(Path file, String content) {
    terraform
        .configure(
            "resource \"local_file\" \"it\" {\n filename = \"%s\"\n content = \"%s\"\n}"
                .formatted(file, content))
        .apply()
        .expect(0);
    return terraform.attributes("it").get("id").asString();
  }

  @Override
  void expectNothingToDo() {
    terraform.plan().expect(0);
  }

  @Override
  void destroy() {
    terraform.run("destroy", "-auto-approve").expect(0);
  }
}
