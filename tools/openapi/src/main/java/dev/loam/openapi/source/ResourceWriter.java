package dev.loam.openapi.source;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.loam.engine.value.Names;
import dev.loam.openapi.resource.Call;
import dev.loam.openapi.resource.Field;
import dev.loam.openapi.resource.ResourceModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;

/** Writes one resource's class: its records, and a description of its endpoints. */
public final class ResourceWriter {
  final ResourceModel resource;
  final ClassName name;
  final ClassName spec;
  final ClassName status;
  private final Records records;

  /** Prepares to write a resource into a package. */
  public ResourceWriter(String javaPackage, ResourceModel resource) {
    this.resource = resource;
    name = ClassName.get(javaPackage, Names.pascalCase(resource.name()) + "Resource");
    records = new Records(name);
    spec = records.add("Spec", members(field -> !field.isResult()));
    status = records.add("Status", members(Field::isResult));
  }

  private List<ParameterSpec> members(Predicate<Field> wanted) {
    return resource.fields().stream()
        .filter(wanted)
        .map(
            field ->
                records.member(field).addAnnotations(sentWith(field).stream().toList()).build())
        .toList();
  }

  /** Says which bodies have a field, where the library would assume otherwise. */
  private Optional<AnnotationSpec> sentWith(Field field) {
    List<String> operations = new ArrayList<>();
    boolean unusual = resource.merges() && !field.inUpdate && field.comesBack;
    for (String role : List.of("create", "update")) {
      Call call = resource.calls().get(role);
      boolean sent =
          role.equals("create")
              ? field.inCreate
              : field.inUpdate && (!field.replaces || field.inPath || resource.merges());
      if (call != null && !field.isResult()) {
        unusual |=
            sent != (!call.fields().contains(field) && (role.equals("create") || !field.replaces));
        if (sent) {
          operations.add(role.toUpperCase(Locale.ROOT));
        }
      }
    }
    CodeBlock values =
        operations.stream()
            .map(each -> CodeBlock.of("$T.$L", Java.api("Operation"), each))
            .collect(CodeBlock.joining(", "));
    return unusual
        ? Optional.of(
            AnnotationSpec.builder(Java.http("SentWith"))
                .addMember("value", operations.size() == 1 ? "$L" : "{$L}", values)
                .build())
        : Optional.empty();
  }

  /** Returns the name of its file, without {@code .java}. */
  public String className() {
    return name.simpleName();
  }

  /** Returns its source. It is called once. */
  public String source() {
    TypeSpec.Builder type =
        TypeSpec.classBuilder(name)
            .addModifiers(Modifier.PUBLIC)
            .superclass(Java.of(Java.http("HttpResource"), spec, status))
            .addMethod(
                MethodSpec.constructorBuilder()
                    .addModifiers(Modifier.PUBLIC)
                    .addParameter(Java.HTTP_API, "api")
                    .addStatement("this(api, endpoints())")
                    .build())
            .addMethod(
                MethodSpec.constructorBuilder()
                    .addModifiers(Modifier.PROTECTED)
                    .addParameter(Java.HTTP_API, "api")
                    .addParameter(Java.http("Endpoints"), "endpoints")
                    .addStatement("super(api, endpoints)")
                    .build())
            .addMethod(
                MethodSpec.methodBuilder("endpoints")
                    .addModifiers(Modifier.PROTECTED, Modifier.STATIC)
                    .returns(Java.http("Endpoints"))
                    .addStatement("return $L", EndpointsCode.of(resource))
                    .build());
    Java.description(resource.description()).ifPresent(type::addAnnotation);
    if (resource.calls().containsKey("update")) {
      type.addSuperinterface(Java.of(Java.api("Updatable"), spec, status));
    }
    if (resource.isFindable()) {
      type.addSuperinterface(Java.of(Java.api("Findable"), spec, status));
    }
    TypeName state = Java.of(Java.api("State"), spec, status);
    if (!resource.naming().isEmpty()) {
      ClassName id = records.add("Id", plain(resource.naming()));
      type.addSuperinterface(Java.of(Java.api("Importable"), id, spec, status))
          .addMethod(
              method("load", Java.optional(state), id, "id")
                  .addStatement("return loadBy(id, context)")
                  .build());
    }
    if (isListed()) {
      ClassName query = records.add("Query", plain(resource.parents()));
      type.addSuperinterface(Java.of(Java.api("Listable"), query, spec, status))
          .addMethod(
              method("list", Java.of(ClassName.get(Stream.class), state), query, "query")
                  .addStatement("return listBy(query, context)")
                  .build())
          .addType(dataSource());
    }
    return Java.print(name.packageName(), type.addTypes(records.all()).build());
  }

  boolean isListed() {
    return resource.calls().containsKey("list") && !resource.naming().isEmpty();
  }

  private List<ParameterSpec> plain(List<Field> fields) {
    return fields.stream().map(field -> records.plain(field, records.type(field)).build()).toList();
  }

  private static MethodSpec.Builder method(
      String name, TypeName result, TypeName parameter, String parameterName) {
    return MethodSpec.methodBuilder(name)
        .addAnnotation(Override.class)
        .addModifiers(Modifier.PUBLIC)
        .returns(result)
        .addParameter(parameter, parameterName)
        .addParameter(Java.CONTEXT, "context")
        .addException(Exception.class);
  }

  /** Finds one object by its id, or by its unique name if it has one. */
  private TypeSpec dataSource() {
    List<Field> either =
        resource
            .unique()
            .filter(unique -> !unique.secret && !resource.naming().contains(unique))
            .stream()
            .flatMap(
                unique ->
                    Stream.concat(
                        resource.naming().stream().filter(Field::isResult).limit(1),
                        Stream.of(unique)))
            .toList();
    List<Field> required =
        resource.naming().stream().filter(field -> !either.contains(field)).toList();
    List<ParameterSpec> arguments = new ArrayList<>(plain(required));
    Stream.concat(
            either.stream(),
            resource.parents().stream()
                .filter(field -> !either.isEmpty() && !resource.naming().contains(field)))
        .forEach(
            field ->
                arguments.add(
                    records
                        .plain(field, Java.optional(records.type(field)))
                        .addAnnotation(Java.model("ServerDefault"))
                        .build()));
    ClassName lookup =
        records.add(
            "Lookup",
            arguments,
            Stream.of(either)
                .filter(pair -> pair.size() == 2)
                .map(
                    pair ->
                        AnnotationSpec.builder(Java.model("ExactlyOneOf"))
                            .addMember(
                                "value",
                                "{$L}",
                                Java.strings(pair.stream().map(Field::member).toList()))
                            .build())
                .toArray(AnnotationSpec[]::new));
    ClassName found =
        records.add(
            "Found",
            plain(
                resource.fields().stream()
                    .filter(field -> !required.contains(field) && (field.comesBack || field.inPath))
                    .toList()));
    return TypeSpec.classBuilder("Data")
        .addModifiers(Modifier.PUBLIC, Modifier.STATIC, Modifier.FINAL)
        .addAnnotation(
            Java.text(
                Java.model("Description"),
                "Looks up one " + resource.name().replace('_', ' ') + "."))
        .addSuperinterface(Java.of(Java.api("DataSource"), lookup, found))
        .addField(name, "resource", Modifier.PRIVATE, Modifier.FINAL)
        .addMethod(
            MethodSpec.constructorBuilder()
                .addParameter(name, "resource")
                .addStatement("this.resource = resource")
                .build())
        .addMethod(
            method("read", found, lookup, "lookup")
                .addStatement("return resource.describe(lookup, $T.class, context)", found)
                .build())
        .build();
  }
}
