package dev.loam.http;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.loam.api.WriteOnly;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.type.WritableTypeId;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.jsontype.TypeSerializer;

/** Writes and reads a Kotlin data class or an Immutables type, member by member. */
final class ShapeJson {
  private ShapeJson() {}

  private static boolean isIgnored(Member member) {
    return member.annotation(JsonIgnore.class).filter(JsonIgnore::value).isPresent();
  }

  static final class Writer extends ValueSerializer<Object> {
    private final List<Member> members;

    Writer(List<Member> members) {
      this.members = members;
    }

    @Override
    public void serialize(Object model, JsonGenerator out, SerializationContext context) {
      out.writeStartObject(model);
      writeMembers(model, out, context);
      out.writeEndObject();
    }

    @Override
    public void serializeWithType(
        Object model, JsonGenerator out, SerializationContext context, TypeSerializer types) {
      WritableTypeId id =
          types.writeTypePrefix(out, context, types.typeId(model, JsonToken.START_OBJECT));
      writeMembers(model, out, context);
      types.writeTypeSuffix(out, context, id);
    }

    private void writeMembers(Object model, JsonGenerator out, SerializationContext context) {
      boolean keepsNulls =
          Set.of(JsonInclude.Include.ALWAYS, JsonInclude.Include.USE_DEFAULTS)
              .contains(context.getConfig().getDefaultPropertyInclusion().getValueInclusion());
      for (Member member : members) {
        Object value = member.get(model);
        boolean absent = value == null || value.equals(Optional.empty());
        if (!isIgnored(member)
            && (keepsNulls || !absent)
            && !(value instanceof WriteOnly<?> secret && secret.reveal().isEmpty())) {
          out.writeName(member.key());
          context.writeValue(out, value);
        }
      }
    }
  }

  static final class Reader extends ValueDeserializer<Object> {
    private final Class<?> type;
    private final List<Member> members;

    Reader(Class<?> type, List<Member> members) {
      this.type = type;
      this.members = members;
    }

    @Override
    public Object deserialize(JsonParser in, DeserializationContext context) {
      JsonNode json = context.readTree(in);
      if (!json.isObject()) {
        return context.reportInputMismatch(type, "not an object");
      }
      List<@Nullable Object> values = new ArrayList<>();
      for (Member member : members) {
        JsonNode given = json.path(member.key());
        try {
          if (Keys.isPresent(given) && !isIgnored(member)) {
            values.add(context.readTreeAsValue(given, member.type()));
          } else if (member.declared().required()
              && !isIgnored(member)
              && context.isEnabled(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)) {
            return context.reportInputMismatch(member.type(), "missing");
          } else {
            values.add(null);
          }
        } catch (JacksonException e) {
          throw e.prependPath(type, member.key());
        }
      }
      try {
        return Member.shape(type).orElseThrow().constructor().create(values);
      } catch (ReflectiveOperationException e) {
        throw context.instantiationException(type, e);
      }
    }
  }
}
