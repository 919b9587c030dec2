package io.widerow.internal.engine;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import io.widerow.config.Options;
import io.widerow.index.Index;
import io.widerow.internal.async.Futures;
import io.widerow.internal.async.Operations;
import io.widerow.internal.catalog.Catalog;
import io.widerow.internal.catalog.Lease;
import io.widerow.internal.catalog.LiveShape;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.cql.Shapes;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.maintenance.TableMaintenance;
import io.widerow.internal.write.WriteContext;
import io.widerow.internal.write.Writer;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * An entity table that has been found in the schema. Nothing is created or leased until it opens.
 */
public final class TableOpener {
  private final LiveShape shape;
  private final TableWiring wiring;
  private final Catalog catalog;
  private final LongSupplier timestamps;

  public TableOpener(
      CqlSession session, Options options, LongSupplier timestamps, String keyspace, String table) {
    TableMetadata metadata = Shapes.find(session, keyspace, table);
    this.timestamps = timestamps;
    shape = new LiveShape(session, metadata);
    wiring = new TableWiring(session, options, shape, true);
    catalog = new Catalog(wiring.requests, wiring.ddl, shape, metadata.getId().orElse(null));
  }

  public TableShape shape() {
    return shape.get();
  }

  public List<String> schemaCql(List<Index> indexes) {
    return catalog.schemaCql(indexes);
  }

  /** Creates nothing and stores no lease. */
  public Engine openReadOnly() {
    return start(0, false);
  }

  /** Blocks until the helper tables exist and the indexes are in the catalog. */
  public Engine open(List<Index> indexes) {
    Catalog.Listing listing = catalog.declare(indexes);
    Engine engine = start(listing.revision(), true);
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

  private Engine start(long revision, boolean writable) {
    Options options = wiring.options;
    Requests requests = wiring.requests;
    Lease lease = new Lease(requests, catalog, shape, options.lease(), revision, writable);
    Operations operations = new Operations(shape().toString(), options, writable);
    WriteContext context = new WriteContext(wiring.store, requests.environment(), options);
    Writer writer = new Writer(context, lease);
    Engine engine =
        new Engine(
            shape,
            options,
            operations,
            timestamps,
            requests,
            writer,
            writable ? writer.finder() : wiring.readOnlyFinder(lease),
            new TableMaintenance(
                shape, operations, catalog, lease, requests, wiring.ddl, context, writer),
            new Shutdown(shape().toString(), requests.session(), operations, writer, lease));
    try {
      Futures.await(lease::start);
      return engine;
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }
}
