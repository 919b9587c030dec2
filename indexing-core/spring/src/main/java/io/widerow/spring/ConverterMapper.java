package io.widerow.spring;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.widerow.entity.EntityMapper;
import io.widerow.entity.EntityRow;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.data.cassandra.core.convert.CassandraConverter;
import org.springframework.data.cassandra.core.mapping.CassandraPersistentProperty;

/** Maps an entity as a repository's {@code save} and {@code findById} do, without the callbacks. */
record ConverterMapper<T>(Class<T> type, CassandraConverter converter, OpenTable table)
    implements EntityMapper<T> {
  @Override
  public Map<String, @Nullable Object> toColumns(T entity) {
    EntityColumns mapped = EntityColumns.of(converter, type);
    Map<CqlIdentifier, @Nullable Object> written = new HashMap<>();
    converter.write(entity, written, mapped.entity());
    // For a null embedded object the converter writes the property's name, which is no column.
    Map<String, @Nullable Object> columns = new LinkedHashMap<>();
    for (CassandraPersistentProperty property : mapped.entity()) {
      if (property.isWritable()) {
        mapped
            .columnsOf(property)
            .forEach(name -> columns.put(name, written.get(CqlIdentifier.fromInternal(name))));
      }
    }
    return columns;
  }

  @Override
  public T fromRow(EntityRow row) {
    return converter.read(type, table.toDriverRow(row));
  }
}
