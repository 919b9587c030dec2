package io.widerow.internal.catalog;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.config.Options;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.Ddl;
import io.widerow.internal.cql.HelperTable;
import io.widerow.internal.cql.Partitions;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.cql.StateTable;
import io.widerow.internal.index.RangeState;
import io.widerow.internal.index.UnusableIndex;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads and changes the stored indexes of one table. Every listing that it gives or stores has been
 * checked against the schema. Changes block.
 */
public final class Catalog {

  private final CatalogStore store;
  private final Requests requests;
  private final Options options;
  private final Ddl ddl;
  private final PendingDrops pendingDrops;
  private final RangeMaps rangeMaps;
  private final Environment environment;
  private final LiveShape shape;
  private volatile @Nullable Listing lastConfirmed;

  /** A listing as it is stored, and as {@code schema} says that it should be. */
  record Checked(Listing stored, Listing listing, Schema schema) {}

  public Catalog(
      Requests requests, Ddl ddl, Options options, LiveShape shape, @Nullable UUID tableId) {
    this.store = new CatalogStore(requests, ddl, shape.get().table(), tableId);
    this.requests = requests;
    this.options = options;
    this.ddl = ddl;
    this.pendingDrops = new PendingDrops(new StateTable(requests, shape.get().table()));
    this.rangeMaps = new RangeMaps(requests, shape.get().table());
    this.environment = requests.environment();
    this.shape = shape;
  }

  /** Empty where no table of the keyspace has been opened for writing. */
  public CompletableFuture<Listing> read() {
    return readChecked().thenApply(Checked::listing);
  }

  CompletableFuture<Checked> readChecked() {
    return store.read().thenCompose(this::checked);
  }

  /**
   * A difference is confirmed against a schema that all nodes agree on, because another client may
   * have indexed a column of which this one has not heard yet.
   */
  private CompletableFuture<Checked> checked(Listing stored) {
    Function<Schema, Checked> check =
        schema -> new Checked(stored, new SchemaCheck(schema, stored).result(), schema);
    return shape
        .refresh()
        .thenApply(check)
        .thenCompose(
            first ->
                first.listing.equals(stored) || first.listing.equals(lastConfirmed)
                    ? completedFuture(first)
                    : shape
                        .reload()
                        .thenApply(check)
                        .thenApply(
                            confirmed -> {
                              lastConfirmed = confirmed.listing;
                              return confirmed;
                            }));
  }

  /** Stores what changes to the schema have done to the indexes. */
  @CanIgnoreReturnValue
  public Listing storeSchemaChanges() {
    return change(Listing::entries);
  }

  /** Refuses a definition that does not fit the table. Changes nothing. */
  public void check(Index index) {
    versions(Futures.await(shape::refresh)).check(index);
  }

  /** The stored indexes, each with why it is out of use if it is. */
  public Map<IndexEntry, Optional<UnusableIndex>> list() {
    Checked checked = Futures.await(this::readChecked);
    return Maps.toMap(
        checked.listing.entries(), entry -> Optional.ofNullable(entry.unusable(checked.schema)));
  }

  public PendingDrops pendingDrops() {
    return pendingDrops;
  }

  public List<PendingDrops.Note> pendingDropNotes() {
    return ddl.exists(HelperTable.STATE) ? pendingDrops.read() : List.of();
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
    Checked checked = Futures.await(this::readChecked);
    return tablesFor(withDeclared(checked.listing, versions(checked.schema), indexes).entries())
        .stream()
        .map(helper -> helper.createCql(shape.get().keyspace(), shape.get().gcGraceSeconds()))
        .toList();
  }

  /**
   * Prepares the catalog for a writing client: stores the consistency levels, upgrades what an
   * older format or Unicode version left, and declares {@code indexes}.
   */
  public Listing open(List<Index> indexes) {
    return changeWithTables(
        (stored, versions) -> {
          Listing upgraded =
              stored
                  .with(
                      FormatUpgrade.entriesOf(
                          stored,
                          environment::randomLong,
                          Suppliers.memoize(this::initialFloor)::get))
                  .withLevels(requests.levels(), options.replacesConsistency(), options.lease());
          requireNonNull(upgraded.levels()).check(requests.replication());
          Listing fenced =
              upgraded.equals(stored) ? stored : upgraded.withFence(stored.revision() + 1);
          return withDeclared(fenced, versions, indexes);
        });
  }

  RangeMaps rangeMaps() {
    return rangeMaps;
  }

  /** Deletes the range map of an index that has left the catalog. */
  public void removeRangeMap(long index) {
    Futures.await(() -> rangeMaps.removeAll(index));
  }

