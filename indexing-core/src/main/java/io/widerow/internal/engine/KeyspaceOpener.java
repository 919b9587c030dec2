package io.widerow.internal.engine;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.config.Options;
import io.widerow.error.SchemaException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.catalog.UnindexedLease;
import io.widerow.internal.cql.Ddl;
import io.widerow.internal.cql.HelperTable;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.entity.Values;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Opens the tables of one keyspace by name, for a client that declares no indexes. */
public final class KeyspaceOpener {
  private final CqlSession session;
  private final Options options;
  private final LongSupplier timestamps;
  private final String keyspace;
  private final Ddl ddl;
  private final Requests requests;
  private CompletableFuture<Void> restoring = Futures.done();

  /** Blocks until the keyspace has the tables that hold the catalog and the leases. */
  public KeyspaceOpener(CqlSession session, Options options, LongSupplier timestamps, String name) {
    this.session = session;
    this.options = options;
    this.timestamps = timestamps;
    keyspace = exactName(session, name);
    TableShape catalog =
        new TableShape(
            keyspace,
            HelperTable.CATALOG.name(),
            List.of(),
            0,
            0,
            new Values(session.getContext().getCodecRegistry()));
    TableWiring wiring = new TableWiring(session, options, () -> catalog, false);
    ddl = wiring.ddl;
    requests = wiring.requests;
    ensureCatalog();
  }

  private void ensureCatalog() {
    ddl.ensure(
        List.of(HelperTable.CATALOG, HelperTable.STATE), HelperTable.DEFAULT_GC_GRACE_SECONDS);
  }

  /** Creates the catalog again, for a keyspace that was dropped or emptied of its tables. */
  public synchronized CompletableFuture<Void> restoreCatalog() {
    if (restoring.isDone()) {
      restoring =
          session
              .refreshSchemaAsync()
              .thenRunAsync(this::ensureCatalog, Futures.THREADS)
              .toCompletableFuture();
    }
    return restoring;
  }

  /** As for a table: the exact name, or else the unquoted one. */
  private static String exactName(CqlSession session, String name) {
    Predicate<String> exists =
        candidate ->
            session.getMetadata().getKeyspace(CqlIdentifier.fromInternal(candidate)).isPresent();
    if (!exists.test(name)) {
      session.refreshSchema();
    }
    return Stream.of(name, name.toLowerCase(Locale.ROOT))
        .filter(exists)
        .findFirst()
        .orElseThrow(
            () ->
                new SchemaException(
                    "There is no keyspace "
                        + name
                        + ", or the driver's advanced.metadata.schema settings hide it"));
  }

  public Options options() {
    return options;
  }

  public String keyspace() {
    return keyspace;
  }

  public UnindexedLease leaseWhileUnindexed(String table) {
    return new UnindexedLease(requests, table, options.lease());
  }

  /** Blocks. */
  public Engine open(String table) {
    return new TableOpener(session, options, timestamps, keyspace, table).open(List.of());
  }
}
