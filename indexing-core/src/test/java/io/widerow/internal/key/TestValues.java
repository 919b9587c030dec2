package io.widerow.internal.key;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Serialised values of every orderable type, made mostly of the bytes that the format gives a
 * meaning.
 */
final class TestValues {
  private static final Map<DataType, Integer> WIDTHS = new LinkedHashMap<>();
  static final List<DataType> TYPES = new ArrayList<>();

  static {
    List.of(DataTypes.TINYINT, DataTypes.BOOLEAN).forEach(type -> WIDTHS.put(type, 1));
    WIDTHS.put(DataTypes.SMALLINT, 2);
    List.of(DataTypes.INT, DataTypes.DATE, DataTypes.FLOAT, DataTypes.INET)
        .forEach(type -> WIDTHS.put(type, 4));
    List.of(DataTypes.BIGINT, DataTypes.TIMESTAMP, DataTypes.TIME, DataTypes.DOUBLE)
        .forEach(type -> WIDTHS.put(type, 8));
    List.of(DataTypes.UUID, DataTypes.TIMEUUID).forEach(type -> WIDTHS.put(type, 16));
    TYPES.addAll(WIDTHS.keySet());
    Collections.addAll(
        TYPES,
        DataTypes.TEXT,
        DataTypes.ASCII,
        DataTypes.BLOB,
        DataTypes.VARINT,
        DataTypes.DECIMAL,
        DataTypes.listOf(DataTypes.TINYINT),
        DataTypes.setOf(DataTypes.TINYINT),
        DataTypes.mapOf(DataTypes.TEXT, DataTypes.BOOLEAN),
        DataTypes.tupleOf(DataTypes.INT, DataTypes.TEXT),
        DataTypes.listOf(DataTypes.tupleOf(DataTypes.BLOB, DataTypes.DECIMAL)));
  }

  private TestValues() {}

  static ByteBuffer of(DataType type, Random random) {
    List<DataType> inner = Serialized.innerTypes(type);
    if (!inner.isEmpty()) {
      boolean isCollection = Serialized.isCollection(type);
      List<ByteBuffer> items = new ArrayList<>();
      for (int i = isCollection ? random.nextInt(3) : 1; i > 0; i--) {
        inner.forEach(
            item -> items.add(!isCollection && random.nextInt(4) == 0 ? null : of(item, random)));
      }
      return Serialized.join(type, items);
    } else if (type.equals(DataTypes.DECIMAL)) {
      return ByteBuffer.allocate(6)
          .putInt(random.nextInt(-3, 4))
          .put(bytes(2, random).buffer())
          .flip();
    } else if (type.equals(DataTypes.BOOLEAN)) {
      return Bytes.of(random.nextInt(2)).buffer();
    }
    int least = type.equals(DataTypes.VARINT) ? 1 : 0;
    return bytes(WIDTHS.getOrDefault(type, random.nextInt(least, 5)), random).buffer();
  }

  static Bytes bytes(int length, Random random) {
    int[] edges = {0x00, 0x00, 0x01, 0x03, 0x10, 0x7f, 0x80, 0xfe, 0xff, random.nextInt(256)};
    return Bytes.of(
        IntStream.range(0, length).map(i -> edges[random.nextInt(edges.length)]).toArray());
  }
}
