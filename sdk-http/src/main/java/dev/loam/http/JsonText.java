package dev.loam.http;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.loam.api.model.Codec;
import dev.loam.api.model.EncodedBy;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A model's member that holds any JSON. Users write it as text, with {@code jsonencode}, and it is
 * sent as JSON. Unlike a {@code Value}, it may be inside a collection.
 *
 * @param json the JSON itself
 */
@EncodedBy(JsonText.AsText.class)
public record JsonText(@JsonValue JsonNode json) {
  private static final JsonMapper MAPPER =
      JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();

  /** Wraps some JSON. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public JsonText {}

  /** Prints equal JSON as equal text. */
  static final class AsText implements Codec<JsonText, String> {
    @Override
    public String encode(JsonText value) {
      return MAPPER.writeValueAsString(ModelJson.value(value.json).toJava());
    }

    @Override
    public JsonText decode(String text) {
      try {
        return new JsonText(MAPPER.readValue(text, JsonNode.class));
      } catch (JacksonException e) {
        // Jackson's message quotes the text, which may be a secret.
        throw new IllegalArgumentException("must be JSON, as jsonencode writes it");
      }
    }
  }
}
