package io.widerow.internal.entity;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import com.google.common.collect.Lists;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyEncoding;
import io.widerow.internal.key.Serialized;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Does to serialised collections what the server will do, so that a write can foresee its result.
 */
public final class Containers {
  private Containers() {}

  /** Null for a multi-cell value without cells, which is how the server will return it. */
  public static @Nullable ByteBuffer stored(Column column, @Nullable ByteBuffer value) {
    if (value == null || !column.isMultiCell()) {
      return value;
    }
    return Serialized.split(column.type(), value).stream().allMatch(Objects::isNull) ? null : value;
  }

  /** Joins the items, with those of a set or map sorted and each key once. */
  public static ByteBuffer join(DataType type, List<@Nullable ByteBuffer> items) {
    if (!(type instanceof SetType || type instanceof MapType)) {
      return Serialized.join(type, items);
    }
    List<DataType> inner = Serialized.innerTypes(type);
    Map<Bytes, List<@Nullable ByteBuffer>> sorted = new TreeMap<>();
    for (List<@Nullable ByteBuffer> entry : Lists.partition(items, inner.size())) {
      sorted.put(identity(inner.get(0), entry.get(0)), entry);
    }
    List<@Nullable ByteBuffer> ordered = new ArrayList<>(items.size());
    sorted.values().forEach(ordered::addAll);
    return Serialized.join(type, ordered);
  }

  /** The collection after an ADD or a REMOVE. */
  static @Nullable ByteBuffer edit(Change.Edit edit, @Nullable ByteBuffer before) {
    DataType type = edit.column().type();
    List<DataType> inner = Serialized.innerTypes(type);
    List<@Nullable ByteBuffer> operands = Serialized.split(type, edit.value());
    List<@Nullable ByteBuffer> items = new ArrayList<>();
    if (edit.operation() == Change.Operation.ADD) {
      items.addAll(Serialized.split(type, before));
      items.addAll(operands);
    } else {
      Set<Bytes> removed =
          new HashSet<>(Lists.transform(operands, item -> identity(inner.get(0), item)));
      for (List<@Nullable ByteBuffer> entry :
          Lists.partition(Serialized.split(type, before), inner.size())) {
        if (!removed.contains(identity(inner.get(0), entry.get(0)))) {
          items.addAll(entry);
        }
      }
    }
    return items.isEmpty() ? null : join(type, items);
  }

  private static Bytes identity(DataType type, @Nullable ByteBuffer item) {
    return KeyEncoding.isOrderable(type)
        ? KeyEncoding.encode(type, item, false)
        : Bytes.copyOf(requireNonNull(item));
  }
}
