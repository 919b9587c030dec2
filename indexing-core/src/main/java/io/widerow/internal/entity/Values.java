package io.widerow.internal.entity;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.driver.api.core.type.codec.CodecNotFoundException;
import com.datastax.oss.driver.api.core.type.codec.TypeCodec;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import com.fasterxml.jackson.databind.JsonNode;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.Serialized;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Serialises callers' values. Beyond the session's codecs it takes enums, optionals, Jackson trees,
 * records, beans and maps for UDTs, and the conversions of {@link Scalars}.
 */
public final class Values {
  private static final ProtocolVersion PROTOCOL = ProtocolVersion.DEFAULT;

  private final CodecRegistry codecs;
  private final Decoders decoders;
  private final Map<DataType, TypeCodec<Object>> scalarCodecs = new ConcurrentHashMap<>();

  public Values(CodecRegistry codecs) {
    this.codecs = codecs;
    this.decoders = new Decoders(codecs);
  }

  public Decoders decoders() {
    return decoders;
  }

  /** Names {@code field}, and never the value, if it does not fit {@code type}. */
  public @Nullable ByteBuffer encode(String field, DataType type, @Nullable Object value) {
    try {
      return encode(type, value);
    } catch (ValueMismatch e) {
      throw e.in(field, type);
    }
  }

  /** The least value of {@code type} that is not below {@code bound}. Fails as encoding does. */
  public Ceiling ceiling(String field, DataType type, Object bound) {
    try {
      return ValueMismatch.converting(type, bound, () -> Ceiling.of(this, type, bound));
    } catch (ValueMismatch e) {
      throw e.in(field, type);
    }
  }

  @Nullable ByteBuffer encode(DataType type, @Nullable Object given) {
    return given == null
        ? null
        : ValueMismatch.<@Nullable ByteBuffer>converting(
            type, given, () -> encodeUnwrapped(type, unwrap(type, given)));
  }

  private @Nullable ByteBuffer encodeUnwrapped(DataType type, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    List<DataType> inner = Serialized.innerTypes(type);
    if (inner.isEmpty()) {
      return encodeScalar(type, value);
    }
    List<?> items = itemsOf(type, value);
    if (items == null) {
      return encode(type, inPlainForm(type, value));
    }
    List<@Nullable ByteBuffer> encoded = new ArrayList<>(items.size());
    for (Object item : items) {
      encoded.add(encode(inner.get(encoded.size() % inner.size()), item));
    }
    if (Serialized.isCollection(type) && encoded.contains(null)) {
      throw new ValueMismatch("a collection cannot hold null");
    }
    return Containers.join(type, encoded);
  }

  /**
   * Through a codec and back, so that nested sets and maps get sorted; else a bean's properties.
   */
  private @Nullable Object inPlainForm(DataType type, Object value) {
    try {
      return codecs
          .codecFor(type)
          .decode(codecs.codecFor(type, value).encode(value, PROTOCOL), PROTOCOL);
    } catch (CodecNotFoundException e) {
      if (type instanceof UserDefinedType && ObjectType.mayMap(value.getClass())) {
        return ObjectType.of(value.getClass()).toMap(value);
      }
      throw e;
    }
  }

  private @Nullable ByteBuffer encodeScalar(DataType type, Object value) {
    if (value instanceof ByteBuffer bytes && type.equals(DataTypes.BLOB)) {
      return Bytes.copyOf(bytes).buffer(); // The caller may reuse the buffer.
    }
    TypeCodec<Object> codec = scalarCodecs.computeIfAbsent(type, codecs::codecFor);
    if (codec.getJavaType().getRawType().isInstance(value)) {
      Scalars.checkRange(type, value);
      return codec.encode(value, PROTOCOL);
    }
    try {
      if (!Scalars.isBuiltIn(value)) {
        return codecs.codecFor(type, value).encode(value, PROTOCOL);
      }
    } catch (CodecNotFoundException e) {
      if (!(value instanceof Enum<?>)) {
        throw e;
      }
    }
    Object converted = Scalars.convert(type, value, codec);
    Scalars.checkRange(type, converted);
    return codec.encode(converted, PROTOCOL);
  }

  /** What an optional or a Jackson tree holds; any other value is itself. */
  static @Nullable Object unwrap(DataType type, @Nullable Object value) {
    if (value instanceof Optional<?> optional) {
      return unwrap(type, optional.orElse(null));
    }
    if (!(value instanceof JsonNode node)) {
      return value;
    }
    if (node.isTextual() && type.equals(DataTypes.BLOB)) {
      // Base64 can start with "0x" too, so only text from outside JSON may be hexadecimal.
      return Base64.getDecoder().decode(node.textValue());
    }
    // A stored condition holds a record as an object, whose fields are in the tuple's order.
    return node.isObject() && type instanceof TupleType
        ? node.valueStream().toList()
        : JsonTrees.toJava(node);
  }

  /** The items of a container in the type's order; null if only a codec can take it apart. */
  static @Nullable List<?> itemsOf(DataType type, Object value) {
    List<@Nullable Object> items = new ArrayList<>();
    if (value instanceof com.datastax.oss.driver.api.core.data.GettableByIndex fields
        && !Serialized.isCollection(type)) {
      List<DataType> inner = Serialized.innerTypes(type);
      for (int i = 0; i < fields.size(); i++) {
        if (i >= inner.size()) {
          throw new ValueMismatch("it has too many fields");
        }
        items.add(fields.isNull(i) ? null : fields.getObject(i));
      }
    } else if (type instanceof MapType mapType && value instanceof Map<?, ?> map) {
      boolean hasCompoundKeys = !Serialized.innerTypes(mapType.getKeyType()).isEmpty();
      map.forEach(
          (key, item) ->
              Collections.addAll(
                  items,
                  hasCompoundKeys && key instanceof String text ? JsonTrees.parseKey(text) : key,
                  item));
    } else if (type instanceof UserDefinedType udt
        && (value instanceof Map || value instanceof Record)) {
      Map<?, ?> fields =
          value instanceof Map<?, ?> map ? map : ObjectType.of(value.getClass()).toMap(value);
      items.addAll(Collections.nCopies(udt.getFieldTypes().size(), null));
      fields.forEach((name, item) -> items.set(Names.field(udt, String.valueOf(name)), item));
    } else if (type instanceof TupleType tuple
        && (value instanceof List || value instanceof Record)) {
      items.addAll(
          value instanceof List<?> list
              ? list
              : ObjectType.of(value.getClass()).toMap(value).values());
      if (items.size() != tuple.getComponentTypes().size()) {
        throw new ValueMismatch(
            "it has " + items.size() + " fields, and needs " + tuple.getComponentTypes().size());
      }
    } else if ((type instanceof ListType || type instanceof SetType)
        && value instanceof Collection<?> elements) {
      items.addAll(elements);
    } else {
      return null;
    }
    return items;
  }
}
