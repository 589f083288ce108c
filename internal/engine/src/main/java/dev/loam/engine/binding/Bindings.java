package dev.loam.engine.binding;

import dev.loam.api.Document;
import dev.loam.api.Secret;
import dev.loam.api.WriteOnly;
import dev.loam.api.model.Codec;
import dev.loam.api.model.EncodedBy;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.value.Json;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/** Finds the binding for the Java type of one member. */
final class Bindings {
  private final String place;
  private final @Nullable EncodedBy memberCodec;
  private boolean memberCodecUsed;

  /** Each type holds at most one other, so this follows the one way in. */
  private ModelReader reader;

  Bindings(ModelReader reader, String place, @Nullable EncodedBy memberCodec) {
    this.reader = reader;
    this.place = place;
    this.memberCodec = memberCodec;
  }

  Binding of(java.lang.reflect.Type type) {
    Binding binding = bind(type);
    if (memberCodec != null && !memberCodecUsed) {
      throw mistake(
          memberCodec.value().getSimpleName()
              + " converts "
              + codecTypes(memberCodec).get(0).getTypeName()
              + ", which is not in this member's type; name a codec for that type");
    }
    return binding;
  }

  private Binding bind(java.lang.reflect.Type type) {
    if (memberCodec != null && !memberCodecUsed && codecTypes(memberCodec).get(0).equals(type)) {
      memberCodecUsed = true;
      return coded(memberCodec);
    }
    if (type instanceof WildcardType open && open.getUpperBounds()[0] != Object.class) {
      return bind(open.getUpperBounds()[0]);
    }
    if (!Optionals.content(type).equals(type)) {
      return optional(Reflection.raw(type), bind(Optionals.content(type)));
    }
    if (type instanceof ParameterizedType generic) {
      return generic(generic);
    }
    if (!(type instanceof Class<?> plain) || plain.getTypeParameters().length > 0) {
      throw mistake(
          type.getTypeName()
              + " does not say what it holds; name a concrete type, as in List<String>");
    }
    if (plain.isAnnotationPresent(EncodedBy.class)) {
      Mistakes mistakes = reader.mistakes();
      Annotations.noteStrays(
          plain, Set.of(), mistakes, "has no effect, because a codec stores this class; remove it");
      Written.on(plain, "").stream()
          .filter(each -> each.annotation() instanceof EncodedBy)
          .forEach(mistakes::honour);
      return coded(plain.getAnnotation(EncodedBy.class));
    }
    if (plain == Value.class && reader.inSecret()) {
      return jsonText();
    }
    return Scalars.of(plain, reader.mistakes()).orElseGet(() -> nested(plain));
  }

  /** Terraform writes every dynamic value to its debug log, even one that is sensitive. */
  private static Binding jsonText() {
    return new Binding(
            Type.STRING,
            (java, path) ->
                ((Value) java).isNull()
                    ? Value.nullOf(Type.STRING)
                    : Value.of(Json.print((Value) java)),
            (value, path) -> Json.parse(value.asString()))
        .implying(Attribute.Builder::json);
  }

  private static Binding optional(Class<?> type, Binding inner) {
    return inner.wrapped(
        (java, path) -> inner.encode(Optionals.unwrap(java), path),
        (value, path) -> Optionals.wrap(type, inner.decode(value, path)),
        Optionals.wrap(type, null));
  }

  private Binding nested(Class<?> type) {
    if (type == Document.class) {
      throw mistake(
          "the arguments may have one Document, as a member of their own; use a Value or @Json text"
              + " here");
    }
    if (reader.outer().contains(type)) {
      throw mistake(
          type.getSimpleName()
              + " contains itself, but a schema has a fixed depth; use a Value or @Json text for"
              + " the inner part");
    }
    Model model = reader.tryRead(type).orElseThrow(() -> unsupported(type));
    return new Binding(model.schema().type(), model::encode, model::decode, null, List.of(), model);
  }

  private Binding generic(ParameterizedType type) {
    Class<?> raw = Reflection.raw(type);
    java.lang.reflect.Type[] arguments = type.getActualTypeArguments();
    if (raw == Secret.class) {
      reader = reader.asSecret();
      Binding inner = bind(arguments[0]);
      return inner
          .wrapped(
              (java, path) -> inner.encode(((Secret<?>) java).reveal(), path),
              (value, path) -> Secret.of(inner.decoder().decode(value, path)),
              inner.absent() == null ? null : Secret.of(inner.absent()))
          .implying(Attribute.Builder::sensitive);
    }
    if (raw == List.class || raw == Collection.class || raw == Set.class || raw == Map.class) {
      return collection(raw, arguments);
    }
    if (OtherCollections.includes(raw)) {
      if (SortedSet.class.isAssignableFrom(raw)
          && !Comparable.class.isAssignableFrom(Reflection.raw(arguments[0]))) {
        throw mistake("its elements have no natural order; use a Set");
      }
      return OtherCollections.copying(raw, collection(raw, arguments));
    }
    if (OtherCollections.isMultimap(raw)) {
      requireTextKeys(arguments[0]);
      Binding values = sequence(element(arguments[1]), raw.getSimpleName().contains("Set"));
      return OtherCollections.multimap(raw, map(checked(values)));
    }
    if (raw == WriteOnly.class) {
      throw mistake(
          "WriteOnly must be the member's outermost type, and is optional already; use"
              + " WriteOnly<...>");
    }
    throw unsupported(type);
  }

