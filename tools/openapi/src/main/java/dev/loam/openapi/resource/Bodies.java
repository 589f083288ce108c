package dev.loam.openapi.resource;

import dev.loam.openapi.config.Entry;
import dev.loam.openapi.document.Endpoint;
import dev.loam.openapi.document.JsonSchema;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/** What one resource's requests and answers have in them, without their envelopes. */
final class Bodies {
  private static final String WRAPPER = "(?i)data|result|item|object|resource|payload|response";

  final JsonSchema.Fields create;
  final JsonSchema.Fields update;

  /** The object in the answer to a read. It has no properties if the document does not say. */
  final JsonSchema read;

  /** The object in the answer to a create. */
  final Map<String, JsonSchema> created;

  final Optional<String> createEnvelope;
  final Optional<String> updateEnvelope;
  final Optional<String> envelope;

  /** Where the answer to a create has the object, if not where that to a read has it. */
  final Optional<String> createdAt;

  Bodies(Family family, Entry entry, Consumer<String> notes) {
    String noun = Words.squash(Words.singular(Family.collectionName(family.path())));
    JsonSchema sent =
        schema(
            family
                    .create()
                    .flatMap(Endpoint::body)
                    .filter(body -> Family.isOpaque(body.schema()))
                    .isPresent()
                ? family.update()
                : family.create());
    JsonSchema changed =
        family.update().filter(Family::isJsonPatch).isPresent() ? sent : schema(family.update());
    JsonSchema answer =
        family
            .read()
            .map(endpoint -> endpoint.response().orElse(JsonSchema.NONE))
            .orElseGet(() -> family.list().flatMap(Listing::item).orElse(JsonSchema.NONE));
    createEnvelope = requestEnvelope(sent, answer, noun);
    updateEnvelope = requestEnvelope(changed, answer, noun);
    create = inside(sent, createEnvelope).fields();
    update = inside(changed, updateEnvelope).fields();
    Set<String> known = new HashSet<>(create.properties().keySet());
    known.addAll(update.properties().keySet());
    JsonSchema made = family.create().flatMap(Endpoint::response).orElse(JsonSchema.NONE);
    Optional<String> guessed = envelope(family.read().isPresent() ? answer : made, known, noun);
    envelope = entry.text("envelope").or(() -> guessed).filter(keys -> !keys.equals("none"));
    if (entry.text("envelope").isEmpty()) {
      guessed.ifPresent(key -> notes.accept("its answers have the object under " + key));
    }
    read = inside(answer, envelope);
    known.addAll(read.properties().keySet());
    createdAt = envelope.isPresent() ? Optional.empty() : envelope(made, known, noun);
    created = createdAt.isPresent() ? Map.of() : inside(made, envelope).fields().properties();
  }

  private static JsonSchema schema(Optional<Endpoint> endpoint) {
    return endpoint.flatMap(Endpoint::body).map(Endpoint.Body::schema).orElse(JsonSchema.NONE);
  }

  /** An author may name an envelope that the document leaves out, as Vault's does. */
  private static JsonSchema inside(JsonSchema outer, Optional<String> keys) {
    JsonSchema inner = outer;
    for (String key : keys.map(all -> all.split("\\.", -1)).orElse(new String[0])) {
      inner = inner.properties().getOrDefault(key, inner);
    }
    return inner;
  }

  private static Optional<String> requestEnvelope(JsonSchema body, JsonSchema answer, String noun) {
    return body.properties().entrySet().stream()
        .filter(only -> !only.getValue().fields().properties().isEmpty())
        .filter(
            only ->
                (only.getValue().name().isPresent() && only.getValue().name().equals(answer.name()))
                    || (body.properties().size() == 1
                        && (Words.squash(only.getKey()).equals(noun)
                            || only.getKey().matches(WRAPPER))))
        .filter(
            only ->
                body.required().stream().allMatch(only.getKey()::equals)
                    && (body.properties().size() == 1 || Words.squash(only.getKey()).equals(noun)))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /** An envelope is a property that has more of the object's fields than the answer itself has. */
  private static Optional<String> envelope(JsonSchema answer, Set<String> known, String noun) {
    ToLongFunction<JsonSchema> score =
        schema -> schema.fields().properties().keySet().stream().filter(known::contains).count();
    long own = score.applyAsLong(answer);
    return answer.properties().entrySet().stream()
        .filter(each -> !known.contains(each.getKey()) && score.applyAsLong(each.getValue()) > own)
        .filter(
            each ->
                Words.squash(each.getKey()).equals(noun)
                    || each.getKey().matches(WRAPPER)
                    || answer.properties().size() == 1)
        .map(Map.Entry::getKey)
        .findFirst();
  }
}
