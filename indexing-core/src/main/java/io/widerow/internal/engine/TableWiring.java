package io.widerow.internal.engine;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.config.Options;
import io.widerow.internal.async.Environment;
import io.widerow.internal.catalog.Listing;
import io.widerow.internal.cql.ConsistencyLevels;
import io.widerow.internal.cql.CqlStore;
import io.widerow.internal.cql.Ddl;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.cql.SupportedServers;
import io.widerow.internal.entity.ShapeSource;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.RetryingStore;
import io.widerow.internal.store.Store;
import java.util.Objects;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts together the parts that entity tables and wide rows have in common. Sends no request. */
final class TableWiring {
  private static final Logger LOG = LoggerFactory.getLogger(TableWiring.class);

  final Options options;
  final Ddl ddl;

  /**
   * At the levels of this client's execution profiles, which serve until the catalog has been read.
   */
  final Requests requests;

  private final ShapeSource shape;
  private final boolean hasEntities;

  TableWiring(CqlSession session, Options chosen, ShapeSource shape, boolean hasEntities) {
    this.hasEntities = hasEntities;
    SupportedServers.check(session);
    this.shape = shape;
    options = chosen.toBuilder().listener(new GuardedListener(chosen.listener())).build();
    Environment environment = Environment.system(options.clock());
    requests = new Requests(session, shape.get(), options, environment);
    ddl = new Ddl(session, environment, shape.get().keyspace(), options.createsTables());
  }

  /** The stored levels win over the client's own, unless its writes are stronger. */
  ConsistencyLevels levelsOf(Listing listing) {
    ConsistencyLevels levels =
        Objects.requireNonNullElse(listing.levels(), requests.levels())
            .withStrongerWritesOf(requests.levels());
    levels.check(requests.replication());
    if (!levels.equals(requests.levels())) {
      LOG.info(
          "{} has {}, which this client uses instead of {}",
          shape.get(),
          levels,
          requests.levels());
    }
    return levels;
  }

  Store storeAt(ConsistencyLevels levels) {
    return storeAt(levels, partition -> {});
  }

  /** {@code onTombstones} hears of the index partitions in which a read met too many. */
  Store storeAt(ConsistencyLevels levels, Consumer<Bytes> onTombstones) {
    return new RetryingStore(
        new CqlStore(requests.at(levels), shape, onTombstones),
        requests.environment(),
        hasEntities);
  }
}
