package io.widerow.internal.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.collect.Lists;
import io.widerow.error.SchemaException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.CatalogTable;
import io.widerow.internal.cql.Ddl;
import io.widerow.internal.cql.HelperTable;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.store.RetryingStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads one table's part of the catalog, and changes it by compare-and-set. */
final class CatalogStore {
  /** The storage format. One number covers the catalog, the helper tables, keys and cursors. */
  static final int FORMAT = 2;

  private static final int MAX_ATTEMPTS = 30;

  private final Requests requests;
  private final Ddl ddl;
  private final String table;
  private final @Nullable UUID tableId;
  private volatile boolean seen;

  CatalogStore(Requests requests, Ddl ddl, String table, @Nullable UUID tableId) {
    this.requests = requests;
    this.ddl = ddl;
    this.table = table;
    this.tableId = tableId;
  }

  /** Empty where no table of the keyspace has been opened for writing. */
  CompletableFuture<Listing> read() {
    return readContents().thenApply(CatalogStore::parse);
  }

  private CompletableFuture<CatalogTable.Contents> readContents() {
    seen = seen || ddl.exists(HelperTable.CATALOG);
    return seen
        ? new CatalogTable(requests, table).read()
        : completedFuture(CatalogTable.Contents.EMPTY);
  }

  /**
   * Stores what {@code edit} makes of the catalog, and returns it. Blocks. The edit must be
   * idempotent, since an attempt that timed out may have been applied.
   */
  Listing change(UnaryOperator<Listing> edit) {
    for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      CatalogTable.Contents contents = Futures.await(this::readContents);
      Listing before = parse(contents);
      Listing after = edit.apply(before);
      if (after.equals(before)) {
        return before;
      } else if (replace(contents, after, attempt)) {
        return new Listing(before.revision() + 1, tableId, after.header(), after.entries());
      }
    }
    throw new SchemaException(
        "The catalog of "
            + requests.keyspace()
            + "."
            + table
            + " could not be changed in "
            + MAX_ATTEMPTS
            + " attempts");
  }

  private boolean replace(CatalogTable.Contents contents, Listing listing, int attempt) {
    List<CatalogTable.Line> lines =
        new ArrayList<>(Lists.transform(listing.entries(), IndexEntry::toLine));
    lines.add(requireNonNull(listing.header()).toLine());
    CatalogTable everywhere =
        new CatalogTable(
            requests.at(requests.levels().forCatalogChanges(requests.replication())), table);
    boolean applied =
        Futures.await(
            () ->
                everywhere
                    .replace(contents, tableId, lines)
                    .exceptionallyCompose(
                        failure ->
                            RetryingStore.isPassing(failure) && attempt < MAX_ATTEMPTS
                                ? completedFuture(false)
                                : failedFuture(failure)));
    if (!applied) {
      Futures.await(() -> requests.environment().jitteredDelay(Duration.ofMillis(30L * attempt)));
    }
    return applied;
  }

  private static Listing parse(CatalogTable.Contents contents) {
    CatalogHeader header = null;
    List<IndexEntry> entries = new ArrayList<>();
    for (CatalogTable.Line line : contents.lines()) {
      if (line.format() > FORMAT) {
        throw new SchemaException(
            "Index "
                + line.name()
                + " is stored in format "
                + line.format()
                + ", and this version of Widerow knows formats up to "
                + FORMAT
                + "; upgrade the library");
      } else if (line.id() == CatalogHeader.ID) {
        header = CatalogHeader.of(line);
      } else {
        entries.add(IndexEntry.of(line));
      }
    }
    entries.sort(Comparator.comparingLong(IndexEntry::rank).thenComparingInt(IndexEntry::version));
    return new Listing(contents.revision(), contents.tableId(), header, List.copyOf(entries));
  }
}
