package io.widerow.internal.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.widerow.error.SchemaException;
import io.widerow.index.IndexState;
import io.widerow.internal.cql.Ddl;
import io.widerow.internal.cql.HelperTable;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.cql.Shapes;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;

/**
 * Records how a table of wide rows is laid out: a client with another layout would not find its
 * rows.
 */
public final class WideRowCatalog {

  private WideRowCatalog() {}

  /** Creates or validates the table of {@code index}. Blocks. */
  public static Listing open(
      Requests requests, Ddl ddl, BoundIndex index, boolean replaceConsistency) {
    TableShape shape = index.shape();
    IndexEntry wanted =
        new IndexEntry(
            index.id(),
            index.definition(),
            IndexState.READY,
            shape.table(),
            1,
            1,
            1,
            index.covered().stream().map(Column::name).toList(),
            Maps.transformValues(
                Maps.uniqueIndex(shape.columns(), Column::name),
                column -> column.type().asCql(true, true)),
            List.of(),
            index.origin(),
            null,
            null);
    ddl.ensure(List.of(HelperTable.CATALOG, wanted.helperTable()), shape.gcGraceSeconds());
    UUID tableId =
        Shapes.find(requests.session(), shape.keyspace(), shape.table()).getId().orElse(null);
    return new CatalogStore(requests, ddl, shape.table(), tableId)
        .change(
            stored -> {
              // The rows of an earlier table of this name went with it.
              boolean known =
                  !stored.entries().isEmpty() && Objects.equals(stored.tableId(), tableId);
              if (known) {
                checkSame(shape, stored.entries().get(0), wanted);
              }
              Listing listing =
                  (known ? stored : new Listing(stored.revision(), tableId, null, List.of()))
                      .withLevels(requests.levels(), replaceConsistency, Duration.ZERO);
              requireNonNull(listing.levels()).check(requests.replication());
              return known ? listing : listing.with(List.of(wanted));
            });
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
