package io.widerow.internal.maintenance;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.widerow.config.WiderowListener;
import io.widerow.error.IndexNotReadyException;
import io.widerow.error.InvalidInputException;
import io.widerow.error.WiderowException;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.internal.async.Futures;
import io.widerow.internal.async.Operations;
import io.widerow.internal.catalog.Catalog;
import io.widerow.internal.catalog.IndexEntry;
import io.widerow.internal.catalog.Lease;
import io.widerow.internal.catalog.Listing;
import io.widerow.internal.catalog.PendingDrops;
import io.widerow.internal.cql.Ddl;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.ranges.RangeBalancer;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.Writer;
import io.widerow.internal.write.shared.Lifetimes;
import io.widerow.maintenance.Description;
import io.widerow.maintenance.IndexInfo;
import io.widerow.maintenance.Inspection;
import io.widerow.maintenance.Maintenance;
import io.widerow.maintenance.Report;
import io.widerow.maintenance.TokenRange;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Maintenance of one open table. Builds, drops and audits each have a class of their own. */
public final class TableMaintenance extends Maintenance {
  private static final int MAX_PARALLELISM = 256;
  private static final int MAX_PAGE_SIZE = 10_000;

  private final Supplier<TableShape> shape;
  private final Operations operations;
  private final Catalog catalog;
  private final Lease lease;
  private final Requests requests;
  private final Store store;
  private final Lifetimes lifetimes;
  private final Writer writer;
  private final RangeBalancer balancer;
  private final Build build;
  private final Drop drop;
  private final Truncation truncation;
  private final ScanOptions scanOptions;

  public TableMaintenance(
      Supplier<TableShape> shape,
      Operations operations,
      Catalog catalog,
      Lease lease,
      Requests requests,
      Ddl ddl,
      Store store,
      Lifetimes lifetimes,
      WiderowListener listener,
      Writer writer,
      RangeBalancer balancer) {
    this.balancer = balancer;
    this.shape = shape;
    this.operations = operations;
    this.catalog = catalog;
    this.lease = lease;
    this.requests = requests;
    this.store = store;
    this.lifetimes = lifetimes;
    this.writer = writer;
    CatalogBarrier barrier = new CatalogBarrier(lease, writer);
    truncation = new Truncation(shape.get().table(), catalog, barrier, ddl);
    build = new Build(catalog, lease, barrier, requests, listener, writer, balancer);
    drop = new Drop(shape, catalog, barrier, requests, ddl, store);

    scanOptions = ScanOptions.DEFAULT;
  }

  private TableMaintenance(TableMaintenance base, ScanOptions scanOptions) {
    shape = base.shape;
    operations = base.operations;
    catalog = base.catalog;
    lease = base.lease;
    requests = base.requests;
    store = base.store;
    lifetimes = base.lifetimes;
    writer = base.writer;
    balancer = base.balancer;
    build = base.build;
    drop = base.drop;
    truncation = base.truncation;
    this.scanOptions = scanOptions;
  }

  /** Makes those of {@code entries} that are write-only ready, if there is nothing to backfill. */
  public void markReadyIfTableIsEmpty(List<IndexEntry> entries) {
    List<IndexEntry> waiting =
        entries.stream().filter(entry -> entry.state() == IndexState.WRITE_ONLY).toList();
    if (!waiting.isEmpty()) {
      build.markReadyIfTableIsEmpty(shape.get(), waiting);
      // The versions that went out of use with the table's former rows.
      entries.stream()
          .filter(entry -> entry.state() == IndexState.OUT_OF_USE)
          .forEach(entry -> drop.finish(entry.name(), scanOptions));
    }
  }

  /** Empties the table and its indexes, and indexes what other clients wrote meanwhile. */
  public void truncate() {
    operations.checkWritable();
    markReadyIfTableIsEmpty(truncation.run().entries());
    for (IndexEntry entry : listing().entries()) {
      if (entry.state() == IndexState.WRITE_ONLY) {
        build(entry.name());
      }
    }
  }

  @Override
  public Maintenance withParallelism(int ranges) {
    checkArgument(
        ranges >= 1 && ranges <= MAX_PARALLELISM,
        "Parallelism must be from 1 to %s, not %s",
        MAX_PARALLELISM,
        ranges);
    return new TableMaintenance(
        this, scanOptions.limitedTo(ranges, scanOptions.pageSize(), scanOptions.rowsPerSecond()));
  }

  @Override
  public Maintenance withPageSize(int rows) {
    checkArgument(
        rows >= 1 && rows <= MAX_PAGE_SIZE,
        "The page size must be from 1 to %s, not %s",
        MAX_PAGE_SIZE,
        rows);
    return new TableMaintenance(
        this, scanOptions.limitedTo(scanOptions.parallelism(), rows, scanOptions.rowsPerSecond()));
  }

  @Override
  public Maintenance withRateLimit(int rowsPerSecond) {
    checkArgument(rowsPerSecond > 0, "The rate limit must be positive, not %s", rowsPerSecond);
    return new TableMaintenance(
        this,
        scanOptions.limitedTo(scanOptions.parallelism(), scanOptions.pageSize(), rowsPerSecond));
  }

  @Override
  public Maintenance withProgress(DoubleConsumer listener) {
    return new TableMaintenance(this, scanOptions.reportingTo(requireNonNull(listener)));
  }

  @Override
  public Maintenance within(TokenRange range) {
    return new TableMaintenance(this, scanOptions.within(requireNonNull(range)));
  }

  @Override
  public void check(Index index) {
    catalog.check(index);
  }

