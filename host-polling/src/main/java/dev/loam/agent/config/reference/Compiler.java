package dev.loam.agent.config.reference;

import dev.loam.agent.config.variable.Variables;
import dev.loam.engine.diagnostic.DiagnosticText;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.value.Conversion;
import dev.loam.expressions.Expression;
import dev.loam.expressions.Scope;
import dev.loam.expressions.yaml.Scalars;
import dev.loam.expressions.yaml.SourceLocation;
import dev.loam.expressions.yaml.Spellings;
import dev.loam.expressions.yaml.Syntax;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns YAML into expressions, checking each name and reference against the schemas. */
public final class Compiler {
  /**
   * With each instance and local written out, a configuration may have this many values and edges.
   */
  private static final long MAX_VALUES = 10_000_000;

  private static final Pattern SINGLE_BRACES =
      Pattern.compile("\\$\\{ *+((?:data\\.)?[\\w-]++\\.[\\w-]++)");

  public final Set<Diagnostic> warnings = new LinkedHashSet<>();
  public final Names names;
  public final Expansion expansion;
  private final Path directory;
  private final Map<String, List<ReferenceText.Piece>> pieces = new HashMap<>();
  private @Nullable CelCompilation cel;
  private long values;

  public Compiler(
      Map<String, Declaration> declarations,
      Variables variables,
      Map<String, Syntax> locals,
      Map<String, Set<String>> evaluated,
      Path directory) {
    this.directory = directory;
    names = new Names(this, declarations, variables, locals);
    expansion = new Expansion(names, declarations, evaluated);
    variables.all().stream().filter(variable -> variable.type().isPresent()).forEach(this::typed);
  }

  /** Counts values towards the limit. */
  public void spend(long more, SourceLocation place) {
    values += more;
    if (values > MAX_VALUES) {
      throw place.mistake(
          "with its instances and locals written out, the configuration is past the limit of "
              + MAX_VALUES
              + " values");
    }
  }

  public Expression.MapOf object(Syntax.Mapping mapping, Schema schema, String what) {
    Map<String, Expression> entries = new HashMap<>();
    mapping
        .allowing(schema.type().attributes().keySet(), what)
        .entries()
        .forEach(
            (name, entry) ->
                entries.put(name, attribute(entry.value(), schema.attribute(name).orElseThrow())));
    return new Expression.MapOf(Map.copyOf(entries));
  }

  private Expression attribute(Syntax syntax, Attribute attribute) {
    if (!attribute.isNested() || syntax instanceof Syntax.Scalar) {
      return value(syntax, attribute.type(), true);
    }
    Function<Syntax, Expression> element =
        each ->
            each instanceof Syntax.Mapping mapping
                ? object(mapping, attribute.nested(), attribute.name())
                : value(each, attribute.nested().type(), true);
    if (syntax instanceof Syntax.Mapping mapping) {
      return attribute.nesting() == Nesting.MAP
          ? entries(mapping, entry -> element.apply(entry.value()))
          : element.apply(mapping);
    }
    return new Expression.ListOf(syntax.oneOrMany().stream().map(element).toList());
  }

  /** Compiles a value. A variable's text is data, so references in it are not {@code live}. */
  public Expression value(Syntax syntax, Type type, boolean live) {
    spend(1, syntax.place());
    if (syntax instanceof Syntax.Mapping mapping) {
      return entries(
          mapping, entry -> value(entry.value(), Spellings.member(type, entry.key()), live));
    }
    if (syntax instanceof Syntax.Sequence sequence) {
      return new Expression.ListOf(
          IntStream.range(0, sequence.elements().size())
              .mapToObj(i -> value(sequence.elements().get(i), Spellings.element(type, i), live))
              .toList());
    }
    Syntax.Scalar scalar = (Syntax.Scalar) syntax;
    if (live && scalar.text().contains("${")) {
      warnOfSingleBraces(scalar);
    }
    if (!live || !scalar.text().contains("${{")) {
      return new Expression.Constant(Scalars.read(scalar, type));
    }
    List<ReferenceText.Piece> parts = pieces(scalar);
    List<Expression> compiled =
        parts.stream()
            .map(piece -> piece(piece, parts.size() == 1 ? type : Type.STRING, scalar.place()))
            .toList();
    return compiled.size() == 1 ? compiled.get(0) : new Expression.Template(compiled);
  }

