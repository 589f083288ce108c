package dev.loam.expressions.cel;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOptions;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.types.CelType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import dev.cel.compiler.CelCompiler;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelRuntime;
import dev.loam.engine.value.Json;
import dev.loam.engine.value.LimitedFile;
import dev.loam.expressions.yaml.Syntax;
import dev.loam.expressions.yaml.Yaml;
import dev.loam.expressions.yaml.YamlReader;
import dev.loam.schema.Value;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * CEL with its standard extensions, and the few functions that a configuration cannot do without.
 * Only a configuration that has an expression loads it.
 */
public final class CelEnvironment {
  static final String READS_A_FILE = "file";
  private static final int MAX_FILE_MEBIBYTES = 8;

  private record Unary(
      String name,
      CelType result,
      CelType parameter,
      Class<?> argument,
      Function<Object, Object> body) {
    String id() {
      return name.replace('.', '_') + "_of_" + parameter.name();
    }
  }

  private static final CelType MAP = MapType.create(SimpleType.DYN, SimpleType.DYN);
  private static final CelOptions OPTIONS =
      CelOptions.current()
          .enableHeterogeneousNumericComparisons(true)
          .enableOptionalSyntax(true)
          // CEL would keep var for itself.
          .enableReservedIds(false)
          .maxRegexProgramSize(10_000)
          .build();

  final CelCompiler compiler;
  final CelRuntime runtime;

  /** Makes the environment of a configuration, whose directory is where a relative path starts. */
  @SuppressWarnings("Immutable") // The functions keep no state.
  public CelEnvironment(Path directory) {
    List<Unary> functions =
        List.of(
            ofAny("json.encode", Json::print),
            ofAny("yaml.encode", Yaml::print),
            ofText("json.decode", SimpleType.DYN, text -> CelValues.toCel(Json.parse(text))),
            ofText("yaml.decode", SimpleType.DYN, text -> CelValues.toCel(parseYaml(text))),
            ofText(
                "base64.encode",
                SimpleType.STRING,
                text -> Base64.getEncoder().encodeToString(text.getBytes(UTF_8))),
            ofText(
                "sha256",
                SimpleType.STRING,
                text -> Hashing.sha256().hashString(text, UTF_8).toString()),
            ofText(READS_A_FILE, SimpleType.STRING, path -> read(directory.resolve(path))));
    var builder =
        CelFactory.plannerCelBuilder()
            .setOptions(OPTIONS)
            .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
            .addCompilerLibraries(
                CelExtensions.optional(),
                CelExtensions.strings(),
                CelExtensions.math(),
                CelExtensions.bindings(),
                CelExtensions.encoders(OPTIONS),
                CelExtensions.sets(),
                CelExtensions.lists(),
                CelExtensions.regex(),
                CelExtensions.comprehensions())
            .addRuntimeLibraries(
                CelExtensions.optional(),
                CelExtensions.strings(),
                CelExtensions.math(),
                CelExtensions.encoders(OPTIONS),
                CelExtensions.sets(),
                CelExtensions.lists(),
                CelExtensions.regex(),
                CelExtensions.comprehensions())
            .addFunctionDeclarations(
                CelFunctionDecl.newFunctionDeclaration(
                    "merge", CelOverloadDecl.newGlobalOverload("merge_maps", MAP, MAP, MAP)))
            .addFunctionBindings(
                CelFunctionBinding.from(
                    "merge_maps",
                    List.of(Map.class, Map.class),
                    maps -> merge((Map<?, ?>) maps[0], (Map<?, ?>) maps[1])));
    for (Unary function : functions) {
      builder
          .addFunctionDeclarations(
              CelFunctionDecl.newFunctionDeclaration(
                  function.name(),
                  CelOverloadDecl.newGlobalOverload(
                      function.id(), function.result(), function.parameter())))
          .addFunctionBindings(
              CelFunctionBinding.from(
                  function.id(),
                  List.of(function.argument()),
                  arguments -> function.body().apply(arguments[0])));
    }
    Cel cel = builder.build();
    compiler = cel;
    runtime = cel;
  }

  private static Unary ofAny(String name, Function<Value, String> body) {
    return new Unary(
        name,
        SimpleType.STRING,
        SimpleType.DYN,
        Object.class,
        value -> body.apply(CelValues.fromCel(value)));
  }

  private static Unary ofText(String name, CelType result, Function<String, Object> body) {
    return new Unary(
        name, result, SimpleType.STRING, String.class, text -> body.apply((String) text));
  }

  private static Map<Object, Object> merge(Map<?, ?> first, Map<?, ?> second) {
    Map<Object, Object> merged = new LinkedHashMap<>(first);
    merged.putAll(second);
    return merged;
  }

  private static Value parseYaml(String text) {
    YamlReader yaml = new YamlReader();
    List<Syntax> documents = yaml.confidentially(() -> yaml.read(text.getBytes(UTF_8), "the YAML"));
    if (documents.size() != 1) {
      throw new IllegalArgumentException(
          "the YAML has " + documents.size() + " documents, and must have one");
    }
    return documents.get(0).toJson();
  }

  private static String read(Path file) {
    try {
      String text =
          UTF_8
              .newDecoder()
              .decode(ByteBuffer.wrap(LimitedFile.read(file, MAX_FILE_MEBIBYTES)))
              .toString();
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (IOException e) {
      throw new IllegalArgumentException(
          file
              + (e instanceof NoSuchFileException
                  ? " does not exist"
                  : " cannot be read as UTF-8 text: " + e));
    }
  }
}