  private Binding collection(Class<?> type, java.lang.reflect.Type[] arguments) {
    if (Map.class.isAssignableFrom(type)) {
      requireTextKeys(arguments[0]);
      return map(element(arguments[1]));
    }
    reader = reader.asElement();
    return sequence(element(arguments[0]), Set.class.isAssignableFrom(type));
  }

  private void requireTextKeys(java.lang.reflect.Type keys) {
    if (keys != String.class) {
      throw mistake("a map's keys must be strings; use Map<String, ...>");
    }
  }

  private Binding element(java.lang.reflect.Type type) {
    return checked(bind(type));
  }

  private Binding checked(Binding element) {
    if (element.model() != null && element.type().isCollection()) {
      throw mistake(
          "models cannot sit in a collection inside a collection; wrap the inner collection in a"
              + " record");
    }
    if (element.type().hasDynamic()) {
      throw mistake(
          "Terraform cannot hold dynamic values inside a collection; make the whole member a"
              + " Value");
    }
    return element;
  }

  private static Binding sequence(Binding element, boolean set) {
    Binding.Encoder encoder =
        (java, path) -> {
          List<Value> values = new ArrayList<>();
          for (Object item : (Collection<?>) java) {
            values.add(
                encodeElement(element, item, set ? path.member() : path.index(values.size())));
          }
          return set ? Value.set(element.type(), values) : Value.list(element.type(), values);
        };
    Binding.Decoder decoder =
        (value, path) -> {
          List<Object> items = new ArrayList<>();
          for (Value item : value.elements()) {
            items.add(decodeElement(element, item, set ? path.member() : path.index(items.size())));
          }
          return set ? Collections.unmodifiableSet(new LinkedHashSet<>(items)) : List.copyOf(items);
        };
    return new Binding(
        set ? Type.set(element.type()) : Type.list(element.type()),
        encoder,
        decoder,
        set ? Set.of() : List.of(),
        element.implied(),
        element.model());
  }

  private static Binding map(Binding element) {
    Binding.Encoder encoder =
        (java, path) -> {
          Map<String, Value> values = new HashMap<>();
          ((Map<?, ?>) java)
              .forEach(
                  (key, item) ->
                      values.put(
                          (String) key, encodeElement(element, item, path.key((String) key))));
          return Value.map(element.type(), values);
        };
    Binding.Decoder decoder =
        (value, path) -> {
          Map<String, Object> items = new LinkedHashMap<>();
          value
              .entries()
              .forEach((key, item) -> items.put(key, decodeElement(element, item, path.key(key))));
          return Collections.unmodifiableMap(items);
        };
    return new Binding(
        Type.map(element.type()), encoder, decoder, Map.of(), element.implied(), element.model());
  }

  private static Value encodeElement(Binding element, @Nullable Object item, AttributePath path) {
    if (item == null) {
      throw Failure.invalid(path, "must not be null");
    }
    return element.encode(item, path);
  }

  private static Object decodeElement(Binding element, Value item, AttributePath path) {
    Object decoded = element.decode(item, path);
    if (decoded == null || (item.isNull() && !Optionals.isInstance(decoded))) {
      throw Failure.invalid(path, "must not be null");
    }
    return decoded;
  }

  private Binding coded(EncodedBy annotation) {
    Codec<Object, Object> codec = Reflection.instantiate(annotation.value(), place);
    Binding inner = bind(codecTypes(annotation).get(1));
    Binding outer =
        inner.wrapped(
            (java, path) -> inner.encode(codec.encode(java), path),
            (value, path) ->
                Binding.attempt(path, () -> codec.decode(inner.decoder().decode(value, path))),
            null);
    if (inner.type().kind() != Type.Kind.STRING) {
      return outer;
    }
    return outer.implying(
        attribute ->
            attribute.equivalence(
                text ->
                    outer
                        .encode(
                            outer.decode(Value.of(text), AttributePath.ROOT), AttributePath.ROOT)
                        .asString()));
  }

  private static List<java.lang.reflect.Type> codecTypes(EncodedBy annotation) {
    return Reflection.typeArguments(annotation.value(), Codec.class);
  }

  private DefinitionException unsupported(java.lang.reflect.Type type) {
    String name = type.getTypeName();
    Class<?> raw = Reflection.raw(type);
    if (type == Object.class) {
      return mistake(
          "Loam cannot store just any object; name a type, or make the whole member a Value");
    }
    if (raw == KotlinStructure.ValueClass.class) {
      return mistake(
          "Loam cannot store a value class, such as kotlin.time.Duration or UInt; use"
              + " java.time.Duration, or the type that it wraps");
    }
    if (type instanceof Class && KotlinStructure.isKotlin(raw) && !name.startsWith("kotlin.")) {
      return mistake(
          "Loam cannot store "
              + name
              + "; "
              + KotlinStructure.mend(raw)
              + ", or name a codec with @EncodedBy");
    }
    return mistake(
        "Loam cannot store "
            + name
            + (name.endsWith("[]")
                ? "; use a List"
                : "; use a record or a supported type, or name a codec with @EncodedBy"));
  }

  private DefinitionException mistake(String problem) {
    return new DefinitionException(place, problem);
  }
}
