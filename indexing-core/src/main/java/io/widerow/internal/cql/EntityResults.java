package io.widerow.internal.cql;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.google.common.collect.MapMaker;
import io.widerow.internal.entity.EntityKey;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Consumer;

/**
 * Hands the driver's result of an entity write to a caller that has to return it. The protocols in
 * between know no CQL, so a write is recognised by the identity of its key.
 */
public final class EntityResults {
  private final ConcurrentMap<EntityKey, Consumer<AsyncResultSet>> waiting =
      new MapMaker().weakKeys().makeMap();

  EntityResults() {}

  /** {@code receiver} gets the result before the write is answered, unless it fails. */
  public void expect(EntityKey key, Consumer<AsyncResultSet> receiver) {
    waiting.put(key, receiver);
  }

  void deliver(EntityKey key, AsyncResultSet result) {
    Consumer<AsyncResultSet> receiver = waiting.isEmpty() ? null : waiting.remove(key);
    if (receiver != null) {
      receiver.accept(result);
    }
  }
}
