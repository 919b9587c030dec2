package io.widerow.internal.key;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Takes apart and puts together collections, tuples and UDTs in the CQL protocol's form. */
public final class Serialized {
  private Serialized() {}

  /** The types that a container holds, in a cycle for a collection. Empty for a scalar. */
  public static List<DataType> innerTypes(DataType type) {
    // A failed test for an interface is slow, and keys are mostly made of scalars.
    if (type.getProtocolCode() < ProtocolConstants.DataType.LIST) {
      return List.of();
    } else if (type instanceof ListType list) {
      return List.of(list.getElementType());
    } else if (type instanceof SetType set) {
      return List.of(set.getElementType());
    } else if (type instanceof MapType map) {
      return List.of(map.getKeyType(), map.getValueType());
    } else if (type instanceof TupleType tuple) {
      return tuple.getComponentTypes();
    }
    return type instanceof UserDefinedType udt ? udt.getFieldTypes() : List.of();
  }

  public static boolean isCollection(DataType type) {
    return type instanceof ListType || type instanceof SetType || type instanceof MapType;
  }

  /** The elements or fields of a container; a map's keys and values alternate. */
  public static List<@Nullable ByteBuffer> split(DataType type, @Nullable ByteBuffer value) {
    return value == null ? List.of() : split(value, isCollection(type) ? Integer.BYTES : 0);
  }

  /** The fields of a tuple. */
  public static List<@Nullable ByteBuffer> splitFields(ByteBuffer value) {
    return split(value, 0);
  }

  private static List<@Nullable ByteBuffer> split(ByteBuffer value, int header) {
    List<@Nullable ByteBuffer> items = new ArrayList<>();
    forEachItem(value, header, (item, place) -> items.add(item));
    return items;
  }

  /** Gives each field of a tuple with its place. */
  public static void forEachField(ByteBuffer value, ObjIntConsumer<@Nullable ByteBuffer> action) {
    forEachItem(value, 0, action);
  }

  private static void forEachItem(
      ByteBuffer value, int header, ObjIntConsumer<@Nullable ByteBuffer> action) {
    int offset = value.position() + header;
    for (int place = 0; offset < value.limit(); place++) {
      int size = value.getInt(offset);
      action.accept(size < 0 ? null : value.slice(offset + Integer.BYTES, size), place);
      offset += Integer.BYTES + Math.max(size, 0);
    }
  }

  public static ByteBuffer join(DataType type, List<@Nullable ByteBuffer> items) {
    return isCollection(type)
        ? join(items, Integer.BYTES)
            .putInt(0, type instanceof MapType ? items.size() / 2 : items.size())
        : joinFields(items);
  }

  public static ByteBuffer joinFields(List<@Nullable ByteBuffer> fields) {
    return join(fields, 0);
  }

  private static ByteBuffer join(List<@Nullable ByteBuffer> items, int header) {
    int size = header;
    for (ByteBuffer item : items) {
      size += Integer.BYTES + (item == null ? 0 : item.remaining());
    }
    ByteBuffer joined = ByteBuffer.allocate(size).position(header);
    for (ByteBuffer item : items) {
      if (item == null) {
        joined.putInt(-1);
      } else {
        joined.putInt(item.remaining()).put(item.duplicate());
      }
    }
    return joined.flip();
  }
}
