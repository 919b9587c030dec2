package io.widerow.internal.catalog;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.error.SchemaException;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.CatalogTable;
import io.widerow.internal.cql.Ddl;
import io.widerow.internal.cql.HelperTable;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.cql.StateTable;
import io.widerow.internal.entity.Names;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.store.RetryingStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads and changes the stored indexes of one table. Changes block. */
public final class Catalog {
  private static final int MAX_ATTEMPTS = 30;
  private static final int MAX_INDEXES = 200;

  /** The entries at one revision, oldest first. */
  public record Listing(long revision, List<IndexEntry> entries) {
    public List<IndexEntry> named(String name) {
      return entries.stream().filter(entry -> entry.name().equals(name)).toList();
    }
  }

  private final CatalogTable table;
  private final Ddl ddl;
  private final PendingDrops pendingDrops;
  private final Environment environment;
  private final Supplier<TableShape> shape;
  private final @Nullable UUID tableId;
  private volatile boolean seen;

  public Catalog(Requests requests, Ddl ddl, Supplier<TableShape> shape, @Nullable UUID tableId) {
    this.table = new CatalogTable(requests, shape.get().table());
    this.ddl = ddl;
    this.pendingDrops = new PendingDrops(new StateTable(requests, shape.get().table()));
    this.environment = requests.environment();
    this.shape = shape;
    this.tableId = tableId;
  }

  /** Empty where no table of the keyspace has been opened for writing. */
  public CompletableFuture<Listing> read() {
    seen = seen || ddl.exists(HelperTable.CATALOG);
    return seen ? table.read().thenApply(this::parse) : completedFuture(new Listing(0, List.of()));
  }

  /** Refuses a definition that does not fit the table. Changes nothing. */
  public void check(Index index) {
    IndexEntry.create(shape.get(), 0, index, 0, 0, 1, null);
  }

  public PendingDrops pendingDrops() {
    return pendingDrops;
  }

  public List<PendingDrops.Note> pendingDropNotes() {
    return ddl.exists(HelperTable.STATE) ? pendingDrops.read() : List.of();
  }

  private Listing parse(CatalogTable.Contents contents) {
    List<IndexEntry> entries =
        contents.lines().stream()
            .map(IndexEntry::of)
            .sorted(
                Comparator.comparingLong(IndexEntry::rank).thenComparingInt(IndexEntry::version))
            .toList();
    if (!entries.isEmpty() && !Objects.equals(contents.tableId(), tableId)) {
      String catalog = Names.qualified(shape.get().keyspace(), HelperTable.CATALOG.name());
      String where = " WHERE table_name = " + TypeCodecs.TEXT.format(shape.get().table()) + ";";
      throw new SchemaException(
          "The indexes in the catalog were made for an earlier table named "
              + shape.get()
              + ", and do not describe this one. To start afresh, run\n"
              + tablesFor(entries).stream()
                  .filter(
                      helper ->
                          helper.kind() == HelperTable.Kind.INDEX
                              || helper.kind() == HelperTable.Kind.LEDGER)
                  .map(
                      helper ->
                          "DROP TABLE IF EXISTS "
                              + Names.qualified(shape.get().keyspace(), helper.name())
                              + ";\n")
                  .collect(joining())
              + "DELETE FROM "
              + catalog
              + where
              + "\n"
              + "If all the tables were restored from one backup, run this instead, and then"
              + " repair:\n"
              + "UPDATE "
              + catalog
              + " SET table_id = "
              + tableId
              + where);
    }
    return new Listing(contents.revision(), entries);
  }

  /** The helper tables that these entries need. */
  public Set<HelperTable> tablesFor(List<IndexEntry> entries) {
    String name = shape.get().table();
    Set<HelperTable> tables =
        new LinkedHashSet<>(
            List.of(
                HelperTable.CATALOG,
                HelperTable.STATE,
                HelperTable.ledger(name),
                HelperTable.shared(name)));
    for (IndexEntry entry : entries) {
      tables.add(entry.helperTable());
      if (entry.definition().isUnique()) {
        tables.add(HelperTable.claims(name));
      }
    }
    return tables;
  }

  /** The CQL of every table that declaring {@code indexes} needs. Changes nothing. */
  public List<String> schemaCql(List<Index> indexes) {
    return tablesFor(withDeclared(parse(stored()), indexes)).stream()
        .map(helper -> helper.createCql(shape.get().keyspace(), shape.get().gcGraceSeconds()))
        .toList();
  }

  /**
   * Adds, as write-only, those that the catalog lacks, and refuses one that it has in another form.
   */
  public Listing declare(List<Index> indexes) {
    return change(listing -> withDeclared(listing, indexes), true);
  }

  private List<IndexEntry> withDeclared(Listing listing, List<Index> indexes) {
    List<IndexEntry> entries = new ArrayList<>(listing.entries);
    for (Index index : indexes) {
      List<IndexEntry> versions = new Listing(0, entries).named(index.name());
      if (versions.isEmpty()) {
        entries.add(create(listing.revision, entries, index, null));
      } else if (versions.stream().noneMatch(entry -> entry.answersTo(index))) {
        throw new SchemaException(
            "Index "
                + index.name()
                + " of "
                + shape.get()
                + " exists with another definition: "
                + String.join(
                    "; ", index.differencesFrom(versions.get(versions.size() - 1).definition()))
                + ". Give the new one another name, or build it beside the old with"
                + " maintenance().replace() or \"index add --replace\"");
      }
    }
    return entries;
  }

