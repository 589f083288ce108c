package dev.loam.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.fixtures.Io;
import dev.loam.it.world.Built;
import dev.loam.it.world.Run;
import java.nio.file.Path;
import java.util.Map;

class AgentContractIT extends HostContract {
  private Run agent(String command) {
    return new Run(
        directory,
        Map.of(),
        Built.LOAM,
        "agent",
        command,
        "agent.yaml",
        "--providers",
        Built.LOCAL_JARS,
        "--state",
        "state.db");
  }

  @Override
  String converge(Path file, String content) {
    Io.write(
        directory.resolve("agent.yaml"),
        """
        provider:
          local: {}
        resource:
          local_file:
            it: {filename: "%s", content: %s}
        output:
          id: {value: "${{ local_file.it.id }}"}
        """
            .formatted(file, content));
    agent("plan").expect(2);
    agent("apply").expect(0);
    return new Run(directory, Map.of(), Built.LOAM, "agent", "output", "id", "--state", "state.db")
        .expect(0)
        .out()
        .strip();
  }

  @Override
  void expectNothingToDo() {
    assertThat(agent("plan").expect(0).out()).isEqualTo("No changes.\n");
    agent("apply").expect(0);
  }

  @Override
  void destroy() {
    agent("destroy").expect(0);
  }
}