  @Override
  public void declare(Index index) {
    operations.checkWritable();
    if (listing().named(index.name()).stream()
        .allMatch(entry -> entry.state() == IndexState.DROPPING)) {
      drop.finish(index.name(), scanOptions.reportingTo(fraction -> {}));
    }
    catalog.declare(List.of(index));
    Futures.await(lease::renew);
  }

  @Override
  public Report build(String name) {
    operations.checkWritable();
    IndexEntry entry = latest(name, listing());
    // One that an older ICU added after this table was opened has no successor yet.
    if (entry.state() == IndexState.OUT_OF_USE || entry.isOutdated()) {
      entry = latest(name, catalog.addVersion(entry.definition()));
    }
    Report report =
        entry.state() == IndexState.READY ? Report.EMPTY : build.run(entry, scanOptions);
    Futures.await(lease::renew);
    drop.finish(name, scanOptions.reportingTo(fraction -> {}));
    return report;
  }

  @Override
  public Report upgrade() {
    Listing listing = listing();
    return listing.entries().stream()
        .filter(IndexEntry::isOutdated)
        .map(IndexEntry::name)
        .distinct()
        .filter(
            name ->
                listing.named(name).stream()
                    .anyMatch(entry -> entry.state() != IndexState.DROPPING))
        .map(this::build)
        .reduce(Report.EMPTY, Report::plus);
  }

  @Override
  public Report replace(Index index) {
    operations.checkWritable();
    catalog.addVersion(index);
    return build(index.name());
  }

  @Override
  public void drop(String name) {
    operations.checkWritable();
    Listing listing = catalog.markDropping(name);
    if (!drop.finish(name, scanOptions) && listing.named(name).isEmpty()) {
      throw unknown(name, listing);
    }
  }

  @Override
  public List<IndexInfo> list() {
    return catalog.list().entrySet().stream()
        .map(
            listed ->
                listed
                    .getValue()
                    .map(unusable -> outOfUse(listed.getKey(), unusable.reason()))
                    .orElseGet(() -> info(listed.getKey())))
        .toList();
  }

  @Override
  public List<String> unfinishedDrops() {
    return Stream.concat(
            listing().entries().stream()
                .filter(entry -> entry.state() == IndexState.DROPPING)
                .map(IndexEntry::name),
            catalog.pendingDropNotes().stream().map(PendingDrops.Note::name))
        .distinct()
        .toList();
  }

  @Override
  public Description describe() {
    List<IndexEntry> entries = listing().entries();
    IndexSet view = view();
    List<Description.Sized> sized = new ArrayList<>();
    for (IndexEntry entry : entries) {
      BoundIndex index = view.byId(entry.id());
      if (index != null) {
        sized.add(
            Sizes.measure(
                requests,
                index,
                info(entry),
                balancer.limits(),
                scanOptions.step(sized.size(), entries.size())));
      }
    }
    return new Description(List.copyOf(sized), catalog.schemaCql(List.of()));
  }

  @Override
  public Report verify(String... names) {
    return new Audit(requests, lease, store, lifetimes, writer, ready(names), false)
        .run(scanOptions);
  }

  @Override
  public Report repair(String... names) {
    operations.checkWritable();
    if (names.length == 0) {
      drop.eraseOutOfUse(scanOptions.reportingTo(fraction -> {}));
    }
    return new Audit(requests, lease, store, lifetimes, writer, ready(names), true)
        .run(scanOptions);
  }

  @Override
  public int rebalance(String... names) {
    operations.checkWritable();
    List<BoundIndex> ranged =
        ready(names).stream().filter(index -> index.placement().isRanged()).toList();
    int moves = 0;
    for (int i = 0; i < ranged.size(); i++) {
      moves +=
          new Rebalance(requests, balancer).run(ranged.get(i), scanOptions.step(i, ranged.size()));
    }
    return moves;
  }

  @Override
  public CompletionStage<Void> reindexAsync(Object... key) {
    return Futures.call(() -> reindexEntity(shape.get().key(key)));
  }

  public CompletableFuture<Void> reindexEntity(EntityKey entity) {
    return operations.limited(
        () -> {
          operations.checkWritable();
          return lease
              .current()
              .thenCompose(
                  view ->
                      writer.repairer().repair(entity, Maps.toMap(view.all(), index -> List.of())));
        });
  }

  @Override
  public Inspection inspect(Object... key) {
    return new Inspector(store, new SnapshotReader(requests, lease, store, lifetimes))
        .inspect(view(), shape.get().key(key));
  }

  private IndexEntry latest(String name, Listing listing) {
    return Streams.findLast(
            listing.named(name).stream().filter(entry -> entry.state() != IndexState.DROPPING))
        .orElseThrow(() -> unknown(name, listing));
  }

  private List<BoundIndex> ready(String... names) {
    List<BoundIndex> ready =
        view().all().stream().filter(index -> index.state() == IndexState.READY).toList();
    for (String name : names) {
      if (ready.stream().noneMatch(index -> index.name().equals(name))) {
        Listing listing = listing();
        throw listing.named(name).isEmpty()
            ? unknown(name, listing)
            : new IndexNotReadyException(
                "Index "
                    + name
                    + " of "
                    + shape.get()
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
        entry.effectiveState(),
        entry.table(),
        entry.effectiveState() == IndexState.WRITE_ONLY
            ? new Checkpoints(requests, shape.get().table(), entry.id()).fraction()
            : 1,
        "");
  }

  private static IndexInfo outOfUse(IndexEntry entry, String reason) {
    return new IndexInfo(
        entry.definition(), entry.version(), IndexState.OUT_OF_USE, entry.table(), 0, reason);
  }

  private WiderowException unknown(String name, Listing listing) {
    return new InvalidInputException(
        "Table "
            + shape.get()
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
    return Futures.await(lease::renew);
  }

  private Listing listing() {
    return Futures.await(catalog::read);
  }
}
