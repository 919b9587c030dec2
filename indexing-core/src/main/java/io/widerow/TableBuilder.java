package io.widerow;

import static com.google.common.base.Preconditions.checkArgument;

import io.widerow.index.Index;
import io.widerow.internal.engine.Engine;
import io.widerow.internal.engine.WriteSettings;
import io.widerow.internal.entity.Mapping;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.write.Timestamps;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Declares the indexes of a table and opens it. Not thread-safe. */
public final class TableBuilder<T> {
  private final Supplier<Engine.Unopened> table;
  private final Timestamps timestamps;
  private final Function<TableShape, Mapping<T>> mappings;
  private final Map<String, Index> indexes = new LinkedHashMap<>();

  TableBuilder(
      Supplier<Engine.Unopened> table,
      Timestamps timestamps,
      Function<TableShape, Mapping<T>> mappings) {
    this.table = table;
    this.timestamps = timestamps;
    this.mappings = mappings;
  }

  /**
   * Indexes that the catalog already has are kept up to date, and used, whether declared or not.
   */
  public TableBuilder<T> indexes(Index... declared) {
    return indexes(List.of(declared));
  }

  public TableBuilder<T> indexes(Collection<Index> declared) {
    declared.forEach(
        index ->
            checkArgument(
                indexes.putIfAbsent(index.name(), index) == null,
                "Index %s is declared twice",
                index.name()));
    return this;
  }

  /** The statements that create the helper tables, for a migration tool. Changes nothing. */
  public List<String> schemaCql() {
    return table.get().schemaCql(List.copyOf(indexes.values()));
  }

  /**
   * Creates or validates the helper tables and records new indexes. Blocks; if other clients have
   * the table open and an index is new, for up to a lease. A new index of an empty table is ready
   * at once. On a table with rows it is write-only, and refuses queries, until it has been built.
   *
   * @throws SchemaException if a definition differs from the stored one, or the promises cannot
   *     hold
   */
  public IndexedTable<T> open() {
    Engine.Unopened unopened = table.get();
    Mapping<T> mapping = mappings.apply(unopened.shape());
    return new IndexedTable<>(
        unopened.open(List.copyOf(indexes.values()), timestamps), mapping, WriteSettings.DEFAULTS);
  }
}