  private List<ReferenceText.Piece> pieces(Syntax.Scalar scalar) {
    return pieces.computeIfAbsent(scalar.text(), text -> ReferenceText.split(text, scalar.place()));
  }

  private Expression piece(ReferenceText.Piece piece, Type type, SourceLocation place) {
    if (!piece.isCode()) {
      return new Expression.Constant(Value.of(piece.text()));
    }
    if (names.isReference(piece.steps())) {
      return names.reference(piece.steps(), type, place);
    }
    if (cel == null) {
      cel = new CelCompilation(directory);
    }
    return cel.compile(piece.text(), type, place, new Narrowing(this));
  }

  /** Returns the steps of a scalar that is one plain reference and nothing else. */
  public Optional<List<String>> plainReference(Syntax syntax) {
    return syntax instanceof Syntax.Scalar scalar
            && scalar.text().startsWith("${{")
            && pieces(scalar).size() == 1
        ? Optional.of(pieces(scalar).get(0).steps()).filter(names::isReference)
        : Optional.empty();
  }

  /**
   * A reference in Terraform's single-brace syntax stays plain text, since scripts and modules
   * contain those.
   */
  private void warnOfSingleBraces(Syntax.Scalar scalar) {
    Matcher found = SINGLE_BRACES.matcher(scalar.text());
    if (scalar.text().lines().count() == 1 && found.find() && names.declares(found.group(1))) {
      warnings.add(
          Diagnostic.of(
              scalar.place().toString(),
              "${"
                  + found.group(1)
                  + "...} is plain text. A reference has two braces: ${{ ... }}"));
    }
  }

  /** Returns an address that may be written bare or as a reference. */
  public static String address(Syntax syntax) {
    return Address.normalize(syntax.scalar("an address").replaceAll("^\\$\\{\\{|}}$", ""));
  }

  /**
   * Returns what an entry of {@code depends_on} waits for. An instance that is not known yet stands
   * for them all.
   */
  public String dependency(Syntax syntax) {
    String address = address(syntax);
    Instances all = expansion.instances(Address.resource(address), syntax.place());
    if (address.equals(Address.resource(address)) || !all.isKnown()) {
      return all.isSingle() ? address : Address.all(address);
    }
    return Address.keyText(address)
        .filter(key -> !all.isSingle() && all.byKey().containsKey(key))
        .map(all::address)
        .filter(address::equals)
        .orElseThrow(
            () ->
                syntax
                    .place()
                    .mistake(
                        address
                            + " is not in the configuration."
                            + Suggestion.among(all.addresses().toList(), address)));
  }

  public static void checkSteps(Type start, List<String> steps, String what, SourceLocation place) {
    Type type = start;
    for (String step : steps) {
      if (type.kind() == Type.Kind.OBJECT && !type.attributes().containsKey(step)) {
        throw place.mistake(
            what
                + " has no attribute "
                + step
                + "."
                + Suggestion.among(type.attributes().keySet(), step));
      }
      if (List.of(Type.STRING, Type.NUMBER, Type.BOOL).contains(type)
          || type.kind() == Type.Kind.SET) {
        throw place.mistake(
            "in "
                + what
                + ", what comes before "
                + step
                + " is a "
                + type
                + ", which has no parts to pick from");
      }
      type = Spellings.member(type, step);
    }
  }

  Value typed(Variables.Variable variable) {
    Type type = variable.type().orElseThrow();
    Value value = constant(variable.value(), type);
    try {
      return Conversion.GIVEN.convert(value, type, AttributePath.ROOT);
    } catch (Failure e) {
      Diagnostic error = e.errors().get(0);
      throw variable
          .value()
          .place()
          .mistake(
              "the variable's value "
                  + (variable.sensitive() ? DiagnosticText.withoutKeys(error) : error).detail());
    }
  }

  Value constant(Syntax syntax, Type type) {
    return value(syntax, type, false).evaluate(Scope.NONE, reference -> false);
  }

  private static Expression entries(
      Syntax.Mapping mapping, Function<Syntax.Entry, Expression> compile) {
    return new Expression.MapOf(
        mapping.entries().values().stream()
            .collect(Collectors.toUnmodifiableMap(Syntax.Entry::key, compile)));
  }
}
