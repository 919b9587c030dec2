package io.widerow.internal.maintenance;

import io.widerow.internal.async.Futures;
import io.widerow.internal.catalog.Lease;
import io.widerow.internal.write.Writer;
import java.util.List;

/** Waits until a change to the catalog has reached every writer. */
record CatalogBarrier(Lease lease, Writer writer) {
  /** Blocks until every client, this one too, writes by a view of at least {@code revision}. */
  void awaitWriters(long revision) {
    Futures.await(
        () ->
            lease
                .renew()
                .thenCompose(
                    view -> Futures.all(List.of(writer.flush(), lease.outlastOthers(revision)))));
  }
}
