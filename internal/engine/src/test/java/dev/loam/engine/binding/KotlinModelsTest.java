package dev.loam.engine.binding;

import static dev.loam.engine.binding.Reading.arguments;
import static dev.loam.engine.binding.Reading.attribute;
import static dev.loam.engine.binding.Reading.config;
import static dev.loam.engine.binding.Reading.mistakes;
import static dev.loam.engine.binding.Reading.uses;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.binding.KotlinModels.Disk;
import dev.loam.engine.binding.KotlinModels.Driver;
import dev.loam.engine.binding.KotlinModels.Machine;
import dev.loam.engine.binding.KotlinModels.Status;
import dev.loam.engine.binding.KotlinModels.Topic;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.plan.Validation;
import dev.loam.schema.Attribute;
import dev.loam.schema.Value;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KotlinModelsTest {
  private final Model topic = arguments(Topic.class);

  @Test
  void nullableIsOptionalAndADefaultIsADefault() {
    assertThat(uses(topic))
        .containsOnly(
            entry("name", "required"),
            entry("shards", "1"),
            entry("bytes", "1099511627776"),
            entry("ratio", "0.5"),
            entry("is_compacted", "false"),
            entry("comment", "optional"),
            entry("region", "'eu'"),
            entry("tier", "'Gold'"),
            entry("retention", "'168h'"),
            entry("retry", "{'attempts':5,'pause':'1s'}"),
            entry("zones", "['A','B']"),
            entry("owners", "optional"),
            entry("config", "optional"),
            entry("rule", "optional"),
            entry("reader", "optional"),
            entry("password", "optional"),
            entry("password_version", "optional"));
  }

  @Test
  void eachOfManyParametersGetsItsOwnDefault() {
    assertThat(arguments(KotlinModels.Wide.class).members())
        .map(member -> member.defaultValue().orElseThrow())
        .isEqualTo(IntStream.rangeClosed(0, 32).mapToObj(number -> Value.of(number)).toList());
  }

  @Test
  void annotationsAreReadFromParametersGettersAndInterfaces() {
    assertThat(attribute(topic, "name").alwaysReplaces()).isTrue();
    assertThat(attribute(topic, "rule").isBlock()).isTrue();
    assertThat(attribute(topic, "reader").description()).isEqualTo("Who may read.");
    assertThatThrownBy(
            () ->
                Validation.check(
                    topic.schema(), config(topic, "{'name':'A','shards':0}"), new Call()))
        .hasMessageContainingAll("name: must match [a-z]+", "shards: must be at least 1");
  }

  @Test
  void anInstanceComesBackAsItWasStored() {
    Topic made =
        (Topic)
            topic.decode(
                config(
                    topic,
                    "{'name':'a','is_compacted':true,'rule':[{'name':'r'}],'config':{'k':'v'}}"));
    assertThat(made.isCompacted()).isTrue();
    assertThat(made.getComment()).isNull();
    assertThat(made.getOwners()).isNull();
    assertThat(made.getRetention()).isEqualTo(Duration.ofDays(7));
    assertThat(made.getRule()).containsExactly(new KotlinModels.Rule("r", null));
    assertThat(topic.decode(topic.encode(made))).isEqualTo(made);
  }

  @Test
  void anInitBlockRefusesAValueInItsOwnWords() {
    assertThatThrownBy(() -> topic.decode(config(topic, "{'name':' '}")))
        .hasMessageContaining("the name is blank");
  }

  @Test
  void sealedTypesHaveDataClassesAndObjectsAsVariants() {
    Model model = arguments(Machine.class);
    Machine machine =
        (Machine) model.decode(config(model, "{'driver':{'none':{}},'disks':[{'local':{}}]}"));
    assertThat(machine.getDriver()).isSameAs(Driver.Nothing.INSTANCE);
    assertThat(machine.getDisks()).containsExactly(new Disk.Local(10));
    assertThat(model.encode(new Machine(new Driver.Docker("x"), List.of())))
        .isEqualTo(config(model, "{'driver':{'docker':{'image':'x'}},'disks':[]}"));
  }

  @Test
  void aJvmRecordKeepsItsDefaultsAndAnnotations() {
    Model queue = arguments(KotlinModels.Queue.class);
    assertThat(uses(queue)).containsOnly(entry("name", "required"), entry("depth", "7"));
    assertThat(attribute(queue, "name").alwaysReplaces()).isTrue();
  }

  @Test
  void stateThatLacksAResultStillOpens() {
    Status status = (Status) Model.ofResults(Status.class).decode(Value.object(Map.of()));
    assertThat(status.getId()).isEmpty();
    assertThat(status.getSize()).isZero();
    assertThat(status.getSeen()).isNotNull();
  }

  @Test
  void aFunctionTakesItsParametersInTheirOrder() {
    Model join = Reading.whole(KotlinModels.Join.class, Role.PARAMETERS);
    assertThat(join.members()).map(Attribute::name).containsExactly("separator", "parts");
    assertThat(join.isVariadic()).isTrue();
  }

  @Test
  void aDefaultThatIsNotAConstantIsAMistake() {
    assertThat(mistakes(KotlinModels.Varying.class))
        .map(mistake -> mistake.split(",|: An operation", -1)[0])
        .containsExactly(
            "Varying.title: its default depends on name",
            "Varying.id: its default uses UUID.randomUUID",
            "Varying.port: its default uses Random.Default",
            "Varying.home: its default uses System.getProperty",
            "Varying.region: its default uses System.getenv",
            "Varying.since: its default uses Instant.now",
            "Varying.owner: its default threw kotlin.NotImplementedError");
  }

  @Test
  void mistakesAreToldInKotlinsWords() {
    assertThat(mistakes(KotlinModels.Unsupported.class))
        .containsExactlyInAnyOrder(
            "Unsupported.timeout: Loam cannot store a value class, such as kotlin.time.Duration or"
                + " UInt; use java.time.Duration, or the type that it wraps",
            "Unsupported.plain: Loam cannot store dev.loam.engine.binding.KotlinModels$Plain; make"
                + " it a data class, or name a codec with @EncodedBy",
            "Unsupported.name: @Range is for numbers and collections of them; remove it",
            "Unsupported.getTitle: @Replaces has no effect, because this is not a member of the"
                + " model; move it to one, or remove it",
            "Unsupported.constructor, parameter 1: @Size has no effect, because this is not a"
                + " member of the model; move it to one, or remove it");
  }
}
