package dev.loam.openapi.source;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.loam.engine.value.Names;
import dev.loam.openapi.document.JsonSchema;
import dev.loam.openapi.resource.Field;
import dev.loam.openapi.resource.FieldType;
import dev.loam.openapi.resource.Words;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;

/** Writes one resource's records. A nested one is named by its place, so no two can clash. */
final class Records {
  private final ClassName owner;
  private final List<TypeSpec> written = new ArrayList<>();
  private final IdentityHashMap<Field, TypeName> types = new IdentityHashMap<>();
  private final Set<String> taken = new HashSet<>();

  /** Starts with the names that the resource's own records have, and those that its code uses. */
  Records(ClassName owner) {
    this.owner = owner;
    Stream.of(
            owner.simpleName(),
            "Spec",
            "Status",
            "Id",
            "Query",
            "Lookup",
            "Found",
            "Data",
            "String",
            "Long",
            "Boolean",
            "Object",
            "Override",
            "Exception",
            "Record",
            "InterruptedException")
        .map(Words::squash)
        .forEach(taken::add);
  }

  List<TypeSpec> all() {
    return written;
  }

  /** Adds a record, and returns its name. With no components it is {@code None}. */
  ClassName add(String name, List<ParameterSpec> components, AnnotationSpec... annotations) {
    if (components.isEmpty()) {
      return Java.NONE;
    }
    written.add(record(name, components).addAnnotations(List.of(annotations)).build());
    return owner.nestedClass(name);
  }

  private static TypeSpec.Builder record(String name, List<ParameterSpec> components) {
    return TypeSpec.recordBuilder(name)
        .addModifiers(Modifier.PUBLIC)
        .recordConstructor(MethodSpec.constructorBuilder().addParameters(components).build());
  }

  /** Returns a field as users set it or as the server gives it, with all its annotations. */
  ParameterSpec.Builder member(Field field) {
    return member(field, "");
  }

  private ParameterSpec.Builder member(Field field, String prefix) {
    TypeName type = type(field, prefix);
    boolean optional = field.use == Field.Use.OPTIONAL || field.use == Field.Use.KEPT;
    ParameterSpec.Builder member = plain(field, optional ? Java.optional(type) : type);
    if (field.replaces) {
      member.addAnnotation(Java.model("Replaces"));
    }
    if (field.stable) {
      member.addAnnotation(Java.model("Stable"));
    }
    // What an import cannot see of a secret must stay unset, or its mask would force a replacement.
    if (optional && !(field.secret && field.use == Field.Use.KEPT)) {
      AnnotationSpec.Builder filled = AnnotationSpec.builder(Java.model("ServerDefault"));
      member.addAnnotation(
          (field.use == Field.Use.OPTIONAL && !field.replaces
                  ? filled.addMember(
                      "whenUnset", "$T.RESET", ClassName.get("dev.loam.schema", "WhenUnset"))
                  : filled)
              .build());
    }
    if (field.use == Field.Use.REQUIRED && !field.type.equals(field.type.leaf())) {
      member.addAnnotation(Java.model("Required"));
    }
    if (!field.isResult()) {
      member.addAnnotations(Constraints.of(field));
      if (field.ignoresCase) {
        member.addAnnotation(Java.model("IgnoreCase"));
      } else if (field.type.is(JsonSchema.Kind.STRING)
          && field.schema.text("format").equals(Optional.of("date-time"))) {
        member.addAnnotation(
            AnnotationSpec.builder(Java.model("Equivalent"))
                .addMember("value", "$T.class", Java.http("SameInstant"))
                .build());
      }
      if (field.schema.is("deprecated")) {
        member.addAnnotation(Java.text(Java.model("Deprecation"), "The API has deprecated it."));
      }
      field
          .resetTo
          .filter(json -> json.length() < 2000)
          .ifPresent(json -> member.addAnnotation(Java.text(Java.http("ResetTo"), json)));
    }
    field.readAs.ifPresent(keys -> member.addAnnotation(Java.text(Java.http("ReadAs"), keys)));
    return member;
  }

  /** Returns a field with only its names and its description. */
  ParameterSpec.Builder plain(Field field, TypeName type) {
    ParameterSpec.Builder member = ParameterSpec.builder(type, field.member());
    Java.description(field.description).ifPresent(member::addAnnotation);
    if (!Names.snakeCase(field.member()).equals(field.attribute)) {
      member.addAnnotation(Java.text(Java.model("Name"), field.attribute));
    }
    if (!field.key.equals(field.member())) {
      member.addAnnotation(Java.text(Java.jackson("JsonProperty"), field.key));
    }
    return member;
  }

  TypeName type(Field field) {
    return type(field, "");
  }

  private TypeName type(Field field, String prefix) {
    TypeName known = types.get(field);
    if (known == null) {
      TypeName bare = type(field.type, prefix + field.attribute);
      known = field.secret ? Java.of(Java.api("Secret"), bare) : bare;
      types.put(field, known);
    }
    return known;
  }

  private TypeName type(FieldType type, String place) {
    if (type instanceof FieldType.Scalar scalar) {
      return ClassName.get(
          switch (scalar.kind()) {
            case INTEGER -> Long.class;
            case NUMBER -> BigDecimal.class;
            case BOOLEAN -> Boolean.class;
            default -> String.class;
          });
    } else if (type instanceof FieldType.Many many) {
      return Java.of(
          ClassName.get(many.set() ? Set.class : List.class), type(many.element(), place));
    } else if (type instanceof FieldType.Keyed keyed) {
      return Java.of(
          ClassName.get(Map.class), ClassName.get(String.class), type(keyed.element(), place));
    } else if (type instanceof FieldType.Nested nested) {
      ClassName name = name(place);
      written.add(nested(name, nested, place).build());
      return name;
    }
    return type instanceof FieldType.Choice choice ? choice(choice, place) : Java.http("JsonText");
  }

  private ClassName name(String place) {
    return owner.nestedClass(Names.pascalCase(Words.unused(Words.snake(place), taken)));
  }

  private TypeSpec.Builder nested(ClassName name, FieldType.Nested nested, String place) {
    return record(
        name.simpleName(),
        nested.fields().stream().map(field -> member(field, place + "_").build()).toList());
  }

  private ClassName choice(FieldType.Choice choice, String place) {
    ClassName name = name(place);
    AnnotationSpec.Builder info =
        AnnotationSpec.builder(Java.jackson("JsonTypeInfo"))
            .addMember(
                "use",
                "$T.Id.$L",
                Java.jackson("JsonTypeInfo"),
                choice.discriminator().isPresent() ? "NAME" : "DEDUCTION");
    choice.discriminator().ifPresent(key -> info.addMember("property", "$S", key));
    written.add(
        TypeSpec.interfaceBuilder(name)
            .addModifiers(Modifier.PUBLIC, Modifier.SEALED)
            .addAnnotation(info.build())
            .build());
    Set<String> attributes = new HashSet<>();
    choice
        .variants()
        .forEach(
            (tag, variant) -> {
              String attribute = Words.unused(Words.snake(tag), attributes);
              written.add(
                  nested(name(place + "_" + attribute), variant, place + "_" + attribute)
                      .addSuperinterface(name)
                      .addAnnotation(Java.text(Java.model("Name"), attribute))
                      .addAnnotation(Java.text(Java.jackson("JsonTypeName"), tag))
                      .build());
            });
    return name;
  }
}
