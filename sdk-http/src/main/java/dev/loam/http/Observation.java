package dev.loam.http;

import dev.loam.api.WriteOnly;
import dev.loam.api.model.ServerDefault;
import dev.loam.api.model.Stable;
import dev.loam.api.spi.Echoes;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Works out what one answer says of an object's members. Whatever the server does not give back as
 * it was sent keeps its stored value: a missing field, a masked secret, a list in another order, a
 * map with more keys. Each of those is drift only once the server has given it back exactly.
 */
final class Observation {
  private static final JsonNode NOTHING = MissingNode.getInstance();
  private static final Pattern MASK =
      Pattern.compile(
          "(?is).*(\\*\\*\\*|\\x{2022}|redacted).*|\\W*+(masked|hidden)\\W*+|[*#]++|x{4,}+");

  private final Models<?, ?> models;
  private final Echoes echoes;

  Observation(Models<?, ?> models, Echoes echoes) {
    this.models = models;
    this.echoes = echoes;
  }

  static boolean isMask(JsonNode value) {
    return value.isString()
        && (value.asString().isEmpty() || MASK.matcher(value.asString()).matches());
  }

  ObjectNode arguments(JsonNode last, JsonNode answer) {
    return object(models.arguments, last, answer, AttributePath.ROOT);
  }

  /** A result that the answer lacks stays, as one that only the create gives must. */
  ObjectNode results(JsonNode last, JsonNode answer, boolean justWritten) {
    ObjectNode results = models.json.createObjectNode();
    for (Member member : models.results) {
      JsonNode known = last.path(member.key());
      JsonNode given = member.in(answer);
      if (Member.isSecret(member.type())) {
        boolean real = Keys.isPresent(given) && !isMask(given);
        given =
            real && (justWritten || !Keys.isPresent(known))
                ? given
                : follow(known, real ? given : NOTHING, true, AttributePath.of(member.name()));
      }
      set(
          results,
          member.key(),
          given.isMissingNode() || (given.isNull() && member.annotation(Stable.class).isPresent())
              ? known
              : given);
    }
    return results;
  }

  private ObjectNode object(
      List<Member> members, JsonNode last, JsonNode given, AttributePath path) {
    // What is not a member stays, since it may say which variant this is.
    ObjectNode object = models.json.createObjectNode();
    (given.isObject() ? given : last)
        .properties()
        .forEach(entry -> object.set(entry.getKey(), entry.getValue()));
    for (Member member : members) {
      JsonNode known = last.path(member.key());
      JsonNode now = member.in(given);
      boolean serverFills = member.annotation(ServerDefault.class).isPresent();
      boolean unset =
          !Keys.isPresent(known)
              && !serverFills
              && (member.declared().nullable() || member.type().hasRawClass(Optional.class))
              && Keys.isZero(now);
      boolean unknowable =
          !Keys.isPresent(known) && Member.isSecret(member.type()) && (!serverFills || isMask(now));
      set(
          object,
          member.key(),
          unset || unknowable || member.type().hasRawClass(WriteOnly.class)
              ? NOTHING
              : value(member.type(), known, now, path.attribute(member.name())));
    }
    return object;
  }

  private JsonNode value(JavaType declared, JsonNode last, JsonNode given, AttributePath path) {
    JavaType type = Member.content(declared);
    if (Member.isSecret(declared)) {
      return follow(last, given, true, path);
    }
    if (type.isMapLikeType() && given.isObject()) {
      return map(type.getContentType(), last, given, path);
    }
    if (type.isCollectionLikeType()
        && given.isArray()
        && given.valueStream().anyMatch(JsonNode::isObject)
        && !Member.content(type.getContentType()).hasRawClass(JsonText.class)) {
      return list(type.getContentType(), last, given, path);
    }
    JsonNode sample = Keys.isPresent(given) ? given : last;
    List<Member> members = sample.isObject() ? models.members(variant(type, sample)) : List.of();
    if (members.isEmpty()) {
      return follow(last, given, false, path);
    }
    ObjectNode object = object(members, last, given, path);
    return given.isObject()
            || members.stream().anyMatch(member -> object.has(member.key()))
            || last.isEmpty()
        ? object
        : NOTHING;
  }

