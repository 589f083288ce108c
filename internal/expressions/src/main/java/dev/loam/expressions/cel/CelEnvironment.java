package dev.loam.expressions.cel;

import dev.cel.checker.CelChecker;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOptions;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.types.CelType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import dev.cel.compiler.CelCompilerFactory;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelParser;
import dev.cel.parser.CelParserFactory;
import dev.cel.parser.CelStandardMacro;
import dev.loam.expressions.eval.Encodings;
import java.util.Map;

/**
 * The parser and the type checker of CEL with its standard extensions, and with the few functions
 * that a configuration cannot do without. Each is loaded when it is first needed.
 */
final class CelEnvironment {
  private static final CelOptions OPTIONS =
      CelOptions.current()
          .enableHeterogeneousNumericComparisons(true)
          .enableOptionalSyntax(true)
          // CEL would keep var for itself.
          .enableReservedIds(false)
          .build();

  static final CelParser PARSER =
      CelParserFactory.standardCelParserBuilder()
          .setOptions(OPTIONS)
          .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
          .addLibraries(
              CelExtensions.optional(),
              CelExtensions.math(),
              CelExtensions.bindings(),
              CelExtensions.lists(),
              CelExtensions.comprehensions())
          .build();

  /** The result of each function that Loam adds, all of which take one value or text. */
  static final Map<String, CelType> ADDED =
      Map.of(
          "json.encode",
          SimpleType.STRING,
          "yaml.encode",
          SimpleType.STRING,
          "json.decode",
          SimpleType.DYN,
          "yaml.decode",
          SimpleType.DYN,
          "base64.encode",
          SimpleType.STRING,
          "urlencode",
          SimpleType.STRING,
          "sha256",
          SimpleType.STRING,
          Encodings.FILE,
          SimpleType.STRING);

  private CelEnvironment() {}

  static CelChecker checker() {
    return Checker.INSTANCE;
  }

  private static final class Checker {
    private static final CelType MAP = MapType.create(SimpleType.DYN, SimpleType.DYN);

    static final CelChecker INSTANCE =
        CelCompilerFactory.standardCelCheckerBuilder()
            .setOptions(OPTIONS)
            .addLibraries(
                CelExtensions.optional(),
                CelExtensions.strings(),
                CelExtensions.math(),
                CelExtensions.bindings(),
                CelExtensions.encoders(OPTIONS),
                CelExtensions.sets(),
                CelExtensions.lists(),
                CelExtensions.regex(),
                CelExtensions.comprehensions())
            .addFunctionDeclarations(
                CelFunctionDecl.newFunctionDeclaration(
                    "merge", CelOverloadDecl.newGlobalOverload("merge_maps", MAP, MAP, MAP)))
            .addFunctionDeclarations(
                ADDED.entrySet().stream()
                    .map(
                        function ->
                            CelFunctionDecl.newFunctionDeclaration(
                                function.getKey(),
                                CelOverloadDecl.newGlobalOverload(
                                    "loam_" + function.getKey(),
                                    function.getValue(),
                                    function.getKey().matches("(json|yaml).encode")
                                        ? SimpleType.DYN
                                        : SimpleType.STRING)))
                    .toList())
            .build();
  }
}
