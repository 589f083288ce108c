package dev.loam.openapi.source;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.loam.openapi.config.Config;
import java.util.Collection;
import java.util.Optional;

/** The classes that generated code names. The generator itself does not load them. */
final class Java {
  static final ClassName CONTEXT = api("Context");
  static final ClassName HTTP_API = http("HttpApi");
  static final ClassName NONE = api("None");

  /** A class file's strings have a limit, and nobody reads more. */
  private static final int LONGEST_TEXT = 4000;

  private Java() {}

  static ClassName api(String name) {
    return ClassName.get("dev.loam.api", name);
  }

  static ClassName model(String name) {
    return ClassName.get("dev.loam.api.model", name);
  }

  static ClassName http(String name) {
    return ClassName.get("dev.loam.http", name);
  }

  static ClassName jackson(String name) {
    return ClassName.get("com.fasterxml.jackson.annotation", name);
  }

  static TypeName of(ClassName generic, TypeName... arguments) {
    return ParameterizedTypeName.get(generic, arguments);
  }

  static TypeName optional(TypeName type) {
    return of(ClassName.get(Optional.class), type);
  }

  static AnnotationSpec marker(ClassName annotation) {
    return AnnotationSpec.builder(annotation).build();
  }

  /** Returns an annotation with one value, which stays a string literal whatever is in it. */
  static AnnotationSpec text(ClassName annotation, String value) {
    return AnnotationSpec.builder(annotation).addMember("value", "$S", value).build();
  }

  static Optional<AnnotationSpec> description(String text) {
    String plain =
        text.strip()
            .codePoints()
            .filter(point -> point == '\n' || !Character.isISOControl(point))
            .limit(LONGEST_TEXT)
            .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
            .toString();
    return Optional.of(plain)
        .filter(any -> !plain.isEmpty())
        .map(any -> text(model("Description"), plain));
  }

  static CodeBlock strings(Collection<String> texts) {
    return texts.stream().map(text -> CodeBlock.of("$S", text)).collect(CodeBlock.joining(", "));
  }

  /** Returns a file's text in ASCII, so that it compiles the same in any encoding. */
  static String print(String javaPackage, TypeSpec type) {
    String source =
        JavaFile.builder(javaPackage, type)
            .addFileComment("Generated from $L. Edit that, or extend this class.", Config.FILE)
            .skipJavaLangImports(true)
            .build()
            .toString();
    StringBuilder ascii = new StringBuilder();
    source
        .chars()
        .forEach(
            unit ->
                ascii.append(unit < 0x7f ? Character.toString(unit) : "\\u%04x".formatted(unit)));
    return ascii.toString();
  }
}
