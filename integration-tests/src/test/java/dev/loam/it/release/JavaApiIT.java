package dev.loam.it.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Batchable;
import dev.loam.api.Connected;
import dev.loam.api.Context;
import dev.loam.api.Registry;
import dev.loam.api.ResourceOptions;
import dev.loam.api.TypeOptions;
import dev.loam.it.world.Built;
import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.config.Options;
import japicmp.model.AccessModifier;
import japicmp.model.JApiChangeStatus;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiCompatibilityChangeType;
import japicmp.output.OutputFilter;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Compares the public Java API with that of the last release, which {@code scripts/record-api}
 * saves.
 */
class JavaApiIT {
  private static final String PUBLIC =
      "dev\\.loam\\.(schema|api|api\\.model|testing|agent)\\.[A-Z].*";

  /** Only Loam implements these, as their Javadoc says, so they may gain methods. */
  private static final Set<String> IMPLEMENTED_BY_LOAM =
      Stream.of(
              Context.class,
              Registry.class,
              Connected.class,
              ResourceOptions.class,
              TypeOptions.class,
              dev.loam.api.Plan.class,
              Batchable.Lookup.class,
              Batchable.Change.class)
          .map(Class::getName)
          .collect(Collectors.toSet());

  private final List<Path> released = List.of(Built.ROOT.resolve("baseline/java-api.jar"));
  private final List<Path> built =
      Stream.of("sdk-schema", "sdk-api", "sdk-testing", "host-polling")
          .map(
              module ->
                  Built.ROOT.resolve(
                      "%s/target/loam-%1$s-%s.jar"
                          .formatted(module, System.getProperty("loam.version"))))
          .toList();

  @Test
  void aProgramThatWasWrittenForTheLastReleaseStillCompilesAndLinks() {
    assertThat(breaks(released, built)).isEmpty();
  }

  @Test
  void aMissingClassIsABreak() {
    assertThat(breaks(released, built.subList(0, 3)))
        .contains("dev.loam.agent.Agent: CLASS_REMOVED");
  }

  private static List<String> breaks(List<Path> before, List<Path> after) {
    JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
    options.getIgnoreMissingClasses().setIgnoreAllMissingClasses(true);
    List<JApiClass> types =
        new JarArchiveComparator(options).compare(archives(before), archives(after));
    Options visible = Options.newDefault();
    visible.setAccessModifier(AccessModifier.PROTECTED);
    new OutputFilter(visible).filter(types);
    return types.stream()
        .filter(
            type ->
                type.getFullyQualifiedName().matches(PUBLIC)
                    && type.getChangeStatus() != JApiChangeStatus.NEW)
        .flatMap(JavaApiIT::breaks)
        .toList();
  }

  private static Stream<String> breaks(JApiClass type) {
    String name = type.getFullyQualifiedName();
    return Stream.<List<? extends JApiCompatibility>>of(
            List.of(type, type.getSuperclass()),
            type.getInterfaces(),
            type.getConstructors(),
            type.getMethods(),
            type.getFields())
        .flatMap(List::stream)
        .flatMap(
            part ->
                part.getCompatibilityChanges().stream()
                    .filter(change -> !change.isBinaryCompatible() || !change.isSourceCompatible())
                    .filter(
                        change ->
                            change.getType()
                                    != JApiCompatibilityChangeType.METHOD_ADDED_TO_INTERFACE
                                || !IMPLEMENTED_BY_LOAM.contains(name))
                    .map(
                        change ->
                            name
                                + ": "
                                + change.getType()
                                + (part instanceof JApiClass ? "" : " " + part)));
  }

  private static List<JApiCmpArchive> archives(List<Path> jars) {
    return jars.stream().map(jar -> new JApiCmpArchive(jar.toFile(), "")).toList();
  }
}
