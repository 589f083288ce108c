package dev.loam.wire;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.loam.wire.proto.Wire;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AmbiguousNumbersTest {
  @ParameterizedTest
  @CsvSource({
    "2 to the power of -30 as a float, cb3e10000000000000, true",
    "2 to the power of 70 as rounded text, b631313830353931363230373137343131333030303030, true",
    "0.5 as a float, cb3fe0000000000000, false",
    "0.1 as text, a3302e31, false",
    "a long, d37fffffffffffffff, false",
    "infinity, cb7ff0000000000000, false",
    "an unknown, d40000, false"
  })
  void onlyANumberThatHasLostDigitsLiftsTerraformsCheckOfAPlan(
      String what, String hex, boolean ambiguous) {
    // The number is the only element of a list, in a map under the key a.
    ByteString bytes = ByteString.copyFrom(HexFormat.of().parseHex("81a16191" + hex));
    assertThat(Msgpack.hasAmbiguousNumber(Wire.DynamicValue.newBuilder().setMsgpack(bytes).build()))
        .as(what)
        .isEqualTo(ambiguous);
  }
}
