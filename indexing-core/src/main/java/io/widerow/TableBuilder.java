package io.widerow;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import io.widerow.error.SchemaException;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.internal.engine.TableOpener;
import io.widerow.internal.engine.WriteSettings;
import io.widerow.internal.entity.LiveMapping;
import io.widerow.internal.entity.Mapping;
import io.widerow.internal.entity.TableShape;
import io.widerow.maintenance.IndexInfo;
import io.widerow.maintenance.Maintenance;
import io.widerow.maintenance.Report;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Declares the indexes of a table and opens it. Not thread-safe. {@link Widerow} has an example.
 *
 * @param <T> the type of an entity
 */
public final class TableBuilder<T> {
  private static final Logger LOG = LoggerFactory.getLogger(TableBuilder.class);

  private final Supplier<TableOpener> table;
  private final Function<TableShape, Mapping<T>> mappings;
  private final Map<String, Index> indexes = new LinkedHashMap<>();
  private boolean builds;

  TableBuilder(Supplier<TableOpener> table, Function<TableShape, Mapping<T>> mappings) {
    this.table = table;
    this.mappings = mappings;
  }

  /**
   * Declares indexes. Those that the catalog already has are kept up to date, and used, whether
   * declared or not.
   *
   * @param declared the definitions, in addition to those of earlier calls
   * @return this builder
   * @throws IllegalArgumentException if a name is declared twice
   */
  public TableBuilder<T> indexes(Index... declared) {
    return indexes(List.of(declared));
  }

  /**
   * As {@link #indexes(Index...)}.
   *
   * @param declared the definitions
   * @return this builder
   */
  public TableBuilder<T> indexes(Collection<Index> declared) {
    declared.forEach(
        index ->
            checkArgument(
                indexes.putIfAbsent(index.name(), index) == null,
                "Index %s is declared twice",
                index.name()));
    return this;
  }

  /**
   * Makes {@link #open} build the declared indexes that are not ready, which scans the table and
   * waits for that. Suits small tables; build those of a large one with {@link
   * IndexedTable#maintenance}.
   *
   * @return this builder
   */
  public TableBuilder<T> buildNewIndexes() {
    builds = true;
    return this;
  }

  /**
   * Gives the CQL of the helper tables, for a migration tool. Blocks, and changes nothing.
   *
   * @return the statements that create them
   * @throws io.widerow.error.SchemaException if the table does not exist or cannot have the indexes
   */
  public List<String> schemaCql() {
    return table.get().schemaCql(List.copyOf(indexes.values()));
  }

  /**
   * Creates or validates the helper tables and records new indexes. Blocks; if other clients have
   * the table open and an index is new, for up to a lease. A new index of an empty table is ready
   * at once. On a table with rows it is write-only, and refuses queries, until it has been built.
   *
   * @return the open table, to be shared and closed
   * @throws io.widerow.error.SchemaException if the table does not exist, a definition differs from
   *     the stored one, or the table, the server or the consistency levels cannot keep an index
   *     exact
   * @throws io.widerow.error.RequestFailedException if Cassandra does not answer
   */
  public IndexedTable<T> open() {
    TableOpener opener = table.get();
    LiveMapping<T> mapping = new LiveMapping<>(mappings.apply(opener.shape()));
    IndexedTable<T> opened =
        new IndexedTable<>(
            opener.open(List.copyOf(indexes.values())), mapping, WriteSettings.DEFAULTS);
    try {
      if (builds) {
        build(opened.maintenance());
      }
      return opened;
    } catch (RuntimeException e) {
      opened.close();
      throw e;
    }
  }

  private void build(Maintenance maintenance) {
    warnUnlessClean("Rebuilt the outdated indexes", maintenance.upgrade());
    for (IndexInfo index : maintenance.list()) {
      if (index.state() == IndexState.WRITE_ONLY
          && indexes.containsKey(index.name())
          && index.definition().differencesFrom(indexes.get(index.name())).isEmpty()) {
        warnUnlessClean("Built index " + index.name(), maintenance.build(index.name()));
      } else if (index.state() == IndexState.OUT_OF_USE && indexes.containsKey(index.name())) {
        rebuildIfItFits(maintenance, index.name());
      }
    }
  }

  private static void rebuildIfItFits(Maintenance maintenance, String name) {
    try {
      warnUnlessClean("Rebuilt index " + name, maintenance.build(name));
    } catch (SchemaException e) {
      LOG.warn("Index {} stays out of use: {}", name, e.getMessage());
    }
  }

  private static void warnUnlessClean(String work, Report report) {
    if (!report.isClean()) {
      LOG.warn("{}: {}; verify names them", work, report);
    }
  }

  /**
   * Opens the table for queries, verify and inspection, with the indexes that the catalog has. It
   * creates nothing and writes nothing, not even a lease, so the right to SELECT is enough.
   *
   * @return the open table, whose writes throw {@link IllegalStateException}
   * @throws IllegalStateException if this builder declares or builds indexes
   * @throws io.widerow.error.SchemaException if the table does not exist
   */
  public IndexedTable<T> openReadOnly() {
    checkState(
        indexes.isEmpty() && !builds, "A read-only table can neither declare nor build indexes");
    TableOpener opener = table.get();
    LiveMapping<T> mapping = new LiveMapping<>(mappings.apply(opener.shape()));
    return new IndexedTable<>(opener.openReadOnly(), mapping, WriteSettings.DEFAULTS);
  }
}
