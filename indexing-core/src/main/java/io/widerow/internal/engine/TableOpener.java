package io.widerow.internal.engine;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.config.Options;
import io.widerow.index.Index;
import io.widerow.internal.async.Futures;
import io.widerow.internal.async.Operations;
import io.widerow.internal.catalog.Catalog;
import io.widerow.internal.catalog.Lease;
import io.widerow.internal.catalog.Listing;
import io.widerow.internal.catalog.LiveShape;
import io.widerow.internal.catalog.StoredRanges;
import io.widerow.internal.cql.ConsistencyLevels;
import io.widerow.internal.cql.CqlRangeRows;
import io.widerow.internal.cql.CqlTableReader;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.cql.Shapes;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.maintenance.TableMaintenance;
import io.widerow.internal.ranges.BackgroundMoves;
import io.widerow.internal.ranges.PartitionPager;
import io.widerow.internal.ranges.RangeBalancer;
import io.widerow.internal.ranges.RangeLimits;
import io.widerow.internal.ranges.WriteSampler;
import io.widerow.internal.read.Finder;
import io.widerow.internal.read.StaleRows;
import io.widerow.internal.store.RoutingStore;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.Writer;
import io.widerow.internal.write.shared.Lifetimes;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * An entity table that has been found in the schema. Nothing is created or leased until it opens.
 */
public final class TableOpener {
  private final LiveShape shape;
  private final TableWiring wiring;
  private final @Nullable UUID tableId;
  private final LongSupplier timestamps;
  private Function<TableShape, @Nullable Engine> lender = table -> null;

  public TableOpener(
      CqlSession session, Options options, LongSupplier timestamps, String keyspace, String table) {
    TableMetadata metadata = Shapes.find(session, keyspace, table);
    this.timestamps = timestamps;
    shape = new LiveShape(session, metadata);
    wiring = new TableWiring(session, options, shape, true);
    tableId = metadata.getId().orElse(null);
  }

  /** Has {@link #open} borrow an engine, where {@code lender} gives one, rather than start one. */
  @CanIgnoreReturnValue
  public TableOpener borrowingFrom(Function<TableShape, @Nullable Engine> lender) {
    this.lender = lender;
    return this;
  }

  public TableShape shape() {
    return shape.get();
  }

  public List<String> schemaCql(List<Index> indexes) {
    return catalog(wiring.requests).schemaCql(indexes);
  }

  /** Creates nothing and stores no lease. */
  public Engine openReadOnly() {
    return start(Futures.await(catalog(wiring.requests)::read), false);
  }

  /** Blocks until the helper tables exist and the indexes are in the catalog. */
  public Engine open(List<Index> indexes) {
    Listing listing = catalog(wiring.requests).open(indexes);
    Engine engine =
        Objects.requireNonNullElseGet(lender.apply(shape()), () -> start(listing, true));
    try {
      engine
          .maintenance()
          .markReadyIfTableIsEmpty(
              indexes.stream().flatMap(index -> listing.named(index.name()).stream()).toList());
      return engine;
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  private Catalog catalog(Requests requests) {
    return new Catalog(requests, wiring.ddl, wiring.options, shape, tableId);
  }

  private Engine start(Listing listing, boolean writable) {
    Options options = wiring.options;
    ConsistencyLevels levels = wiring.levelsOf(listing);
    Requests requests = wiring.requests.at(writable ? levels.forWriters() : levels);
    Catalog catalog = catalog(requests);
    Lease lease =
        new Lease(requests, catalog, shape, levels, options.lease(), listing.revision(), writable);
    WriteSampler sampler = new WriteSampler(new RangeLimits(options.maxPartitionRows()));
    Store unrouted = wiring.storeAt(requests.levels(), sampler::onTombstones);
    boolean movesRanges = writable && options.movesRanges();
    Store store =
        new RoutingStore(unrouted, lease, movesRanges ? sampler::onWrite : mutations -> {});
    RangeBalancer balancer =
        new RangeBalancer(
            new StoredRanges(catalog, lease, requests.environment()),
            new PartitionPager(
                new CqlRangeRows(requests), requests.environment(), options.moveRate()),
            unrouted,
            sampler,
            options);
    Operations operations = new Operations(shape().toString(), options, writable);
    Lifetimes lifetimes = new Lifetimes(requests.environment(), options.ttlMargin());
    Writer writer = new Writer(store, lifetimes, options, lease);
    Finder finder =
        new Finder(
            levels.equals(requests.levels())
                ? store
                : new RoutingStore(
                    wiring.storeAt(levels, sampler::onTombstones), lease, mutations -> {}),
            new CqlTableReader(wiring.requests.at(levels), shape),
            lease,
            writable ? writer.finder().staleRows() : StaleRows.IGNORED,
            options.listener());
    Engine engine =
        new Engine(
            shape,
            options,
            operations,
            timestamps,
            requests,
            lease,
            writer,
            new OutdatedUniqueCheck(listing, lease, requests, writer),
            finder,
            new TableMaintenance(
                shape,
                operations,
                catalog,
                lease,
                requests,
                wiring.ddl,
                store,
                lifetimes,
                options.listener(),
                writer,
                balancer),
            new Shutdown(shape().toString(), requests.session(), operations, lease));
    try {
      Futures.await(lease::start);
      if (writable && listing.fence() != 0) {
        // Writers of an older format, Unicode version or levels stop when their leases end.
        Futures.await(() -> lease.outlastOthers(listing.fence()));
        catalog.liftFence(listing.fence());
      }
      if (movesRanges) {
        new BackgroundMoves(
                balancer, () -> !operations.isClosed() && !requests.session().isClosed())
            .start();
      }
      return engine;
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }
}
