package dev.loam.http;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.loam.api.Secret;
import dev.loam.api.WriteOnly;
import dev.loam.api.model.EncodedBy;
import dev.loam.api.spi.ModelClasses;
import java.lang.annotation.Annotation;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategy;
import tools.jackson.databind.annotation.JsonNaming;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.util.ClassUtil;

/**
 * A model's member as an API sees it.
 *
 * @param key its key in JSON, as Jackson names it
 */
record Member(ModelClasses.Member declared, String key, JavaType type) {
  private static final ClassValue<Optional<ModelClasses.Shape>> SHAPES =
      new ClassValue<>() {
        @Override
        protected Optional<ModelClasses.Shape> computeValue(Class<?> type) {
          return type.getClassLoader() == null
                  || type.isEnum()
                  || type.isAnnotationPresent(EncodedBy.class)
              ? Optional.empty()
              : ServiceLoader.load(ModelClasses.class, ModelClasses.class.getClassLoader())
                  .findFirst()
                  .flatMap(host -> host.shapeOf(type));
        }
      };

  static Optional<ModelClasses.Shape> shape(Class<?> type) {
    return SHAPES.get(type);
  }

  /** Returns the members of a model, or none for any other class. */
  static List<Member> of(Class<?> model, MapperConfig<?> config) {
    Optional<PropertyNamingStrategy> naming =
        Optional.ofNullable(model.getAnnotation(JsonNaming.class))
            .<PropertyNamingStrategy>map(own -> ClassUtil.createInstance(own.value(), true))
            .or(() -> Optional.ofNullable(config.getPropertyNamingStrategy()));
    return shape(model).stream()
        .flatMap(shape -> shape.members().stream())
        .map(
            declared ->
                new Member(
                    declared,
                    find(declared, JsonProperty.class)
                        .map(JsonProperty::value)
                        .filter(name -> !name.isEmpty())
                        .or(
                            () ->
                                naming.map(
                                    strategy ->
                                        strategy.nameForField(config, null, declared.name())))
                        .orElse(declared.name()),
                    config.getTypeFactory().constructType(declared.type())))
        .toList();
  }

  private static <A extends Annotation> Optional<A> find(
      ModelClasses.Member declared, Class<A> annotation) {
    return declared.declarations().stream()
        .map(each -> each.getAnnotation(annotation))
        .filter(Objects::nonNull)
        .findFirst();
  }

  <A extends Annotation> Optional<A> annotation(Class<A> annotation) {
    return find(declared, annotation);
  }

  String name() {
    return declared.name();
  }

  @Nullable Object get(Object model) {
    return declared.getter().apply(model);
  }

  /** Returns where an answer has it, which is nowhere if this is empty. */
  String readAt() {
    return annotation(ReadAs.class).map(ReadAs::value).orElse(key);
  }

  JsonNode in(JsonNode answer) {
    return readAt().isEmpty() ? MissingNode.getInstance() : Keys.at(answer, readAt());
  }

  /** Returns a type without any {@code Optional}, {@code Secret} or {@code WriteOnly} around it. */
  static JavaType content(JavaType type) {
    return Stream.of(Optional.class, Secret.class, WriteOnly.class).anyMatch(type::hasRawClass)
        ? content(type.containedTypeOrUnknown(0))
        : type;
  }

  static boolean isSecret(JavaType type) {
    return type.hasRawClass(Secret.class)
        || (type.hasRawClass(Optional.class) && isSecret(type.containedTypeOrUnknown(0)));
  }
}
