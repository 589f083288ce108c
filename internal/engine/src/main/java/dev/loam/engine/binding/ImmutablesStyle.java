package dev.loam.engine.binding;

import static dev.loam.engine.binding.ClassFiles.each;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;

/** The naming patterns of the {@code @Value.Style} that applies to a type. */
final class ImmutablesStyle {
  private static final String STYLE = "Lorg/immutables/value/Value$Style;";
  private static final Map<String, String> DEFAULTS =
      Map.ofEntries(
          Map.entry("typeAbstract", "Abstract*"),
          Map.entry("typeImmutable", "Immutable*"),
          Map.entry("typeImmutableEnclosing", "Immutable*"),
          Map.entry("typeImmutableNested", "*"),
          Map.entry("typeBuilder", "Builder"),
          Map.entry("packageGenerated", "*"),
          Map.entry("builder", "builder"),
          Map.entry("newBuilder", "new"),
          Map.entry("build", "build"),
          Map.entry("get", "get*"),
          Map.entry("init", "*"),
          Map.entry("addAll", "addAll*"),
          Map.entry("putAll", "putAll*"));

  private final Map<Object, Object> declared = new HashMap<>();

  /** Takes the nearest style, on the type, a class around it, its package or one around that. */
  ImmutablesStyle(Class<?> type) {
    List<String> scopes = new ArrayList<>();
    for (Class<?> scope = type; scope != null; scope = scope.getEnclosingClass()) {
      scopes.add(Type.getInternalName(scope));
    }
    String name = scopes.get(0);
    for (int end = name.lastIndexOf('/'); end > 0; end = name.lastIndexOf('/', end - 1)) {
      scopes.add(name.substring(0, end) + "/package-info");
    }
    scopes.stream()
        .flatMap(scope -> styles(type, scope))
        .findFirst()
        .map(style -> style.values)
        .ifPresent(
            values -> {
              for (int i = 0; i < values.size(); i += 2) {
                declared.put(values.get(i), values.get(i + 1));
              }
            });
  }

  /** A team often puts its style on an annotation of its own. */
  private static Stream<AnnotationNode> styles(Class<?> from, String scope) {
    List<AnnotationNode> direct = annotations(from, scope).toList();
    return Stream.concat(
            direct.stream(),
            direct.stream()
                .filter(own -> !own.desc.matches("L(java|dev/loam/api|org/immutables)/.*"))
                .flatMap(own -> annotations(from, Type.getType(own.desc).getInternalName())))
        .filter(annotation -> annotation.desc.equals(STYLE));
  }

  private static Stream<AnnotationNode> annotations(Class<?> from, String name) {
    Optional<ClassNode> file = ClassFiles.find(from, name);
    return file.stream()
        .flatMap(
            node -> Stream.concat(each(node.invisibleAnnotations), each(node.visibleAnnotations)));
  }

  /** Returns the name that one of the style's patterns, such as {@code init}, makes. */
  String apply(String pattern, String name) {
    String own = patterns(pattern).get(0);
    return own.replace("*", own.startsWith("*") ? name : Reflection.capitalized(name));
  }

  /**
   * Returns the part of a name that a pattern such as {@code get} stands for, or else all of it.
   */
  String strip(String pattern, String name) {
    for (String own : patterns(pattern)) {
      String prefix = own.substring(0, Math.max(own.indexOf('*'), 0));
      String suffix = own.substring(own.indexOf('*') + 1);
      if (name.length() > prefix.length() + suffix.length()
          && name.startsWith(prefix)
          && name.endsWith(suffix)
          && (prefix.isEmpty() || Character.isUpperCase(name.charAt(prefix.length())))) {
        return name.substring(prefix.length(), name.length() - suffix.length());
      }
    }
    return name;
  }

  private List<String> patterns(String name) {
    Object own = declared.getOrDefault(name, DEFAULTS.get(name));
    return own instanceof List<?> several
        ? several.stream().map(String::valueOf).toList()
        : List.of(String.valueOf(own));
  }

  /** Returns the names that the class which implements a type may have. */
  List<String> implementations(Class<?> type) {
    String inPackage = generatedPackage(type);
    String name = strip("typeAbstract", type.getSimpleName());
    String topLevel = apply("typeImmutable", name);
    List<String> names = new ArrayList<>(List.of(inPackage + topLevel));
    if (type.getEnclosingClass() != null) {
      String outer = strip("typeAbstract", type.getEnclosingClass().getSimpleName());
      names.add(
          inPackage
              + apply("typeImmutableEnclosing", outer)
              + "$"
              + apply("typeImmutableNested", name));
    }
    // A private implementation is nested in its builder.
    String builder = apply("typeBuilder", name);
    names.add(inPackage + (builder.startsWith(name) ? "" : name) + builder + "$" + topLevel);
    return names;
  }

  private String generatedPackage(Class<?> type) {
    String name = patterns("packageGenerated").get(0).replace("*", type.getPackageName());
    return name.isEmpty() ? "" : name + ".";
  }
}
