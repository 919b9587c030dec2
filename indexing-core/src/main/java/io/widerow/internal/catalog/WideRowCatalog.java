package io.widerow.internal.catalog;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.collect.Maps;
import io.widerow.error.SchemaException;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.CatalogTable;
import io.widerow.internal.cql.Ddl;
import io.widerow.internal.cql.HelperTable;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.cql.Shapes;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.store.RetryingStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;

/**
 * Records how a table of wide rows is laid out: a client with another layout would not find its
 * rows.
 */
public final class WideRowCatalog {
  private static final int MAX_ATTEMPTS = 10;

  private WideRowCatalog() {}

  /** Creates or validates the table, and binds {@code definition} to it. Blocks. */
  public static BoundIndex open(
      Requests requests, Ddl ddl, TableShape shape, Index definition, List<String> covered) {
    IndexEntry wanted =
        new IndexEntry(
            0,
            definition,
            IndexState.READY,
            shape.table(),
            1,
            1,
            1,
            covered,
            Maps.transformValues(
                Maps.uniqueIndex(shape.columns(), Column::name),
                column -> column.type().asCql(true, true)),
            List.of());
    BoundIndex index =
        new BoundIndex(shape, wanted.id(), wanted.table(), definition, IndexState.READY, covered);
    ddl.ensure(List.of(HelperTable.CATALOG, wanted.helperTable()), shape.gcGraceSeconds());
    UUID tableId =
        Shapes.find(requests.session(), shape.keyspace(), shape.table()).getId().orElse(null);
    CatalogTable catalog = new CatalogTable(requests, shape.table());
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      CatalogTable.Contents contents = Futures.await(catalog::read);
      if (!contents.lines().isEmpty() && Objects.equals(contents.tableId(), tableId)) {
        checkSame(shape, IndexEntry.of(contents.lines().get(0)), wanted);
        return index;
      }
      // Whoever wins, the next read shows it.
      Futures.await(
          () ->
              catalog
                  .replace(contents, tableId, List.of(wanted.toLine()))
                  .exceptionallyCompose(
                      failure ->
                          RetryingStore.isPassing(failure)
                              ? completedFuture(false)
                              : failedFuture(failure)));
    }
    throw new SchemaException(
        "The layout of " + shape + " could not be recorded in " + MAX_ATTEMPTS + " attempts");
  }

  private static void checkSame(TableShape shape, IndexEntry stored, IndexEntry wanted) {
    List<String> differences =
        new ArrayList<>(wanted.definition().differencesFrom(stored.definition()));
    if (!stored.types().equals(wanted.types())) {
      differences.add("the types were " + stored.types() + " and are now " + wanted.types());
    }
    if (!differences.isEmpty()) {
      throw new SchemaException(
          "The wide rows of "
              + shape
              + " are stored in another form: "
              + String.join("; ", differences));
    }
  }
}
