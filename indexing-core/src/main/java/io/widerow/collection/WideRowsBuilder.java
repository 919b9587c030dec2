package io.widerow.collection;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import com.google.common.primitives.Primitives;
import io.widerow.config.Options;
import io.widerow.error.SchemaException;
import io.widerow.index.Layout;
import io.widerow.internal.engine.WideRowTable;
import io.widerow.internal.engine.WriteSettings;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.Decoders;
import io.widerow.internal.entity.TableShape;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the layout and the types of a table of wide rows, and opens it. Not thread-safe. {@link
 * WideRows} has an example.
 */
public final class WideRowsBuilder {
  private static final List<DataType> TYPES =
      List.of(
          DataTypes.TEXT,
          DataTypes.UUID,
          DataTypes.BIGINT,
          DataTypes.INT,
          DataTypes.SMALLINT,
          DataTypes.TINYINT,
          DataTypes.DOUBLE,
          DataTypes.FLOAT,
          DataTypes.DECIMAL,
          DataTypes.VARINT,
          DataTypes.BOOLEAN,
          DataTypes.TIMESTAMP,
          DataTypes.DATE,
          DataTypes.TIME,
          DataTypes.BLOB,
          DataTypes.INET);

  private final CqlSession session;
  private final Options options;
  private final LongSupplier timestamps;
  private final String keyspace;
  private final String name;
  private Layout layout = Layout.byValue();

  /**
   * For Widerow's own use. Applications call {@link io.widerow.Widerow#wideRows}.
   *
   * @param session the session
   * @param options the settings
   * @param timestamps the source of write timestamps
   * @param keyspace the keyspace
   * @param table the table
   */
  public WideRowsBuilder(
      CqlSession session, Options options, LongSupplier timestamps, String keyspace, String table) {
    this.session = session;
    this.options = options;
    this.timestamps = timestamps;
    this.keyspace = keyspace;
    this.name = table;
  }

  /**
   * Sets the layout, which cannot be changed once the table has been opened. By value, the default,
   * is a partition for each row. Buckets divide a row that never stops growing, and shards spread
   * one that is hot.
   *
   * @param chosen by value or bucketed, with or without shards
   * @return this builder
   * @throws IllegalArgumentException for any other layout
   */
  public WideRowsBuilder layout(Layout chosen) {
    checkArgument(
        chosen.kind() == Layout.Kind.BY_VALUE || chosen.isBucketed(),
        "Wide rows are laid out by value or bucketed, and may be sharded");
    layout = chosen;
    return this;
  }

  /**
   * As {@link #open(Class, Class)}, for rows of members without values.
   *
   * @param <M> the type of a member
   * @param memberType its class
   * @return the open table
   */
  public <M> WideRows<M, Void> openGroups(Class<M> memberType) {
    return open(cqlType(memberType), memberType, DataTypes.BLOB, Void.class);
  }

  /**
   * As {@link #open(Class, Class)}, for rows whose members are time UUIDs, in order of time.
   *
   * @param <V> the type of a value
   * @param valueType its class
   * @return the open table
   */
  public <V> WideRows<UUID, V> openTimelines(Class<V> valueType) {
    return open(DataTypes.TIMEUUID, UUID.class, cqlType(valueType), valueType);
  }

  /**
   * Creates or validates the table, and opens it. Blocks.
   *
   * @param <M> the type of a member
   * @param <V> the type of a value
   * @param memberType a scalar, an enum, or a record of them, which sorts by its components in turn
   * @param valueType a scalar, an enum, or a record of them
   * @return the open table
   * @throws SchemaException if a type cannot be stored, or the table was first opened with other
   *     types or another layout
   */
  public <M, V> WideRows<M, V> open(Class<M> memberType, Class<V> valueType) {
    return open(cqlType(memberType), memberType, cqlType(valueType), valueType);
  }

  private <M, V> WideRows<M, V> open(
      DataType member, Class<M> memberType, DataType value, Class<V> valueType) {
    WideRowTable table =
        new WideRowTable(session, options, timestamps, keyspace, name, member, value, layout);
    Function<Cells, @Nullable M> members = reader(table.shape(), WideRowTable.MEMBER, memberType);
    Function<Cells, @Nullable V> values =
        valueType == Void.class
            ? cells -> null
            : reader(table.shape(), WideRowTable.VALUE, valueType);
    return new WideRows<>(
        table,
        cells -> new WideRows.Entry<>(requireNonNull(members.apply(cells)), values.apply(cells)),
        WriteSettings.DEFAULTS);
  }

  private static <T> Function<Cells, @Nullable T> reader(
      TableShape shape, String name, Class<T> type) {
    Column column = shape.column(name);
    Decoders.Decoder decoder = shape.values().decoders().of(column.type(), type);
    return cells -> Primitives.wrap(type).cast(decoder.decode(cells.get(column)));
  }

  /** A record is a tuple of its components: a composite column. */
  private static DataType cqlType(Class<?> type) {
    if (type.isRecord()) {
      return DataTypes.tupleOf(
          Stream.of(type.getRecordComponents())
              .map(component -> cqlType(component.getType()))
              .toArray(DataType[]::new));
    } else if (type.isEnum() || type == byte[].class) {
      return type.isEnum() ? DataTypes.TEXT : DataTypes.BLOB;
    }
    return TYPES.stream()
        .filter(cql -> CodecRegistry.DEFAULT.codecFor(cql).accepts(type))
        .findFirst()
        .orElseThrow(
            () ->
                new SchemaException(
                    "A wide row holds scalars, enums and records of them, not " + type.getName()));
  }
}
