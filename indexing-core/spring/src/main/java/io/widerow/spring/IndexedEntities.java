package io.widerow.spring;

import com.google.common.base.Suppliers;
import io.widerow.IndexedTable;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.springframework.data.cassandra.core.CassandraOperations;

/**
 * A bean that gives the library's own API for a {@code @Table} class: queries that a method's name
 * cannot express, bulk saves and maintenance. Thread-safe.
 *
 * <pre>{@code
 * IndexedTable<Order> orders = entities.table(Order.class);
 * List<Order> found = orders.find(where("note").hasWords("gift wrap")).list();
 * }</pre>
 */
public final class IndexedEntities {
  private record Key(Class<?> type, TableName table) {}

  private final OpenTables tables;
  private final Supplier<CassandraOperations> template;
  private final Map<Key, Supplier<IndexedTable<?>>> opened = new ConcurrentHashMap<>();

  IndexedEntities(OpenTables tables, Supplier<CassandraOperations> template) {
    this.tables = tables;
    this.template = template;
  }

  /**
   * Gives the table that the primary {@code CassandraTemplate} uses for an entity, with Spring
   * Data's mapping. The first call for a table blocks to open it. Conditions and keys name columns
   * and stored values. Writes run no callbacks or events, and neither check nor raise a
   * {@code @Version}.
   *
   * @param <T> the type of the entity
   * @param entity a class that Spring Data maps to a table
   * @return the table, which is shared and is closed with the application context
   * @throws IllegalStateException if the session does not keep the indexes of that keyspace
   * @throws io.widerow.error.SchemaException if the table is missing, or an index does not fit it
   */
  @SuppressWarnings("unchecked") // The key holds the class.
  public <T> IndexedTable<T> table(Class<T> entity) {
    CassandraOperations operations = template.get();
    EntityColumns columns = EntityColumns.of(operations.getConverter(), entity);
    TableName name = TableName.of(operations, columns.entity());
    var mapper =
        new ConverterMapper<>(entity, operations.getConverter(), tables.open(columns, name));
    return (IndexedTable<T>)
        opened
            .computeIfAbsent(
                new Key(entity, name),
                unused -> Suppliers.memoize(() -> tables.sessionOf(name).open(name, mapper)))
            .get();
  }
}
