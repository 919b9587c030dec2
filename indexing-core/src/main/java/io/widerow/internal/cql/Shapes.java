package io.widerow.internal.cql;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.metadata.schema.ClusteringOrder;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.google.common.collect.ImmutableSet;
import io.widerow.error.SchemaException;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.entity.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads an entity table's shape from the driver's metadata. */
public final class Shapes {
  private Shapes() {}

  /**
   * Takes exact names, or else unquoted ones as CQL would. Blocks if the metadata must be fetched.
   */
  public static TableMetadata find(CqlSession session, String keyspace, String table) {
    if (!session.isSchemaMetadataEnabled()) {
      throw new SchemaException(
          "Widerow reads tables from the driver's schema metadata; enable"
              + " advanced.metadata.schema");
    }
    return cached(session, keyspace, table)
        .or(
            () -> {
              session.refreshSchema();
              return cached(session, keyspace, table)
                  .or(
                      () ->
                          cached(
                              session,
                              keyspace.toLowerCase(Locale.ROOT),
                              table.toLowerCase(Locale.ROOT)));
            })
        .orElseThrow(
            () ->
                new SchemaException(
                    "There is no table "
                        + keyspace
                        + "."
                        + table
                        + ", or the driver's refreshed-keyspaces setting hides it"));
  }

  public static Optional<TableMetadata> cached(CqlSession session, String keyspace, String table) {
    return session
        .getMetadata()
        .getKeyspace(CqlIdentifier.fromInternal(keyspace))
        .flatMap(space -> space.getTable(CqlIdentifier.fromInternal(table)));
  }

  /**
   * Columns keep the positions that they have in {@code earlier}, so that its mappings still fit.
   */
  public static TableShape of(TableMetadata table, Values values, @Nullable TableShape earlier) {
    List<String> places = new ArrayList<>(earlier == null ? List.of() : earlier.places());
    int keySize = table.getPrimaryKey().size();
    List<Column> columns = new ArrayList<>();
    for (ColumnMetadata column :
        ImmutableSet.<ColumnMetadata>builder()
            .addAll(table.getPrimaryKey())
            .addAll(table.getColumns().values())
            .build()) {
      String name = column.getName().asInternal();
      if (column.getType().equals(DataTypes.COUNTER)) {
        throw new SchemaException(
            "Column "
                + name
                + " of "
                + table.getName()
                + " is a counter, which cannot be written at a timestamp, and so cannot be"
                + " indexed");
      }
      // The primary key's columns come first, and keep their positions when they are renamed.
      int position = columns.size() < keySize ? columns.size() : places.lastIndexOf(name);
      if (position >= places.size() || (columns.size() >= keySize && position < keySize)) {
        position = places.size();
        places.add(name);
      }
      columns.add(
          new Column(
              name,
              column.getType(),
              kind(table, column),
              position,
              table.getClusteringColumns().get(column) == ClusteringOrder.DESC));
    }
    columns.sort(Comparator.comparingInt(Column::position));
    return new TableShape(
        table.getKeyspace().asInternal(),
        table.getName().asInternal(),
        columns,
        number(table, "gc_grace_seconds"),
        number(table, "default_time_to_live"),
        values,
        places,
        Set.of());
  }

  private static Column.Kind kind(TableMetadata table, ColumnMetadata column) {
    if (table.getPartitionKey().contains(column)) {
      return Column.Kind.PARTITION_KEY;
    } else if (table.getClusteringColumns().containsKey(column)) {
      return Column.Kind.CLUSTERING;
    }
    return column.isStatic() ? Column.Kind.STATIC : Column.Kind.REGULAR;
  }

  /** Why an option of {@code table} voids the promises, and the remedy; null if none does. */
  public static @Nullable String optionProblem(TableMetadata table) {
    String name = table.getKeyspace().asCql(true) + "." + table.getName().asCql(true);
    String remedy = ". Run: ALTER TABLE " + name + " WITH ";
    if ("NONE".equals(table.getOptions().get(CqlIdentifier.fromInternal("read_repair")))) {
      return name
          + " has read_repair = 'NONE', with which a later read can miss what an earlier one saw"
          + remedy
          + "read_repair = 'BLOCKING'";
    } else if (number(table, "gc_grace_seconds") == 0) {
      return name
          + " has gc_grace_seconds = 0, with which a retry or a late replica can undo a delete"
          + remedy
          + "gc_grace_seconds = "
          + HelperTable.DEFAULT_GC_GRACE_SECONDS
          + ", or any time that outlasts your retries and repairs";
    }
    return null;
  }

  private static int number(TableMetadata table, String option) {
    return table.getOptions().get(CqlIdentifier.fromInternal(option)) instanceof Integer number
        ? number
        : 0;
  }
}