  /**
   * Adds a write-only version beside the one in use, unless the latest already is {@code index}.
   */
  public Listing addVersion(Index index) {
    return change(
        listing -> {
          IndexEntry latest = Iterables.getLast(listing.named(index.name()), null);
          if (latest != null
              && latest.state() != IndexState.DROPPING
              && index.differencesFrom(latest.definition()).isEmpty()) {
            return listing.entries;
          }
          // A version that never became ready gives way.
          List<IndexEntry> entries =
              new ArrayList<>(
                  Lists.transform(
                      listing.entries,
                      entry ->
                          entry.name().equals(index.name())
                                  && entry.state() == IndexState.WRITE_ONLY
                              ? entry.in(IndexState.DROPPING)
                              : entry));
          entries.add(create(listing.revision, entries, index, latest));
          return entries;
        },
        true);
  }

  private IndexEntry create(
      long revision, List<IndexEntry> others, Index index, @Nullable IndexEntry predecessor) {
    if (others.size() >= MAX_INDEXES) {
      throw new SchemaException("A table may have " + MAX_INDEXES + " indexes at most");
    }
    long rank = others.stream().mapToLong(IndexEntry::rank).max().orElse(0) + 1;
    int version = predecessor == null ? 1 : predecessor.version() + 1;
    // A drop that is under way, or was killed, would take the new index's table with it.
    List<String> doomed = Lists.transform(pendingDropNotes(), PendingDrops.Note::table);
    while (doomed.contains(HelperTable.index(shape.get().table(), index.name(), version).name())) {
      version++;
    }
    return IndexEntry.create(
        shape.get(), environment.randomLong(), index, rank, revision + 1, version, predecessor);
  }

  /** In the same step, the versions that they replace start dropping. */
  @CanIgnoreReturnValue
  public Listing markReady(Set<Long> ids) {
    return change(
        listing -> {
          Set<String> names =
              listing.entries.stream()
                  .filter(
                      entry -> ids.contains(entry.id()) && entry.state() == IndexState.WRITE_ONLY)
                  .map(IndexEntry::name)
                  .collect(toImmutableSet());
          return listing.entries.stream()
              .map(
                  entry ->
                      !names.contains(entry.name())
                          ? entry
                          : entry.in(
                              ids.contains(entry.id()) ? IndexState.READY : IndexState.DROPPING))
              .toList();
        },
        false);
  }

  @CanIgnoreReturnValue
  public Listing markDropping(String name) {
    return change(
        listing ->
            listing.entries.stream()
                .map(entry -> entry.name().equals(name) ? entry.in(IndexState.DROPPING) : entry)
                .toList(),
        false);
  }

  @CanIgnoreReturnValue
  public Listing remove(Set<Long> ids) {
    return change(
        listing -> listing.entries.stream().filter(entry -> !ids.contains(entry.id())).toList(),
        false);
  }

  /** {@code edit} must change nothing the second time, since a time-out leaves the outcome open. */
  private Listing change(Function<Listing, List<IndexEntry>> edit, boolean needsTables) {
    Set<HelperTable> ensured = new HashSet<>();
    for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      boolean seenCatalog = ddl.exists(HelperTable.CATALOG) || !ensured.isEmpty();
      CatalogTable.Contents contents =
          seenCatalog ? Futures.await(table::read) : CatalogTable.Contents.EMPTY;
      Listing listing = parse(contents);
      List<IndexEntry> entries = edit.apply(listing);
      Set<HelperTable> tables =
          tablesFor(
              entries.stream().filter(entry -> entry.state() != IndexState.DROPPING).toList());
      if (needsTables && ensured.addAll(tables)) {
        ddl.ensure(tables, shape.get().gcGraceSeconds());
        ddl.awaitOnEveryNode(shape.get().table());
        seen = true;
      }
      if (!seenCatalog) {
        continue;
      }
      if (entries.equals(listing.entries)) {
        return listing;
      } else if (replace(contents, entries, attempt)) {
        return new Listing(listing.revision + 1, entries);
      }
    }
    throw new SchemaException(
        "The catalog of " + shape.get() + " could not be changed in " + MAX_ATTEMPTS + " attempts");
  }

  private boolean replace(CatalogTable.Contents contents, List<IndexEntry> entries, int attempt) {
    return Futures.await(
        () ->
            table
                .replace(contents, tableId, Lists.transform(entries, IndexEntry::toLine))
                .exceptionallyCompose(
                    failure ->
                        RetryingStore.isPassing(failure) && attempt < MAX_ATTEMPTS
                            ? completedFuture(false)
                            : failedFuture(failure))
                .thenCompose(
                    applied ->
                        applied
                            ? completedFuture(true)
                            : environment
                                .jitteredDelay(Duration.ofMillis(30L * attempt))
                                .thenApply(done -> false)));
  }

  private CatalogTable.Contents stored() {
    return ddl.exists(HelperTable.CATALOG)
        ? Futures.await(table::read)
        : CatalogTable.Contents.EMPTY;
  }
}
