package dev.loam.agent.config;

import dev.loam.engine.diagnostic.DiagnosticText;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.value.Conversion;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Nesting;
import dev.loam.schema.Schema;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Turns YAML into expressions, checking each name and reference against the schemas. */
final class Compiler {
  private static final Scope NO_REFERENCES =
      new Scope() {
        @Override
        public Value valueOf(String address) {
          throw new IllegalStateException("a variable's value has no references");
        }

        @Override
        public void hide(Value secret) {}
      };

  private static final Pattern SINGLE_BRACES =
      Pattern.compile("\\$\\{ *+((?:data\\.)?[\\w-]++\\.[\\w-]++)");

  final List<Diagnostic> warnings = new ArrayList<>();
  private final Map<String, Schema> addresses;
  private final Variables variables;

  Compiler(Map<String, Schema> addresses, Variables variables) {
    this.addresses = addresses;
    this.variables = variables;
    variables.all().stream().filter(variable -> variable.type().isPresent()).forEach(this::typed);
  }

  Expression.MapOf object(Syntax.Mapping mapping, Schema schema, String what) {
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
  Expression value(Syntax syntax, Type type, boolean live) {
    if (syntax instanceof Syntax.Mapping mapping) {
      return entries(mapping, entry -> value(entry.value(), member(type, entry.key()), live));
    }
    if (syntax instanceof Syntax.Sequence sequence) {
      return new Expression.ListOf(
          IntStream.range(0, sequence.elements().size())
              .mapToObj(i -> value(sequence.elements().get(i), element(type, i), live))
              .toList());
    }
    Syntax.Scalar scalar = (Syntax.Scalar) syntax;
    if (live && scalar.text().contains("${")) {
      warnOfSingleBraces(scalar);
    }
    if (!live || !scalar.text().contains("${{")) {
      return new Expression.Constant(Scalars.read(scalar, type));
    }
    List<ReferenceText.Piece> pieces = ReferenceText.split(scalar.text(), scalar.place());
    List<Expression> compiled =
        pieces.stream()
            .map(
                piece ->
                    piece.steps().isEmpty()
                        ? new Expression.Constant(Value.of(piece.text()))
                        : reference(
                            piece.steps(), pieces.size() == 1 ? type : Type.STRING, scalar.place()))
            .toList();
    return compiled.size() == 1 ? compiled.get(0) : new Expression.Template(compiled);
  }

  /**
   * Terraform's way to write a reference is plain text here, as a script or a module needs it to
   * be.
   */
  private void warnOfSingleBraces(Syntax.Scalar scalar) {
    Matcher found = SINGLE_BRACES.matcher(scalar.text());
    if (scalar.text().lines().count() == 1
        && found.find()
        && (addresses.containsKey(found.group(1)) || variables.declares(found.group(1)))) {
      warnings.add(
          Diagnostic.of(
              scalar.place().toString(),
              "${"
                  + found.group(1)
                  + "...} is plain text. A reference has two braces: ${{ ... }}"));
    }
  }

  /** Returns the address in a {@code depends_on}, which may be written bare or as a reference. */
  String address(Syntax syntax) {
    String address = syntax.scalar("an address").replaceAll("^\\$\\{\\{|}}$", "").strip();
    schemaAt(address, syntax.place());
    return address;
  }

  private Schema schemaAt(String address, SourceLocation place) {
    Schema schema = addresses.get(address);
    if (schema == null) {
      throw place.mistake(
          address
              + " is not in the configuration."
              + Suggestion.among(addresses.keySet(), address));
    }
    return schema;
  }

  private Expression reference(List<String> steps, Type wanted, SourceLocation place) {
    int length = Math.min(steps.size(), steps.get(0).equals("data") ? 3 : 2);
    List<String> rest = List.copyOf(steps.subList(length, steps.size()));
    if (steps.get(0).equals("var") && length == 2) {
      return variable(
          variables.get(steps.get(1), place), rest, wanted, place, String.join(".", steps));
    }
    String address = String.join(".", steps.subList(0, length));
    Schema schema = schemaAt(address, place);
    checkSteps(schema.type(), rest, address, place);
    if (!rest.isEmpty() && schema.attribute(rest.get(0)).orElseThrow().isWriteOnly()) {
      throw place.mistake(
          address + "." + rest.get(0) + " is write-only, so it has no value to refer to");
    }
    return new Expression.Reference(address, rest);
  }

  static void checkSteps(Type start, List<String> steps, String what, SourceLocation place) {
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
      type = member(type, step);
    }
  }

  private Expression variable(
      Variables.Variable variable,
      List<String> steps,
      Type wanted,
      SourceLocation place,
      String name) {
    Value value;
    try {
      if (variable.type().isPresent()) {
        value = Expression.Reference.follow(typed(variable), steps, name);
      } else {
        // The wanted type is pushed down to where the steps lead, so that text there stays as
        // typed.
        Type whole = wanted;
        for (int i = steps.size() - 1; i >= 0; i--) {
          whole =
              steps.get(i).matches("\\d+")
                  ? Type.list(whole)
                  : Type.object(Map.of(steps.get(i), whole));
        }
        value = Expression.Reference.follow(constant(variable.value(), whole), steps, name);
      }
    } catch (Failure e) {
      throw place.mistake(e.errors().get(0).detail());
    }
    return variable.sensitive() ? new Expression.Hidden(value) : new Expression.Constant(value);
  }

  private Value typed(Variables.Variable variable) {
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
    return value(syntax, type, false).evaluate(NO_REFERENCES, reference -> false);
  }

  private static Expression entries(
      Syntax.Mapping mapping, Function<Syntax.Entry, Expression> compile) {
    return new Expression.MapOf(
        mapping.entries().values().stream()
            .collect(Collectors.toUnmodifiableMap(Syntax.Entry::key, compile)));
  }

  private static Type member(Type type, String key) {
    return type.isCollection() ? type.element() : type.attributes().getOrDefault(key, Type.DYNAMIC);
  }

  private static Type element(Type type, int index) {
    return type.isCollection()
        ? type.element()
        : index < type.elements().size() ? type.elements().get(index) : Type.DYNAMIC;
  }
}