  private Class<?> variant(JavaType type, JsonNode json) {
    return type.getRawClass().isSealed()
        ? ModelJson.read(models.json, json, type.getRawClass(), "The answer").getClass()
        : type.getRawClass();
  }

  private JsonNode map(JavaType type, JsonNode last, JsonNode given, AttributePath path) {
    Set<String> keys = new TreeSet<>(last.propertyNames());
    Set<String> all = new TreeSet<>(keys);
    all.addAll(given.propertyNames());
    ObjectNode map = models.json.createObjectNode();
    // A server that has once added no key of its own is held to that when the user's keys change.
    boolean showsAll =
        !Keys.isPresent(last)
            || hasDrifted(
                List.of(), all.stream().filter(key -> !keys.contains(key)).toList(), path);
    for (String key : showsAll ? all : keys) {
      set(map, key, value(type, last.path(key), given.path(key), path.key(key)));
    }
    return map;
  }

  private JsonNode list(JavaType type, JsonNode last, JsonNode given, AttributePath path) {
    List<Integer> places = IntStream.range(0, last.size()).boxed().toList();
    List<Integer> partners = partners(last, given);
    Map<Integer, JsonNode> inOrder = new TreeMap<>();
    ArrayNode list = models.json.createArrayNode();
    for (int i = 0; i < given.size(); i++) {
      int partner = partners.get(i);
      JsonNode element = value(type, last.path(partner), given.get(i), path.index(partner));
      inOrder.put(partner, element);
      list.add(element.isMissingNode() ? NullNode.getInstance() : element);
    }
    boolean keepsOrder =
        given.size() == last.size()
            && !hasDrifted(places, partners, path.key(String.valueOf(last.toString().hashCode())));
    return keepsOrder ? models.json.createArrayNode().addAll(inOrder.values()) : list;
  }

  /** Returns the index of each element's likeliest stored self. A new one's is past the end. */
  private static List<Integer> partners(JsonNode last, JsonNode given) {
    List<Integer> partners = new ArrayList<>(Collections.nCopies(given.size(), -1));
    Set<Integer> free =
        IntStream.range(0, last.size()).boxed().collect(Collectors.toCollection(TreeSet::new));
    // Those that agree in all that came back are paired first, so that no other takes their place.
    for (boolean exactly : List.of(true, false)) {
      for (int i = 0; i < given.size(); i++) {
        JsonNode element = given.get(i);
        if (partners.get(i) < 0) {
          Optional<Integer> best =
              exactly
                  ? free.stream().filter(j -> differences(last.get(j), element) == 0).findFirst()
                  : free.stream()
                      .min(Comparator.comparingLong(j -> differences(last.get(j), element)));
          best.ifPresent(free::remove);
          partners.set(i, best.orElse(exactly ? -1 : last.size() + i));
        }
      }
    }
    return partners;
  }

  private static long differences(JsonNode known, JsonNode given) {
    return known
        .propertyStream()
        .filter(
            entry ->
                !entry.getValue().isContainer()
                    && given.hasNonNull(entry.getKey())
                    && !isMask(given.get(entry.getKey()))
                    && !entry.getValue().equals(given.get(entry.getKey())))
        .count();
  }

  /** Returns whether two things differ that the server has once kept the same. */
  private boolean hasDrifted(Collection<?> wanted, Collection<?> given, AttributePath path) {
    Value text = Value.of(wanted.toString());
    return !echoes.follow(text, Value.of(given.toString()), true, path.member()).equals(text);
  }

  private JsonNode follow(JsonNode last, JsonNode given, boolean secret, AttributePath path) {
    JsonNode known = Keys.isPresent(last) || secret ? last : given;
    if (!Keys.isPresent(known)) {
      return isMask(given) ? NOTHING : given;
    }
    Value wanted = ModelJson.value(known);
    Value now = echoes.follow(wanted, ModelJson.value(given), secret, path);
    return now.equals(wanted)
        ? known
        : now.isNull() ? NullNode.getInstance() : models.json.valueToTree(now);
  }

  private static void set(ObjectNode object, String key, JsonNode value) {
    if (Keys.isPresent(value)) {
      object.set(key, value);
    } else {
      object.remove(key);
    }
  }
}
