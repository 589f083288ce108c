package dev.loam.engine.binding;

import dev.loam.api.Document;
import dev.loam.api.Secret;
import dev.loam.api.WriteOnly;
import dev.loam.api.model.Codec;
import dev.loam.api.model.EncodedBy;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.schema.Attribute;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.lang.reflect.ParameterizedType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the binding for the Java type of one member. */
final class Bindings {
  private final ModelReader reader;
  private final String place;
  private final @Nullable EncodedBy memberCodec;
  private boolean memberCodecUsed;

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
    if (type instanceof ParameterizedType generic) {
      return generic(generic);
    }
    if (!(type instanceof Class<?> plain) || plain.getTypeParameters().length > 0) {
      throw mistake(
          type.getTypeName()
              + " does not say what it holds; name a concrete type, as in List<String>");
    }
    if (plain.isAnnotationPresent(EncodedBy.class)) {
      return coded(plain.getAnnotation(EncodedBy.class));
    }
    return Scalars.of(plain).orElseGet(() -> nested(plain));
  }

  private Binding nested(Class<?> type) {
    if (type == Document.class) {
      throw mistake(
          "the arguments may have one Document, as a member of their own; use a Value or @Json text"
              + " here");
    }
    if (!ModelReader.isModel(type)) {
      throw unsupported(type);
    }
    if (reader.isReading(type)) {
      throw mistake(
          type.getSimpleName()
              + " contains itself, but a schema has a fixed depth; use a Value or @Json text for"
              + " the inner part");
    }
    Model model = reader.read(type);
    return new Binding(model.schema().type(), model::encode, model::decode, null, List.of(), model);
  }

  private Binding generic(ParameterizedType type) {
    java.lang.reflect.Type raw = type.getRawType();
    java.lang.reflect.Type[] arguments = type.getActualTypeArguments();
    if (raw == Optional.class) {
      Binding inner = bind(arguments[0]);
      return inner.wrapped(
          (java, path) -> inner.encode(((Optional<?>) java).orElse(null), path),
          (value, path) -> Optional.ofNullable(inner.decode(value, path)),
          Optional.empty());
    }
    if (raw == Secret.class) {
      Binding inner = bind(arguments[0]);
      return inner
          .wrapped(
              (java, path) -> inner.encode(((Secret<?>) java).reveal(), path),
              (value, path) -> Secret.of(inner.decoder().decode(value, path)),
              inner.absent() == null ? null : Secret.of(inner.absent()))
          .implying(Attribute.Builder::sensitive);
    }
    if (raw == List.class || raw == Set.class) {
      return sequence(element(arguments[0]), raw == Set.class);
    }
    if (raw == Map.class) {
      if (arguments[0] != String.class) {
        throw mistake("a map's keys must be strings; use Map<String, ...>");
      }
      return map(element(arguments[1]));
    }
    if (raw == WriteOnly.class) {
      throw mistake(
          "WriteOnly must be the member's outermost type, and is optional already; use"
              + " WriteOnly<...>");
    }
    throw unsupported(type);
  }

  private Binding element(java.lang.reflect.Type type) {
    Binding element = bind(type);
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
    if (decoded == null || (item.isNull() && !(decoded instanceof Optional))) {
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
    if (name.startsWith("java.util.Optional")) {
      return mistake("Loam cannot store " + name + "; use Optional with a boxed type");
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
