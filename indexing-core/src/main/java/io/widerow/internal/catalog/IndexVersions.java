package io.widerow.internal.catalog;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.widerow.error.SchemaException;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.internal.cql.HelperTable;
import io.widerow.internal.entity.TableShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rules for adding indexes and new versions of them to a listing. Each method is idempotent.
 *
 * @param tablesBeingDropped the tables that an unfinished drop will remove
 */
record IndexVersions(
    Schema schema,
    LongSupplier ids,
    Supplier<Long> initialFloor,
    Supplier<List<String>> tablesBeingDropped) {
  private static final int MAX_INDEXES = 200;

  /** Adds an index that the listing lacks, and refuses one that it has in another form. */
  Listing declare(Listing listing, Index index) {
    List<IndexEntry> versions = listing.named(index.name());
    if (versions.isEmpty()) {
      return add(listing, index, null, false);
    }
    IndexEntry latest = versions.get(versions.size() - 1);
    if (versions.stream().noneMatch(entry -> entry.answersTo(index))) {
      throw new SchemaException(
          "Index "
              + index.name()
              + " of "
              + shape()
              + " exists with another definition: "
              + String.join("; ", index.differencesFrom(latest.definition()))
              + ". Give the new one another name"
              + (latest.state() == IndexState.OUT_OF_USE || servesQueriesOf(index, latest)
                  ? ", or build it beside the old with maintenance().replace() or \"index add"
                      + " --replace\""
                  : ", and drop the old one when no query needs it"));
    }
    checkOptions(index, latest.table());
    return listing;
  }

  /** Adds a version beside the one in use, unless the latest already is {@code index}. */
  Listing replace(Listing listing, Index index) {
    List<IndexEntry> versions = listing.named(index.name());
    IndexEntry latest = Iterables.getLast(versions, null);
    if (latest != null
        && (latest.state() == IndexState.READY || latest.state() == IndexState.WRITE_ONLY)
        && index.differencesFrom(latest.definition()).isEmpty()
        && latest.coversAsNew(shape())
        && !latest.isOutdated()) {
      return listing;
    }
    for (IndexEntry old : versions) {
      if (old.state() == IndexState.READY && !servesQueriesOf(index, old)) {
        throw new SchemaException(
            "Cannot replace index "
                + index.name()
                + " of "
                + shape()
                + ", since running applications would lose their queries: "
                + String.join("; ", index.differencesFrom(old.definition()))
                + ". Add it under a new name, and drop the old one when no query needs it");
      }
    }
    // A version that never became ready is replaced.
    List<IndexEntry> entries =
        Lists.transform(
            listing.entries(),
            entry ->
                entry.name().equals(index.name()) && entry.state() == IndexState.WRITE_ONLY
                    ? entry.in(IndexState.DROPPING)
                    : entry);
    return add(listing.with(entries), index, latest, false);
  }

  private static boolean servesQueriesOf(Index index, IndexEntry entry) {
    Index old = entry.definition();
    return index.parts().equals(old.parts())
        && index.leadingParts() <= old.leadingParts()
        && (index.condition() == null
            || Objects.equals(Index.fromJson(index.toJson()).condition(), old.condition()));
  }

  /**
   * Gives an index that is out of use a new version, if {@code index} fits the table again. It
   * keeps an intact table, so that a client without the right to DDL can do this.
   */
  Listing restart(Listing listing, Index index) {
    IndexEntry latest = Iterables.getLast(listing.named(index.name()), null);
    if (latest == null || latest.state() != IndexState.OUT_OF_USE) {
      return listing;
    }
    // An application may still declare a definition that was replaced, which must not come back.
    Index wanted =
        latest.answersTo(index) && fits(latest.definition()) ? latest.definition() : index;
    boolean keepsTable =
        wanted.isDynamic() == latest.definition().isDynamic()
            && schema.isIntact(latest.helperTable());
    return fits(wanted) ? add(listing, wanted, latest, keepsTable) : listing;
  }

  private boolean fits(Index index) {
    try {
      check(index);
      return true;
    } catch (SchemaException unfit) {
      return false;
    }
  }

  /** Refuses a definition that does not fit the table. */
  void check(Index index) {
    checkOptions(index, shape().table());
    IndexEntry.create(shape(), 0, index, "", 0, 0, 1, 0, null);
  }

  private void checkOptions(Index index, String table) {
    String problem = schema.optionProblem(table);
    if (problem != null) {
      throw new SchemaException(
          "Cannot keep index " + index.name() + " on " + shape() + ": " + problem);
    }
  }

  private void checkNotInTheWay(HelperTable helper) {
    if (schema.isDamaged(helper)) {
      throw helper.inTheWay(shape().keyspace());
    }
  }

  private Listing add(
      Listing listing, Index index, @Nullable IndexEntry predecessor, boolean keepsTable) {
    // The index that a version replaces does not count, or a full table could not be rebuilt.
    if (predecessor == null && listing.entries().size() >= MAX_INDEXES) {
      throw new SchemaException("A table may have " + MAX_INDEXES + " indexes at most");
    }
    int version = predecessor == null ? 1 : predecessor.version() + 1;
    List<String> dropping = tablesBeingDropped.get();
    while (dropping.contains(HelperTable.index(shape().table(), index.name(), version).name())) {
      version++;
    }
    String table =
        keepsTable && predecessor != null
            ? predecessor.table()
            : index.isDynamic()
                ? HelperTable.shared(shape().table()).name()
                : HelperTable.index(shape().table(), index.name(), version).name();
    checkOptions(index, table);
    checkNotInTheWay(HelperTable.ledger(shape().table()));
    checkNotInTheWay(new HelperTable(table, HelperTable.Kind.INDEX));
    List<IndexEntry> entries = new ArrayList<>(listing.entries());
    entries.add(
        IndexEntry.create(
            shape(),
            ids.getAsLong(),
            index,
            table,
            entries.stream().mapToLong(IndexEntry::rank).max().orElse(0) + 1,
            listing.revision() + 1,
            version,
            initialFloor.get(),
            predecessor));
    return listing.with(entries);
  }

  private TableShape shape() {
    return schema.shape();
  }
}
