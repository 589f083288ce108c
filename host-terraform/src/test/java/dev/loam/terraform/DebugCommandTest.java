package dev.loam.terraform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.value.Json;
import dev.loam.fixtures.AdHoc;
import dev.loam.fixtures.InJvm;
import dev.loam.schema.Value;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DebugCommandTest {
  @Test
  void itServesOnASocketThatOnlyItsUserCanReachAndRemovesIt() throws IOException {
    Path socket;
    try (InJvm debug =
        new InJvm(
            InJvm.of(new AdHoc("a", registry -> {})), Map.of(), "terraform", "debug", "x/a")) {
      Value address =
          Json.parse(debug.awaitOutput("}'").output().split("'", -1)[1]).get("x/a").get("Addr");
      assertThat(address.get("Network")).isEqualTo(Value.of("unix"));
      socket = Path.of(address.get("String").asString());
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(socket.getParent())))
          .isEqualTo("rwx------");
      try (SocketChannel client = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
        assertThat(client.read(ByteBuffer.allocate(1))).as("the server's greeting").isOne();
      }
    }
    assertThat(socket.getParent()).doesNotExist();
  }

  @Test
  void aPathThatIsTooLongForASocketNamesTheSetting(@TempDir Path directory) throws IOException {
    Path deep = Files.createDirectory(directory.resolve("d".repeat(120)));
    assertThatThrownBy(() -> new PrivateSocket(deep)).hasMessageContaining("java.io.tmpdir");
    assertThat(deep).isEmptyDirectory();
  }
}
