package dev.loam.engine.binding;

import static dev.loam.engine.binding.Reading.arguments;
import static dev.loam.engine.binding.Reading.attribute;
import static dev.loam.engine.binding.Reading.config;
import static dev.loam.engine.binding.Reading.mistakes;
import static dev.loam.engine.binding.Reading.uses;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import dev.loam.api.Secret;
import dev.loam.api.WriteOnly;
import dev.loam.api.model.AtMostOneOf;
import dev.loam.api.model.Default;
import dev.loam.api.model.Replaces;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.immutables.value.Value;
import org.immutables.value.Value.Style.ImplementationVisibility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ImmutablesModelsTest {
  interface Members {
    String name();

    List<String> zones();

    Map<String, String> labels();

    Optional<String> comment();

    @Value.Default
    default int size() {
      return 3;
    }
  }

  @Value.Immutable
  @Value.Style(stagedBuilder = true)
  interface Staged extends Members {}

  @Value.Immutable
  @Value.Style(strictBuilder = true, init = "with*", builder = "newBuilder", build = "create")
  interface Strict extends Members {}

  @Value.Immutable
  @Value.Style(typeImmutable = "*Impl", builder = "new", init = "set*", depluralize = true)
  interface Suffixed extends Members {}

  @Value.Style(
      typeAbstract = {"*Def", "_*"},
      typeImmutable = "*",
      visibility = ImplementationVisibility.PUBLIC)
  @interface TeamStyle {}

  @Value.Immutable
  @TeamStyle
  abstract static class BucketDef implements Members {}

  @Value.Immutable
  @Value.Style(visibility = ImplementationVisibility.PRIVATE)
  interface Hidden extends Members {}

  @Value.Immutable
  @Value.Style(overshadowImplementation = true, visibility = ImplementationVisibility.PACKAGE)
  interface Sandwich extends Members {
    final class Builder extends ImmutableSandwich.Builder {}
  }

  @Value.Immutable
  @Value.Style(
      get = {"is*", "get*"},
      init = "set*",
      jdkOnly = true)
  interface Bean {
    String getName();

    List<String> getZones();

    Map<String, String> getLabels();

    Optional<String> getComment();

    @Value.Default
    default int getSize() {
      return 3;
    }
  }

  static List<Class<?>> eachStyleGivesTheSameModel() {
    return List.of(
        Staged.class,
        Strict.class,
        Suffixed.class,
        BucketDef.class,
        Bucket.class,
        Hidden.class,
        Sandwich.class,
        Bean.class,
        ImmutableBean.class,
        Enclosed.Inner.class);
  }

  @ParameterizedTest
  @MethodSource
  void eachStyleGivesTheSameModel(Class<?> type) {
    Model model = arguments(type);
    assertThat(uses(model))
        .containsOnly(
            entry("name", "required"),
            entry("zones", "optional"),
            entry("labels", "optional"),
            entry("comment", "optional"),
            entry("size", "3"));
    var stored =
        config(model, "{'name':'a','zones':['z'],'labels':{'k':'v'},'comment':'c','size':4}");
    assertThat(model.encode(model.decode(stored))).isEqualTo(stored);
  }

  enum Policy {
    DELETE,
    COMPACT
  }

  @Value.Immutable
  interface Retry {
    @Value.Default
    @Default("3")
    default int attempts() {
      return 3;
    }
  }

  @Value.Immutable
  abstract static class Constants {
    static final String HOME = System.getProperty("user.home");
    private static final Duration WEEK = Duration.ofDays(7);

    private static String upper(String text) {
      return text.toUpperCase(java.util.Locale.ROOT);
    }

    @Value.Default
    Duration retention() {
      return WEEK.plusHours(1);
    }

    @Value.Default
    Policy policy() {
      return Policy.COMPACT;
    }

    @Value.Default
    ImmutableList<String> zones() {
      return ImmutableList.copyOf(
          List.of("a", "b").stream().map(zone -> upper(zone) + "1").toList());
    }

    @Value.Default
    Set<String> owners() {
      return Set.of();
    }

    @Value.Default
    Retry retry() {
      return ImmutableRetry.builder().build();
    }

    @Value.Default
    Secret<String> token() {
      return Secret.of("none");
    }

    abstract WriteOnly<String> password();

    abstract OptionalInt limit();

    abstract ListMultimap<String, Integer> ports();

    @org.jetbrains.annotations.Nullable
    abstract String comment();
  }

  @Test
  void aConstantDefaultIsReadHoweverItIsWritten() {
    Model model = arguments(Constants.class);
    assertThat(uses(model))
        .containsOnly(
            entry("retention", "'169h'"),
            entry("policy", "'compact'"),
            entry("zones", "['A1','B1']"),
            entry("owners", "[]"),
            entry("retry", "{'attempts':3}"),
            entry("token", "'none'"),
            entry("password", "optional"),
            entry("password_version", "optional"),
            entry("limit", "optional"),
            entry("ports", "optional"),
            entry("comment", "optional"));
    Constants made =
        (Constants) model.decode(config(model, "{'limit':2,'ports':{'web':[80,443]}}"));
    assertThat(made.limit()).hasValue(2);
    assertThat(made.ports().get("web")).containsExactly(80, 443);
    assertThat(made.comment()).isNull();
  }

  static final class Site {
    static int made;

    static String region() {
      return Optional.ofNullable(System.getenv("REGION")).orElse("eu");
    }
  }

  @Value.Immutable
  interface Varying {
    Supplier<Long> CLOCK =
        new Supplier<>() {
          @Override
          public Long get() {
            return System.currentTimeMillis();
          }
        };

    @Value.Default
    default String a() {
      return UUID.randomUUID().toString();
    }

    @Value.Default
    default int b() {
      return ThreadLocalRandom.current().nextInt(1);
    }

    @Value.Default
    default String c() {
      return Site.region();
    }

    @Value.Default
    default String d() {
      return Constants.HOME;
    }

    @Value.Default
    default Instant e() {
      return Instant.now();
    }

    @Value.Default
    default int f() {
      return Integer.getInteger("port", 1);
    }

    @Value.Default
    default String g() {
      return Optional.<String>empty().orElseGet(Site::region);
    }

    @Value.Default
    default int h() {
      return Site.made++;
    }

    @Value.Default
    default ZoneId i() {
      return ZoneId.systemDefault();
    }

    @Value.Default
    default long j() {
      return CLOCK.get();
    }
  }

  @Test
  void aDefaultThatCanDifferBetweenRunsIsAMistake() {
    List<String> mistakes = mistakes(Varying.class);
    assertThat(mistakes.get(0))
        .isEqualTo(
            "Varying.a: its default uses UUID.randomUUID, so it can differ between runs and"
                + " machines; make it a constant, use @FromEnvironment, or make it an Optional and"
                + " choose the value in the resource");
    assertThat(mistakes)
        .map(mistake -> mistake.replaceAll(".* uses |, so .*", ""))
        .containsExactly(
            "UUID.randomUUID",
            "ThreadLocalRandom.current",
            "System.getenv",
            "System.getProperty",
            "Instant.now",
            "Integer.getInteger",
            "System.getenv",
            "the variable Site.made",
            "ZoneId.systemDefault",
            "System.currentTimeMillis");
  }

  @Test
  void aResultMayRepeatItsOwnDefault() {
    assertThat(mistakes(() -> Reading.whole(Retry.class, Role.RESULTS))).isEmpty();
  }

  @Test
  void aResultsDefaultMayVary() {
    assertThat(mistakes(() -> Reading.whole(Varying.class, Role.RESULTS))).isEmpty();
  }

  @AtMostOneOf({"url", "path"})
  interface Located {
    @Replaces
    Optional<String> url();

    Optional<String> path();
  }

  @Value.Immutable
  interface Source extends Located {
    @Override
    Optional<String> url();
  }

  @Test
  void aSuperInterfacesAnnotationsAreHonoured() {
    Model model = arguments(Source.class);
    assertThat(attribute(model, "url").alwaysReplaces()).isTrue();
    assertThat(model.schema().constraints())
        .anyMatch(rule -> rule.description().equals("at most one of url, path may be set"));
  }

  @Value.Immutable
  interface Derived {
    String name();

    @Value.Derived
    @Replaces
    default int length() {
      return name().length();
    }
  }

  @Test
  void anAnnotationOnADerivedAttributeIsAMistake() {
    assertThat(mistakes(Derived.class))
        .containsExactly(
            "Derived.length: @Replaces has no effect, because this is not a member of the model;"
                + " move it to one, or remove it");
  }
}
