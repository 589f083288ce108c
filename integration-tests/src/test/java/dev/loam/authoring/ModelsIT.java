package dev.loam.authoring;

import static dev.loam.authoring.Fake.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.schema.Value;
import dev.loam.testing.Scenario;
import dev.loam.testing.TestHost;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs {@link ModelsTest} on real hosts, with the cases that only they can show. */
class ModelsIT extends ModelsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'tiny':128}                                   | tiny: must be from -128 to 127
          {'small':1.5}                                  | small: must be a whole number
          {'ratio':1e39}                                 | ratio: is larger than a float can hold
          {'real':1e309}                                 | real: is larger than a double can hold
          {'tier':'gold'}                                | tier: must be one of "free", "pay_as_you_go", "Gold"
          {'period':'90'}                                | period: must be a duration with a unit
          {'since':'2030-01-31'}                         | since: must be a time with its zone
          {'bytes':'!'}                                  | bytes: must be Base64 text
          {'ids':['x']}                                  | ids[0]: Invalid UUID string
          {'ports':{'web':[null]}}                       | ports["web"][0]: must not be null
          {'driver':{}}                                  | driver: exactly one of amazon_ec2, docker must be set, but none is
          {'driver':{'docker':{},'amazon_ec2':{'zone':'a'}}} | but amazon_ec2 and docker are
          """)
  void whatAJavaTypeCannotHoldIsRefusedBeforeAnythingRuns(String change, String message) {
    var fake = new Fake.Plain<Everything>() {};
    Map<String, Value> arguments = new HashMap<>(json(EVERYTHING));
    arguments.putAll(json(change));
    for (TestHost host : List.of(TestHost.IN_PROCESS, TestHost.TERRAFORM)) {
      try (Scenario scenario = Scenario.on(host, fake.provider())) {
        scenario.resource("fake_it").expectError(arguments, message);
      }
    }
    assertThat(fake.calls).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'low':0}                 | low: must be at least 1 and at most 9
          {'low':6}                 | low: must not be above high
          {'name':'a1'}             | name: must match [a-z]+
          {'tags':['c']}            | tags[0]: must be one of "a", "b"
          {'tags':['a','b']}        | tags: must have a length of at most 1
          {'name':'a','tags':['a']} | at most one of name, tags may be set
          {'user':'a'}              | all or none of user, key must be set, but user is
          """)
  void constraintsHoldWithinAndAcrossAttributes(String arguments, String message) {
    var fake = new Fake.Plain<Limits>() {};
    try (Scenario scenario = Scenario.on(TestHost.TERRAFORM, fake.provider())) {
      scenario.resource("fake_it").expectError(json(arguments), message);
    }
    assertThat(fake.calls).isEmpty();
  }
}
