package dev.loam.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.event.Level;

class LogLevelsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                           | com.acme.Topics         | false | INFO
          ''                                           | org.apache.kafka.Admin  | true  | WARN
          info                                         | org.apache.kafka.Admin  | true  | WARN
          ERROR                                        | org.apache.kafka.Admin  | true  | ERROR
          debug                                        | org.apache.http.wire    | true  | INFO
          debug                                        | com.acme.Topics         | false | DEBUG
          debug, org.apache.kafka=warn                 | org.apache.kafka.Admin  | true  | WARN
          org.apache.kafka=warn                        | com.acme.Topics         | false | INFO
          org.apache.kafka=info                        | org.apache.kafkaesque.A | true  | WARN
          org.apache.kafka.Admin=trace,org.apache=off  | org.apache.kafka.Admin  | true  | TRACE
          org.apache.kafka.Admin=trace,org.apache=off  | org.apache.kafka.Other  | true  |
          io.grpc=trace                                | io.grpc.Frames          | true  | INFO
          """)
  void theLongestNameDecidesAndLibrariesAreQuietByDefault(
      String setting, String logger, boolean ofLibrary, Level lowest) {
    LogLevels levels = new LogLevels(setting);
    assertThat(
            Stream.of(Level.values())
                .filter(level -> levels.allow(level, logger, ofLibrary))
                .reduce((higher, lower) -> lower)
                .orElse(null))
        .isEqualTo(lowest);
    assertThat(levels.mistakes()).isEmpty();
  }

  @Test
  void anEntryThatCannotBeReadIsReportedAndTheRestApply() {
    LogLevels levels = new LogLevels("verbose,a=loud,=warn,b=debug");
    assertThat(levels.mistakes()).containsExactly("verbose", "a=loud", "=warn");
    assertThat(levels.allow(Level.DEBUG, "b.C", true)).isTrue();
  }
}