  /**
   * Changes the state of an index's ranges if it is {@code expected}; tells if it is now {@code
   * next}.
   */
  boolean changeRanges(long index, RangeState expected, RangeState next) {
    Listing result =
        store.change(
            listing ->
                listing.entries().stream().anyMatch(entry -> entry.id() == index)
                        && listing.ranges().getOrDefault(index, RangeState.INITIAL).equals(expected)
                    ? listing.withRanges(index, next)
                    : listing);
    return next.equals(result.ranges().get(index));
  }

  /** Tells later clients that the leases from before {@code fence} have been waited out. */
  public void liftFence(long fence) {
    store.change(listing -> listing.fence() == fence ? listing.withFence(0) : listing);
  }

  /**
   * Adds, as write-only, those that the catalog lacks, and refuses one that it has in another form.
   */
  public Listing declare(List<Index> indexes) {
    return changeWithTables((listing, versions) -> withDeclared(listing, versions, indexes));
  }

  /** On an empty table, as after it was created again, an index that is out of use starts anew. */
  private Listing withDeclared(Listing listing, IndexVersions versions, List<Index> indexes) {
    boolean restarts =
        listing.entries().stream().anyMatch(entry -> entry.state() == IndexState.OUT_OF_USE)
            && isTableEmpty();
    Listing result = listing;
    for (Index index : indexes) {
      result = versions.declare(restarts ? versions.restart(result, index) : result, index);
    }
    return result;
  }

  /**
   * Adds a write-only version beside the one in use, unless the latest already is {@code index}.
   */
  @CanIgnoreReturnValue
  public Listing addVersion(Index index) {
    return changeWithTables((listing, versions) -> versions.replace(listing, index));
  }

  /** Stops writers from keeping any index. */
  public Listing markAllOutOfUse(String reason) {
    return change(
        listing -> listing.entries().stream().map(entry -> entry.outOfUse(reason)).toList());
  }

  /** Once their tables are empty, swaps the indexes that are out of use for new versions. */
  public Listing restartEmptied() {
    return changeWithTables(
        (listing, versions) -> {
          Listing result = listing;
          for (IndexEntry entry : listing.entries()) {
            if (entry.equals(Iterables.getLast(listing.named(entry.name())))) {
              result = versions.restart(result, entry.definition());
            }
          }
          // One whose table the new version has taken over leaves nothing to drop.
          List<IndexEntry> entries = new ArrayList<>(result.entries());
          for (IndexEntry entry : listing.entries()) {
            IndexEntry latest = requireNonNull(Iterables.getLast(result.named(entry.name())));
            if (entry.outOfUse() != null
                && latest.outOfUse() == null
                && latest.table().equals(entry.table())) {
              entries.remove(entry);
            }
          }
          return result.with(entries);
        });
  }

  private IndexVersions versions(Schema schema) {
    return new IndexVersions(
        schema,
        environment::randomLong,
        Suppliers.memoize(this::initialFloor),
        Suppliers.memoize(() -> Lists.transform(pendingDropNotes(), PendingDrops.Note::table)));
  }

  private boolean isTableEmpty() {
    return Futures.await(() -> Partitions.isTableEmpty(requests, shape.get()));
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
    boolean unused = longest.isZero() && isTableEmpty();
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

  @CanIgnoreReturnValue
  private Listing change(Function<Listing, List<IndexEntry>> edit) {
    return store.change(
        stored -> stored.with(edit.apply(Futures.await(() -> checked(stored)).listing)));
  }

  /** Creates the helper tables that the result needs before it is stored. */
  private Listing changeWithTables(BiFunction<Listing, IndexVersions, Listing> edit) {
    Set<HelperTable> ensured = new HashSet<>();
    return store.change(
        stored -> {
          Checked checked = Futures.await(() -> checked(stored));
          Listing listing = edit.apply(checked.listing, versions(checked.schema));
          Set<HelperTable> tables =
              tablesFor(
                  listing.entries().stream()
                      .filter(
                          entry -> entry.state() != IndexState.DROPPING && entry.outOfUse() == null)
                      .toList());
          // No index in use needs a damaged one, and the others must still be listed and dropped.
          tables.removeIf(
              helper ->
                  (helper.kind() == HelperTable.Kind.INDEX
                          || helper.kind() == HelperTable.Kind.LEDGER)
                      && checked.schema.isDamaged(helper));
          if (ensured.addAll(tables)) {
            ddl.ensure(tables, shape.get().gcGraceSeconds());
            ddl.awaitOnEveryNode(shape.get().table());
          }
          return withBaselines(listing);
        });
  }

  /** Notes the schema in new entries, now that their tables exist, and in those of format 1. */
  private Listing withBaselines(Listing listing) {
    if (listing.entries().stream().noneMatch(IndexEntry::needsBaseline)) {
      return listing;
    }
    long time = Futures.await(shape::serverTime);
    Schema schema = Futures.await(shape::refresh);
    return listing.with(
        listing.entries().stream()
            .map(entry -> entry.needsBaseline() ? entry.withBaseline(schema, time) : entry)
            .toList());
  }
}
