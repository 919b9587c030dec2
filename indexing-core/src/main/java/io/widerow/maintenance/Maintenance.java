package io.widerow.maintenance;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.error.IndexNotReadyException;
import io.widerow.error.InvalidInputException;
import io.widerow.error.WiderowException;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.internal.async.Futures;
import io.widerow.internal.catalog.Catalog;
import io.widerow.internal.catalog.IndexEntry;
import io.widerow.internal.catalog.PendingDrops;
import io.widerow.internal.engine.Engine;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexSet;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;

/**
 * Adds, checks, mends and drops the indexes of a live table. Immutable and thread-safe. Its methods
 * block, are safe under traffic, and can be called again after a failure, an interrupt or a kill.
 */
public final class Maintenance {
  private static final int MAX_PARALLELISM = 256;
  private static final int MAX_PAGE_SIZE = 10_000;

  private final Engine engine;
  private final ScanOptions pace;

  /** For the library's own use; call {@code IndexedTable.maintenance()}. */
  public Maintenance(Engine engine) {
    this(engine, ScanOptions.DEFAULT);
  }

  private Maintenance(Engine engine, ScanOptions pace) {
    this.engine = engine;
    this.pace = pace;
  }

  /** A view that scans this many token ranges at a time. The default is 4. */
  public Maintenance withParallelism(int ranges) {
    checkArgument(
        ranges >= 1 && ranges <= MAX_PARALLELISM,
        "Parallelism must be from 1 to %s, not %s",
        MAX_PARALLELISM,
        ranges);
    return new Maintenance(engine, pace.limitedTo(ranges, pace.pageSize(), pace.rowsPerSecond()));
  }

  /** A view that holds this many rows of each range at a time. The default is 500. */
  public Maintenance withPageSize(int rows) {
    checkArgument(
        rows >= 1 && rows <= MAX_PAGE_SIZE,
        "The page size must be from 1 to %s, not %s",
        MAX_PAGE_SIZE,
        rows);
    return new Maintenance(engine, pace.limitedTo(pace.parallelism(), rows, pace.rowsPerSecond()));
  }

  /** A view that scans at most this many rows a second. By default there is no limit. */
  public Maintenance withRateLimit(int rowsPerSecond) {
    checkArgument(rowsPerSecond > 0, "The rate limit must be positive, not %s", rowsPerSecond);
    return new Maintenance(
        engine, pace.limitedTo(pace.parallelism(), pace.pageSize(), rowsPerSecond));
  }

  /** A view that tells the share done, from 0 to 1: one call at a time, on no driver thread. */
  public Maintenance withProgress(DoubleConsumer listener) {
    return new Maintenance(engine, pace.reportingTo(requireNonNull(listener)));
  }

  /** A view that builds, verifies and repairs one range, so that processes can share the work. */
  public Maintenance within(TokenRange range) {
    return new Maintenance(engine, pace.within(requireNonNull(range)));
  }

  /**
   * Writes nothing.
   *
   * @throws io.widerow.error.SchemaException if the table cannot have such an index
   */
  public void check(Index index) {
    engine.catalog().check(index);
  }

  /**
   * Puts the index in the catalog, write-only, unless it is there. Running writers learn of it
   * within their lease.
   *
   * @throws io.widerow.error.SchemaException if an index of that name has another definition
   */
  public void declare(Index index) {
    engine.checkWritable();
    if (catalog().named(index.name()).stream()
        .allMatch(entry -> entry.state() == IndexState.DROPPING)) {
      new Drop(engine, pace.reportingTo(fraction -> {})).finish(index.name());
    }
    engine.catalog().declare(List.of(index));
    Futures.await(engine.lease()::renew);
  }

  /** {@link #declare} and then {@link #build}. */
  @CanIgnoreReturnValue
  public Report add(Index index) {
    declare(index);
    return build(index.name());
  }

  /**
   * Waits until every writer knows of the index, backfills what no earlier call has, and makes it
   * ready if that completes the table. Then drops the version that it replaces, if any. An entity
   * too big to index is reported and left out. On a ready index it scans nothing.
   *
   * @throws DuplicatesException if the index is unique and entities share a value
   */
  @CanIgnoreReturnValue
  public Report build(String name) {
    engine.checkWritable();
    Catalog.Listing listing = catalog();
    IndexEntry entry =
        Streams.findLast(
                listing.named(name).stream()
                    .filter(version -> version.state() != IndexState.DROPPING))
            .orElseThrow(() -> unknown(name, listing));
    Report report =
        entry.state() == IndexState.READY ? Report.EMPTY : new Build(engine, entry, pace).run();
    Futures.await(engine.lease()::renew);
    new Drop(engine, pace.reportingTo(fraction -> {})).finish(name);
    return report;
  }

