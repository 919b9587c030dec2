package io.widerow.internal.catalog;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.config.Options;
import io.widerow.error.SchemaException;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.Ddl;
import io.widerow.internal.cql.HelperTable;
import io.widerow.internal.cql.Partitions;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.cql.StateTable;
import io.widerow.internal.entity.Names;
import io.widerow.internal.entity.TableShape;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads and changes the stored indexes of one table. Changes block. */
public final class Catalog {

  private static final int MAX_INDEXES = 200;

  private final CatalogStore store;
  private final Requests requests;
  private final Options options;
  private final Ddl ddl;
  private final PendingDrops pendingDrops;
  private final Environment environment;
  private final Supplier<TableShape> shape;
  private final @Nullable UUID tableId;

  public Catalog(
      Requests requests,
      Ddl ddl,
      Options options,
      Supplier<TableShape> shape,
      @Nullable UUID tableId) {
    this.store = new CatalogStore(requests, ddl, shape.get().table(), tableId);
    this.requests = requests;
    this.options = options;
    this.ddl = ddl;
    this.pendingDrops = new PendingDrops(new StateTable(requests, shape.get().table()));
    this.environment = requests.environment();
    this.shape = shape;
    this.tableId = tableId;
  }

  /** Empty where no table of the keyspace has been opened for writing. */
  public CompletableFuture<Listing> read() {
    return store.read().thenApply(this::ofThisTable);
  }

  /** Refuses a definition that does not fit the table. Changes nothing. */
  public void check(Index index) {
    IndexEntry.create(shape.get(), 0, index, 0, 0, 1, 0, null);
  }

  public PendingDrops pendingDrops() {
    return pendingDrops;
  }

  public List<PendingDrops.Note> pendingDropNotes() {
    return ddl.exists(HelperTable.STATE) ? pendingDrops.read() : List.of();
  }

  private Listing ofThisTable(Listing listing) {
    List<IndexEntry> entries = listing.entries();
    if (!entries.isEmpty() && !Objects.equals(listing.tableId(), tableId)) {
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
    return listing;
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
    return tablesFor(withDeclared(Futures.await(this::read), indexes)).stream()
        .map(helper -> helper.createCql(shape.get().keyspace(), shape.get().gcGraceSeconds()))
        .toList();
  }

  /**
   * Prepares the catalog for a writing client: stores the consistency levels, upgrades what an
   * older format or Unicode version left, and declares {@code indexes}.
   */
  public Listing open(List<Index> indexes) {
    return changeWithTables(
        stored -> {
          Listing upgraded =
              stored
                  .with(
                      FormatUpgrade.entriesOf(
                          stored,
                          environment::randomLong,
                          Suppliers.memoize(this::initialFloor)::get))
                  .withLevels(requests.levels(), options.replacesConsistency());
          requireNonNull(upgraded.levels()).check(requests.replication());
          Listing fenced =
              upgraded.equals(stored) ? stored : upgraded.withFence(stored.revision() + 1);
          return fenced.with(withDeclared(fenced, indexes));
        });
  }

  /** Tells later clients that the leases from before {@code fence} have been waited out. */
  public void liftFence(long fence) {
    store.change(listing -> listing.fence() == fence ? listing.withFence(0) : listing);
  }

  /**
   * Adds, as write-only, those that the catalog lacks, and refuses one that it has in another form.
   */
  public Listing declare(List<Index> indexes) {
    return changeWithTables(listing -> listing.with(withDeclared(listing, indexes)));
  }

  private List<IndexEntry> withDeclared(Listing listing, List<Index> indexes) {
    List<IndexEntry> entries = new ArrayList<>(listing.entries());
    for (Index index : indexes) {
      List<IndexEntry> versions = listing.with(entries).named(index.name());
      if (versions.isEmpty()) {
        entries.add(create(listing.revision(), entries, index, null));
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
    return changeWithTables(
        listing -> {
          IndexEntry latest = Iterables.getLast(listing.named(index.name()), null);
          if (latest != null
              && latest.state() != IndexState.DROPPING
              && index.differencesFrom(latest.definition()).isEmpty()) {
            return listing;
          }
          // A version that never became ready gives way.
          List<IndexEntry> entries =
              new ArrayList<>(
                  Lists.transform(
                      listing.entries(),
                      entry ->
                          entry.name().equals(index.name())
                                  && entry.state() == IndexState.WRITE_ONLY
                              ? entry.in(IndexState.DROPPING)
                              : entry));
          entries.add(create(listing.revision(), entries, index, latest));
          return listing.with(entries);
        });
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
        shape.get(),
        environment.randomLong(),
        index,
        rank,
        revision + 1,
        version,
        initialFloor(),
        predecessor);
  }

  /** Writers that do not know of a change made now go on until their leases end. */
  private long initialFloor() {
    Duration longest =
        ddl.exists(HelperTable.STATE)
            ? Futures.await(
                () ->
                    new LeaseTable(requests, shape.get().table())
                        .longestBefore(Long.MAX_VALUE, null))
            : Duration.ZERO;
    boolean unused =
        longest.isZero() && Futures.await(() -> Partitions.isTableEmpty(requests, shape.get()));
    // Writes below the floor cost more, so a table that nobody has written gets no margin.
    return environment.nowMicros()
        + (unused ? 0 : TimeUnit.MICROSECONDS.convert(longest.plus(options.ttlMargin())));
  }

  /** In the same step, the versions that they replace start dropping. */
  @CanIgnoreReturnValue
  public Listing markReady(Set<Long> ids) {
    return change(
        listing -> {
          Set<String> names =
              listing.entries().stream()
                  .filter(
                      entry -> ids.contains(entry.id()) && entry.state() == IndexState.WRITE_ONLY)
                  .map(IndexEntry::name)
                  .collect(toImmutableSet());
          return listing.entries().stream()
              .map(
                  entry ->
                      !names.contains(entry.name())
                          ? entry
                          : entry.in(
                              ids.contains(entry.id()) ? IndexState.READY : IndexState.DROPPING))
              .toList();
        });
  }

  @CanIgnoreReturnValue
  public Listing markDropping(String name) {
    return change(
        listing ->
            listing.entries().stream()
                .map(entry -> entry.name().equals(name) ? entry.in(IndexState.DROPPING) : entry)
                .toList());
  }

  @CanIgnoreReturnValue
  public Listing remove(Set<Long> ids) {
    return change(
        listing -> listing.entries().stream().filter(entry -> !ids.contains(entry.id())).toList());
  }

  private Listing change(Function<Listing, List<IndexEntry>> edit) {
    return store.change(listing -> listing.with(edit.apply(ofThisTable(listing))));
  }

  /** Creates the helper tables that the result needs before it is stored. */
  private Listing changeWithTables(UnaryOperator<Listing> edit) {
    Set<HelperTable> ensured = new HashSet<>();
    return store.change(
        stored -> {
          Listing listing = edit.apply(ofThisTable(stored));
          Set<HelperTable> tables =
              tablesFor(
                  listing.entries().stream()
                      .filter(entry -> entry.state() != IndexState.DROPPING)
                      .toList());
          if (ensured.addAll(tables)) {
            ddl.ensure(tables, shape.get().gcGraceSeconds());
            ddl.awaitOnEveryNode(shape.get().table());
          }
          return listing;
        });
  }
}
