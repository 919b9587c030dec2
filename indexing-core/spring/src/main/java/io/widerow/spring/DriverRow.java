package io.widerow.spring;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.detach.AttachmentPoint;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import io.widerow.entity.EntityRow;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A result of an index as the driver's row, which is what Spring Data's converters read. */
final class DriverRow implements Row {
  private final ColumnDefinitions definitions;
  private final AttachmentPoint driver;
  private final @Nullable Object[] values;

  /** A column of {@code definitions} that the query did not select is null. */
  DriverRow(EntityRow row, ColumnDefinitions definitions, AttachmentPoint driver) {
    this.definitions = definitions;
    this.driver = driver;
    this.values = new Object[definitions.size()];
    for (String column : row.columns()) {
      int index = definitions.firstIndexOf(CqlIdentifier.fromInternal(column));
      // As an Optional, a null collection differs from an empty one, as it does to Spring Data.
      Optional<?> value = row.get(column, Optional.class);
      if (index >= 0 && value != null) {
        values[index] = value.orElse(null);
      }
    }
  }

  @Override
  public boolean isNull(int i) {
    return values[i] == null;
  }

  @Override
  public @Nullable Object getObject(int i) {
    return isNull(i) ? Row.super.getObject(i) : values[i];
  }

  @Override
  public @Nullable ByteBuffer getBytesUnsafe(int i) {
    return isNull(i)
        ? null
        : codecRegistry().codecFor(getType(i)).encode(values[i], protocolVersion());
  }

  @Override
  public ColumnDefinitions getColumnDefinitions() {
    return definitions;
  }

  @Override
  public int size() {
    return values.length;
  }

  @Override
  public DataType getType(int i) {
    return definitions.get(i).getType();
  }

  @Override
  public DataType getType(String name) {
    return getType(firstIndexOf(name));
  }

  @Override
  public DataType getType(CqlIdentifier id) {
    return getType(firstIndexOf(id));
  }

  @Override
  public int firstIndexOf(String name) {
    return existing(definitions.firstIndexOf(name), name);
  }

  @Override
  public int firstIndexOf(CqlIdentifier id) {
    return existing(definitions.firstIndexOf(id), id);
  }

  private static int existing(int index, Object name) {
    if (index < 0) {
      throw new IllegalArgumentException("This row has no column " + name);
    }
    return index;
  }

  @Override
  public CodecRegistry codecRegistry() {
    return driver.getCodecRegistry();
  }

  @Override
  public ProtocolVersion protocolVersion() {
    return driver.getProtocolVersion();
  }

  @Override
  public boolean isDetached() {
    return false;
  }

  @Override
  public void attach(AttachmentPoint attachmentPoint) {}
}