  /**
   * Builds a new definition beside the index of the same name, which serves queries until the two
   * are swapped. Applications that still declare the old definition go on working.
   */
  @CanIgnoreReturnValue
  public Report replace(Index index) {
    engine.checkWritable();
    engine.catalog().addVersion(index);
    return build(index.name());
  }

  /**
   * Stops queries and then writes of the index, waiting out other clients' leases for each, and
   * removes its rows and ledger cells. An application that still declares it adds it again.
   */
  public void drop(String name) {
    engine.checkWritable();
    Catalog.Listing listing = engine.catalog().markDropping(name);
    if (!new Drop(engine, pace).finish(name) && listing.named(name).isEmpty()) {
      throw unknown(name, listing);
    }
  }

  /** Every version of every index, oldest first. Scans nothing. */
  public List<IndexInfo> list() {
    return catalog().entries().stream().map(this::info).toList();
  }

  /** The names of the indexes whose drop was begun and not finished. */
  public List<String> unfinishedDrops() {
    return Stream.concat(
            catalog().entries().stream()
                .filter(entry -> entry.state() == IndexState.DROPPING)
                .map(IndexEntry::name),
            engine.catalog().pendingDropNotes().stream().map(PendingDrops.Note::name))
        .distinct()
        .toList();
  }

  /** {@link #list}, with the CQL and the largest partitions. Scans every index. */
  public Description describe() {
    List<IndexEntry> entries = catalog().entries();
    IndexSet view = view();
    List<Description.Sized> sized = new ArrayList<>();
    for (IndexEntry entry : entries) {
      BoundIndex index = view.byId(entry.id());
      if (index != null) {
        sized.add(
            Sizes.measure(engine, index, info(entry), pace.step(sized.size(), entries.size())));
      }
    }
    return new Description(List.copyOf(sized), engine.catalog().schemaCql(List.of()));
  }

  /** Compares the named indexes, or all that are ready, with the table. Writes nothing. */
  public Report verify(String... names) {
    return new Audit(engine, ready(names), false).run(pace);
  }

  /**
   * Verifies, and mends what it finds. Reports what it found; one mend can cure several findings.
   */
  @CanIgnoreReturnValue
  public Report repair(String... names) {
    engine.checkWritable();
    return new Audit(engine, ready(names), true).run(pace);
  }

  /** Brings every index in line with one entity, after a write that bypassed the library. */
  public void reindex(Object... key) {
    Futures.await(() -> reindexAsync(key));
  }

  public CompletionStage<Void> reindexAsync(Object... key) {
    return Futures.call(() -> engine.reindex(engine.shape().key(key)));
  }

  /** The entity's row, its ledger and its index rows. Writes nothing. */
  public Inspection inspect(Object... key) {
    return Inspector.inspect(engine, view(), engine.shape().key(key));
  }

  private List<BoundIndex> ready(String... names) {
    List<BoundIndex> ready =
        view().all().stream().filter(index -> index.state() == IndexState.READY).toList();
    for (String name : names) {
      if (ready.stream().noneMatch(index -> index.name().equals(name))) {
        Catalog.Listing listing = catalog();
        throw listing.named(name).isEmpty()
            ? unknown(name, listing)
            : new IndexNotReadyException(
                "Index "
                    + name
                    + " of "
                    + engine.shape()
                    + " is not ready, so it cannot be compared with the table");
      }
    }
    return ready.stream()
        .filter(index -> names.length == 0 || List.of(names).contains(index.name()))
        .toList();
  }

  private IndexInfo info(IndexEntry entry) {
    return new IndexInfo(
        entry.definition(),
        entry.version(),
        entry.state(),
        entry.table(),
        entry.state() == IndexState.WRITE_ONLY
            ? new Checkpoints(engine, entry.id()).fraction()
            : 1);
  }

  private WiderowException unknown(String name, Catalog.Listing listing) {
    return new InvalidInputException(
        "Table "
            + engine.shape()
            + " has no index "
            + name
            + "; it has "
            + listing.entries().stream()
                .filter(entry -> entry.state() != IndexState.DROPPING)
                .map(IndexEntry::name)
                .distinct()
                .toList());
  }

  private IndexSet view() {
    return Futures.await(engine.lease()::renew);
  }

  private Catalog.Listing catalog() {
    return Futures.await(engine.catalog()::read);
  }
}
