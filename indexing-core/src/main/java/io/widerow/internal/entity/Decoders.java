package io.widerow.internal.entity;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.data.ByteUtils;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.driver.api.core.type.codec.CodecNotFoundException;
import com.datastax.oss.driver.api.core.type.codec.TypeCodec;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import com.datastax.oss.driver.api.core.type.reflect.GenericType;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Defaults;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.primitives.Primitives;
import com.google.common.reflect.TypeToken;
import io.widerow.error.InvalidInputException;
import io.widerow.error.WiderowException;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyEncoding;
import io.widerow.internal.key.Serialized;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds, once for each pair of a CQL type and a Java type, the function from one to the other. */
public final class Decoders {
  /** A null gives what the driver would: an empty collection, a primitive's zero, or else null. */
  public interface Decoder {
    @Nullable Object decode(@Nullable ByteBuffer value);
  }

  private final CodecRegistry codecs;
  private final Map<List<Object>, Decoder> built = new ConcurrentHashMap<>();

  Decoders(CodecRegistry codecs) {
    this.codecs = codecs;
  }

  /** With {@code Object}, the driver's default Java type. */
  public Decoder of(DataType type, Type target) {
    return built.computeIfAbsent(List.of(type, target), unused -> build(type, target));
  }

  private Decoder build(DataType type, Type target) {
    Class<?> raw = TypeToken.of(target).getRawType();
    if (raw == Optional.class) {
      Decoder present = build(type, argument(target, 0));
      return value -> value == null ? Optional.empty() : Optional.ofNullable(present.decode(value));
    } else if (raw.isPrimitive()) {
      Decoder boxed = build(type, Primitives.wrap(raw));
      Object zero = Defaults.defaultValue(raw);
      return value -> value == null || !value.hasRemaining() ? zero : boxed.decode(value);
    } else if (Serialized.isCollection(type)
        && (raw == List.class || raw == Set.class || raw == Map.class)) {
      return collection(type, target, raw);
    }
    try {
      TypeCodec<?> codec =
          raw == Object.class
              ? codecs.codecFor(type)
              : codecs.codecFor(type, GenericType.of(target));
      return codec.equals(TypeCodecs.TEXT)
          ? Decoders::text
          : value -> codec.decode(value, ProtocolVersion.DEFAULT);
    } catch (CodecNotFoundException e) {
      Function<ByteBuffer, @Nullable Object> converter = withoutCodec(type, raw);
      return value -> value == null ? null : converter.apply(value);
    }
  }

  /** The server has checked the bytes, and the driver's codec takes several times as long. */
  @SuppressWarnings("ByteBufferBackingArray") // The offset is applied.
  public static @Nullable String text(@Nullable ByteBuffer value) {
    if (value == null) {
      return null;
    }
    return value.hasArray()
        ? new String(
            value.array(), value.arrayOffset() + value.position(), value.remaining(), UTF_8)
        : new String(ByteUtils.getArray(value), UTF_8);
  }

  private Function<ByteBuffer, @Nullable Object> withoutCodec(DataType type, Class<?> raw) {
    Decoder plain = build(type, Object.class);
    if (raw.isRecord() && (type instanceof UserDefinedType || type instanceof TupleType)) {
      return fields(type, ObjectType.of(raw));
    } else if (raw.isEnum() && KeyEncoding.isText(type)) {
      Map<String, ?> constants =
          Maps.uniqueIndex(Arrays.asList(raw.getEnumConstants()), c -> ((Enum<?>) c).name());
      return value ->
          Optional.ofNullable(constants.get(plain.decode(value)))
              .orElseThrow(
                  () -> new WiderowException("A stored value is no constant of " + raw.getName()));
    } else if (raw == byte[].class && type.equals(DataTypes.BLOB)) {
      return value -> Bytes.copyOf(value).toArray();
    } else if (raw == JsonNode.class) {
      return value -> JsonTrees.toJson(plain.decode(value));
    } else if (type instanceof UserDefinedType && ObjectType.mayMap(raw)) {
      return fields(type, ObjectType.of(raw));
    } else if (Number.class.isAssignableFrom(raw)
        && Number.class.isAssignableFrom(codecs.codecFor(type).getJavaType().getRawType())) {
      return value ->
          plain.decode(value) instanceof Number number ? Scalars.number(number, raw) : null;
    }
    throw mismatch(type, raw);
  }

  private Function<ByteBuffer, @Nullable Object> fields(DataType type, ObjectType javaType) {
    List<DataType> inner = Serialized.innerTypes(type);
    int count = javaType.names().size();
    if (type instanceof TupleType && count != inner.size()) {
      throw new InvalidInputException(
          type.asCql(false, true) + " needs a record of " + inner.size() + " components");
    }
    int[] positions = new int[count];
    Decoder[] decoders = new Decoder[count];
    for (int i = 0; i < count; i++) {
      positions[i] =
          type instanceof UserDefinedType udt ? Names.field(udt, javaType.names().get(i)) : i;
      decoders[i] = build(inner.get(positions[i]), javaType.type(i));
    }
    return value -> {
      List<@Nullable ByteBuffer> stored = Serialized.split(type, value);
      @Nullable Object[] components = new Object[count];
      for (int i = 0; i < count; i++) {
        components[i] =
            decoders[i].decode(positions[i] < stored.size() ? stored.get(positions[i]) : null);
      }
      return javaType.create(components);
    };
  }

  private Decoder collection(DataType type, Type target, Class<?> raw) {
    if ((raw == Map.class) != (type instanceof MapType)) {
      throw mismatch(type, raw);
    }
    List<DataType> inner = Serialized.innerTypes(type);
    Decoder first = build(inner.get(0), argument(target, 0));
    if (raw != Map.class) {
      return value -> {
        Collection<@Nullable Object> elements =
            raw == Set.class ? new LinkedHashSet<>() : new ArrayList<>();
        Serialized.split(type, value).forEach(item -> elements.add(first.decode(item)));
        return elements;
      };
    }
    Decoder second = build(inner.get(1), argument(target, 1));
    return value -> {
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      Lists.partition(Serialized.split(type, value), 2)
          .forEach(entry -> map.put(first.decode(entry.get(0)), second.decode(entry.get(1))));
      return map;
    };
  }

  private static Type argument(Type target, int index) {
    return target instanceof ParameterizedType generic
        ? generic.getActualTypeArguments()[index]
        : Object.class;
  }

  private static InvalidInputException mismatch(DataType type, Class<?> raw) {
    return new InvalidInputException(
        type.asCql(false, true)
            + " cannot be read as "
            + raw.getName()
            + "; change the Java type or register a codec with the session");
  }
}
