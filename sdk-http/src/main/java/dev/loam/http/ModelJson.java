package dev.loam.http;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.loam.api.Document;
import dev.loam.api.ProviderException;
import dev.loam.api.Secret;
import dev.loam.api.WriteOnly;
import dev.loam.schema.Value;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.deser.Deserializers;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.ValueInstantiationException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.Serializers;

/** Teaches Jackson the types that models have, and words its errors without their values. */
final class ModelJson extends SimpleModule {
  private static final long serialVersionUID = 1;
  private static final String SECRETS = "loam.secrets";
  private static final Set<Class<?>> OWN =
      Set.of(Secret.class, WriteOnly.class, Value.class, Document.class);

  private final boolean hasKotlinModule;

  private ModelJson(boolean hasKotlinModule) {
    super("loam");
    this.hasKotlinModule = hasKotlinModule;
  }

  static JsonMapper knowingModels(JsonMapper mapper) {
    return mapper
        .rebuild()
        .addModule(
            new ModelJson(
                mapper.registeredModules().stream()
                    .anyMatch(module -> module.getModuleName().contains("Kotlin"))))
        .withConfigOverride(
            WriteOnly.class,
            override ->
                override.setInclude(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_EMPTY, null)))
        .build();
  }

  /** Returns an object's JSON, and gives the text of each secret in it to {@code secrets}. */
  static String write(JsonMapper mapper, Object object, Consumer<String> secrets) {
    return mapper.writer().withAttribute(SECRETS, new Revealed(secrets)).writeValueAsString(object);
  }

  private record Revealed(Consumer<String> sink) {}

  /** Reads JSON as a class. Jackson's own messages quote the text, which may hold a secret. */
  static <T> T read(JsonMapper mapper, JsonNode json, Class<T> type, String source) {
    try {
      return mapper.treeToValue(json, type);
    } catch (JacksonException e) {
      String field =
          e.getPath().stream()
              .map(
                  step ->
                      step.getPropertyName() == null
                          ? "[" + step.getIndex() + "]"
                          : "." + step.getPropertyName())
              .collect(joining())
              .replaceFirst("^\\.", "");
      Class<?> wanted =
          e instanceof MismatchedInputException mismatch && mismatch.getTargetType() != null
              ? mismatch.getTargetType()
              : e instanceof ValueInstantiationException refusal
                  ? refusal.getType().getRawClass()
                  : type;
      throw new ProviderException(
          source
              + " is not JSON of the expected form: "
              + (field.isEmpty() ? "it" : field)
              + (Keys.isPresent(
                      Keys.at(json, field.replaceAll("\\[(\\d+)]", ".$1").replaceFirst("^\\.", "")))
                  ? " does not fit the type " + wanted.getSimpleName()
                  : " is missing"));
    }
  }

  static Value value(JsonNode json) {
    if (json.isObject()) {
      return Value.object(
          json.propertyStream()
              .collect(Collectors.toMap(Map.Entry::getKey, entry -> value(entry.getValue()))));
    }
    if (json.isArray()) {
      return Value.tuple(json.valueStream().map(ModelJson::value).toList());
    }
    return Value.fromJava(
        !Keys.isPresent(json)
            ? null
            : json.isNumber()
                ? json.numberValue()
                : json.isBoolean() ? (Object) json.asBoolean() : json.asString());
  }

  @Override
  public void setupModule(SetupContext context) {
    context.addSerializers(
        new Serializers.Base() {
          @Override
          public @Nullable ValueSerializer<?> findSerializer(
              SerializationConfig config,
              JavaType type,
              BeanDescription.Supplier bean,
              JsonFormat.Value format) {
            return OWN.contains(type.getRawClass())
                ? new OwnWriter()
                : isBeyondJackson(type, bean)
                    ? new ShapeJson.Writer(Member.of(type.getRawClass(), config))
                    : null;
          }
        });
    context.addDeserializers(
        new Deserializers.Base() {
          @Override
          public @Nullable ValueDeserializer<?> findBeanDeserializer(
              JavaType type, DeserializationConfig config, BeanDescription.Supplier bean) {
            return OWN.contains(type.getRawClass())
                ? new OwnReader(type)
                : isBeyondJackson(type, bean)
                    ? new ShapeJson.Reader(
                        type.getRawClass(), Member.of(type.getRawClass(), config))
                    : null;
          }

          @Override
          public boolean hasDeserializerFor(DeserializationConfig config, Class<?> type) {
            return OWN.contains(type);
          }
        });
  }

  /**
   * Returns whether a class is a Kotlin or Immutables model that Jackson has not been told about.
   */
  private boolean isBeyondJackson(JavaType type, BeanDescription.Supplier bean) {
    return !type.isRecordType()
        && !hasKotlinModule
        && Member.shape(type.getRawClass()).isPresent()
        && !bean.getClassInfo().hasAnnotation(JsonSerialize.class)
        && !bean.getClassInfo().hasAnnotation(JsonDeserialize.class)
        && bean.get().findJsonValueAccessor() == null;
  }

  private static final class OwnWriter extends ValueSerializer<Object> {
    @Override
    public void serialize(Object own, JsonGenerator out, SerializationContext context) {
      Object content =
          own instanceof Secret<?> secret
              ? secret.reveal()
              : own instanceof WriteOnly<?> secret
                  ? secret.reveal().orElse(null)
                  : own instanceof Document document ? document.reveal() : ((Value) own).toJava();
      if (!(own instanceof Value)
          && content instanceof String text
          && context.getAttribute(SECRETS) instanceof Revealed revealed) {
        revealed.sink().accept(text);
      }
      context.writeValue(out, content);
    }

    @Override
    public boolean isEmpty(SerializationContext context, Object own) {
      return own instanceof WriteOnly<?> secret && secret.reveal().isEmpty();
    }
  }

  private static final class OwnReader extends ValueDeserializer<Object> {
    private final JavaType type;

    OwnReader(JavaType type) {
      this.type = type;
    }

    @Override
    public Object deserialize(JsonParser in, DeserializationContext context) {
      if (type.hasRawClass(Value.class)) {
        return value(context.readTree(in));
      }
      if (type.hasRawClass(Document.class)) {
        return Document.of(
            context.readValue(
                in,
                context.getTypeFactory().constructMapType(Map.class, String.class, Object.class)));
      }
      Object content = context.readValue(in, type.containedTypeOrUnknown(0));
      return type.hasRawClass(Secret.class) ? Secret.of(content) : WriteOnly.of(content);
    }

    @Override
    public @Nullable Object getNullValue(DeserializationContext context) {
      return type.hasRawClass(WriteOnly.class)
          ? WriteOnly.absent()
          : type.hasRawClass(Value.class) ? Value.fromJava(null) : null;
    }
  }
}
