package dev.loam.packager;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Finds the JDK's modules that some jars use, by the packages that their classes name. Unlike
 * jdeps, that works on any mix of modular, multi-release and plain jars with optional dependencies
 * missing.
 */
final class JdkModules {
  /**
   * What is only ever reached as a service or by reflection: elliptic curves, DNS lookups, zip file
   * systems, signals.
   */
  private static final List<String> UNSEEN =
      List.of(
          "java.base",
          "jdk.crypto.ec",
          "jdk.naming.dns",
          "jdk.charsets",
          "jdk.zipfs",
          "jdk.unsupported");

  private static final Pattern PACKAGE =
      Pattern.compile("((?:javax?|jdk|com/sun|org/(?:w3c|xml|ietf))(?:/[a-z0-9_]+)*)/[A-Z]");

  private JdkModules() {}

  static Set<String> usedBy(List<Path> jars) throws IOException {
    Map<String, String> byPackage = new HashMap<>();
    Set<String> used = new TreeSet<>();
    for (ModuleReference module : ModuleFinder.ofSystem().findAll()) {
      String name = module.descriptor().name();
      module.descriptor().exports().stream()
          .filter(export -> !export.isQualified() && !isTool(module.descriptor()))
          .forEach(export -> byPackage.put(export.source().replace('.', '/'), name));
      if (UNSEEN.contains(name)) {
        used.add(name);
      }
    }
    for (Path jar : jars) {
      try (ZipFile zip = new ZipFile(jar.toFile())) {
        for (ZipEntry entry :
            zip.stream().filter(each -> each.getName().endsWith(".class")).toList()) {
          PACKAGE
              .matcher(
                  new String(zip.getInputStream(entry).readAllBytes(), StandardCharsets.ISO_8859_1))
              .results()
              .flatMap(match -> Stream.ofNullable(byPackage.get(match.group(1))))
              .forEach(used::add);
        }
      }
    }
    return used;
  }

  /**
   * Libraries refer to javac and its like for their annotation processors, which never run here.
   */
  private static boolean isTool(ModuleDescriptor module) {
    return module.provides().stream()
        .anyMatch(
            provided ->
                Set.of("java.util.spi.ToolProvider", "javax.tools.Tool")
                    .contains(provided.service()));
  }
}
