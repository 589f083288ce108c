package dev.loam.http;

import dev.loam.api.Operation;
import dev.loam.api.WriteOnly;
import dev.loam.api.model.Replaces;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/** Builds the bodies of one resource's requests. */
record Bodies(Models<?, ?> models, Endpoints endpoints) {
  boolean takes(Operation operation, Member member) {
    Route route = operation == Operation.CREATE ? endpoints.create : endpoints.update;
    return member
        .annotation(SentWith.class)
        .map(sent -> List.of(sent.value()).contains(operation))
        .orElseGet(
            () ->
                route.allVariables().stream()
                        .flatMap(name -> models.member(name).stream())
                        .noneMatch(member::equals)
                    && (operation == Operation.CREATE
                        || member.annotation(Replaces.class).isEmpty()));
  }

  /** Returns the body of a create, which has none if no argument could be in it. */
  Optional<JsonNode> create(Object spec) {
    List<String> keys =
        models.arguments.stream()
            .filter(member -> takes(Operation.CREATE, member))
            .map(Member::key)
            .toList();
    return keys.isEmpty()
        ? Optional.empty()
        : Optional.of(wrap(Operation.CREATE, models.tree(spec).retain(keys)));
  }

  /** Returns the arguments that an update must send. A write-only one changes with its version. */
  List<Member> changed(Object prior, Object spec) {
    ObjectNode before = models.tree(prior);
    ObjectNode after = models.tree(spec);
    return models.arguments.stream()
        .filter(member -> takes(Operation.UPDATE, member))
        .filter(
            member ->
                member.get(spec) instanceof WriteOnly<?> secret
                    ? secret.reveal().isPresent() && !secret.equals(member.get(prior))
                    : !before.path(member.key()).equals(after.path(member.key())))
        .toList();
  }

  /** Returns the arguments that are set, and that a create does not send. */
  List<Member> leftByCreate(Object spec) {
    ObjectNode set = models.tree(spec);
    return models.arguments.stream()
        .filter(
            member ->
                set.has(member.key())
                    && member.annotation(Replaces.class).isEmpty()
                    && takes(Operation.UPDATE, member)
                    && (endpoints.single || !takes(Operation.CREATE, member)))
        .toList();
  }

  /**
   * Returns the body of an update.
   *
   * @param current the object as it is now, for a merged update
   */
  JsonNode update(List<Member> changed, JsonNode before, JsonNode after, JsonNode current) {
    Endpoints.Send send = endpoints.sends();
    ObjectNode body = models.json.createObjectNode();
    current.properties().forEach(entry -> body.set(entry.getKey(), entry.getValue()));
    Stream.concat(models.arguments.stream(), models.results.stream())
        .filter(
            member ->
                (member.annotation(SentWith.class).isPresent() && !takes(Operation.UPDATE, member))
                    || (Member.isSecret(member.type())
                        && Observation.isMask(current.path(member.key()))))
        .forEach(member -> body.remove(member.key()));
    for (Member member : models.arguments) {
      JsonNode now = current.path(member.key());
      boolean whole =
          switch (send) {
            case CHANGES, JSON_PATCH -> false;
            case ALL ->
                !member.type().hasRawClass(WriteOnly.class) && takes(Operation.UPDATE, member);
            // What the server gives back may be masked, or in another form, or be left out.
            case MERGED ->
                takes(Operation.UPDATE, member)
                    && (!body.has(member.key())
                        || now.isContainer()
                        || !member.readAt().equals(member.key())
                        || Member.isSecret(member.type())
                        || member.type().hasRawClass(WriteOnly.class));
          };
      if (whole || changed.contains(member)) {
        put(
            body,
            member.key(),
            Optional.of(member),
            member.type(),
            before.path(member.key()),
            after.path(member.key()),
            member.readAt().equals(member.key()) ? now : MissingNode.getInstance());
      }
    }
    return send == Endpoints.Send.JSON_PATCH
        ? jsonPatch(changed, after)
        : wrap(Operation.UPDATE, body);
  }

  /** Sets one key of a body, and clears each key inside it that the user has removed. */
  private void put(
      ObjectNode body,
      String key,
      Optional<Member> member,
      JavaType declared,
      JsonNode before,
      JsonNode after,
      JsonNode current) {
    if (after.isMissingNode()) {
      if (Keys.isPresent(before)) {
        cleared(member, before)
            .ifPresentOrElse(value -> body.set(key, value), () -> body.remove(key));
      }
      return;
    }
    if (!after.isObject()) {
      body.set(key, after);
      return;
    }
    JavaType type = Member.content(declared);
    ObjectNode object = body.putObject(key);
    // What the server has may be another variant, whose fields do not belong in this one.
    if (!type.getRawClass().isSealed()) {
      current.properties().forEach(entry -> object.set(entry.getKey(), entry.getValue()));
      models.members(type.getRawClass()).stream()
          .filter(
              each -> Member.isSecret(each.type()) && Observation.isMask(current.path(each.key())))
          .forEach(each -> object.remove(each.key()));
    }
    Set<String> keys = new LinkedHashSet<>(after.propertyNames());
    keys.addAll(before.propertyNames());
    for (String inner : keys) {
      Optional<Member> nested =
          models.members(type.getRawClass()).stream()
              .filter(each -> each.key().equals(inner))
              .findFirst();
      put(
          object,
          inner,
          nested,
          nested.map(Member::type).orElse(type.isMapLikeType() ? type.getContentType() : type),
          before.path(inner),
          after.path(inner),
          current.path(inner));
    }
  }

  /** A map's key is no member, and has no empty value that would remove it. */
  private Optional<JsonNode> cleared(Optional<Member> member, JsonNode before) {
    return member
        .flatMap(each -> each.annotation(ResetTo.class))
        .map(reset -> models.json.readTree(reset.value()))
        .or(
            () ->
                switch (endpoints.clears()) {
                  case NULL -> Optional.of(NullNode.getInstance());
                  case OMIT -> Optional.empty();
                  case EMPTY ->
                      member.map(
                          any ->
                              models.json.readTree(
                                  before.isObject()
                                      ? "{}"
                                      : before.isArray()
                                          ? "[]"
                                          : before.isNumber()
                                              ? "0"
                                              : before.isBoolean() ? "false" : "\"\""));
                });
  }

  private JsonNode jsonPatch(List<Member> changed, JsonNode after) {
    ArrayNode patch = models.json.createArrayNode();
    for (Member member : changed) {
      Optional<JsonNode> value =
          after
              .optional(member.key())
              .or(
                  () ->
                      member
                          .annotation(ResetTo.class)
                          .map(reset -> models.json.readTree(reset.value())));
      ObjectNode step =
          patch
              .addObject()
              .put("op", value.isPresent() ? "add" : "remove")
              .put("path", JsonPointer.empty().appendProperty(member.key()).toString());
      value.ifPresent(given -> step.set("value", given));
    }
    return patch;
  }

  private JsonNode wrap(Operation operation, ObjectNode body) {
    String key = endpoints.wrappers.get(operation);
    return key == null ? body : models.json.createObjectNode().set(key, body);
  }
}
