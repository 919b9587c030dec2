package io.widerow.internal.engine;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.config.Options;
import io.widerow.internal.async.Environment;
import io.widerow.internal.cql.CqlStore;
import io.widerow.internal.cql.Ddl;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.read.Finder;
import io.widerow.internal.store.RetryingStore;
import io.widerow.internal.store.Store;
import java.util.function.Supplier;

/** Puts together the parts that entity tables and wide rows have in common. Sends no request. */
final class TableWiring {
  final Options options;
  final Requests requests;
  final Ddl ddl;
  final Store store;

  TableWiring(CqlSession session, Options chosen, Supplier<TableShape> shape, boolean hasEntities) {
    options = chosen.toBuilder().listener(new GuardedListener(chosen.listener())).build();
    Environment environment = Environment.system(options.clock());
    requests = new Requests(session, shape.get(), options, environment);
    ddl = new Ddl(session, environment, shape.get().keyspace(), options.createsTables());
    store = new RetryingStore(new CqlStore(requests, shape), environment, hasEntities);
  }

  /** For a client that repairs nothing: it is read-only, or its rows have no entities. */
  Finder readOnlyFinder(IndexSet.Source views) {
    return new Finder(store, views, (index, entity, key, version) -> {}, options.listener());
  }
}
