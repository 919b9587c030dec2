package io.widerow.internal.catalog;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.internal.cql.Shapes;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.entity.Values;
import java.util.function.Supplier;

/** The entity table's shape, following the driver's metadata as columns and options change. */
public final class LiveShape implements Supplier<TableShape> {
  private final CqlSession session;
  private TableMetadata metadata;
  private volatile TableShape shape;

  public LiveShape(CqlSession session, TableMetadata metadata) {
    this.session = session;
    this.metadata = metadata;
    shape = Shapes.of(metadata, new Values(session.getContext().getCodecRegistry()), null);
  }

  @Override
  public TableShape get() {
    return shape;
  }

  /** Gives the same instance for as long as nothing has changed. */
  @CanIgnoreReturnValue
  public synchronized TableShape refresh() {
    TableMetadata latest = Shapes.cached(session, shape.keyspace(), shape.table()).orElse(metadata);
    if (!latest.equals(metadata) || !latest.getOptions().equals(metadata.getOptions())) {
      shape = Shapes.of(latest, shape.values(), shape);
      metadata = latest;
    }
    return shape;
  }
}
