package dev.loam.k8s.command;

import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.k8s.kind.Kind;
import dev.loam.launcher.Invocation;
import dev.loam.launcher.ProvidersOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say which kinds there are. */
final class KindOptions {
  @Mixin private ProvidersOption providers;

  @Option(
      names = "--kinds",
      split = ",",
      paramLabel = "NAME",
      description = "Only these kinds, resource types, or data sources as data.TYPE. Default: all.")
  List<String> wanted = new ArrayList<>();

  @Option(
      names = "--group-suffix",
      paramLabel = "DOMAIN",
      description =
          "The end of each API group, after the provider's name. Default: ${DEFAULT-VALUE}.")
  private String suffix = Kind.GROUP_SUFFIX;

  @Option(
      names = "--plural",
      paramLabel = "KIND=NAME",
      description = "Name a kind's CRD with this plural. Repeatable.")
  private Map<String, String> plurals = new TreeMap<>();

  static String checked(String option, String value, String form) {
    if (!value.matches(form)) {
      throw Failure.of(
          "Invalid " + option,
          "\""
              + value
              + "\" is not a name that Kubernetes accepts there. Use lower-case letters, digits and"
              + " dashes.");
    }
    return value;
  }

  List<Kind> kinds(Invocation invocation) {
    List<Kind> kinds =
        Kind.of(
            providers.load(invocation).values(),
            checked("--group-suffix", suffix, "[a-z0-9]([a-z0-9.-]*[a-z0-9])?"),
            wanted);
    List<String> names = kinds.stream().filter(Kind::isResource).map(Kind::name).toList();
    plurals.keySet().stream()
        .filter(name -> !names.contains(name))
        .findFirst()
        .ifPresent(
            name -> {
              throw Failure.of(
                  "Invalid --plural",
                  "There is no kind " + name + "." + Suggestion.among(names, name));
            });
    return kinds.stream()
        .map(
            kind ->
                kind.withPlural(
                    checked(
                        "--plural",
                        plurals.getOrDefault(kind.name(), kind.plural()),
                        "[a-z]([a-z0-9-]*[a-z0-9])?")))
        .toList();
  }

  /**
   * Returns these options as arguments, apart from the providers, whose place in an image differs.
   */
  List<String> arguments() {
    return Stream.of(
            Stream.of("--group-suffix=" + suffix),
            wanted.stream().map(kind -> "--kinds=" + kind),
            plurals.entrySet().stream().map(plural -> "--plural=" + plural),
            providers.choices().stream())
        .flatMap(each -> each)
        .toList();
  }
}
