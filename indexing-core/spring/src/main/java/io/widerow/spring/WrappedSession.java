package io.widerow.spring;

import static com.google.common.base.Preconditions.checkState;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.TableBuilder;
import io.widerow.Widerow;
import io.widerow.config.Options;
import io.widerow.entity.EntityMapper;
import io.widerow.entity.EntityRow;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.maintenance.IndexInfo;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One of the application's sessions, its wrapper, and the tables that were opened on it. */
final class WrappedSession {
  private static final Logger LOG = LoggerFactory.getLogger(WrappedSession.class);

  private final Widerow widerow;
  private final WiderowProperties properties;
  private final Set<CqlIdentifier> keyspaces = new LinkedHashSet<>();
  private final CqlSession wrapper;
  private final List<IndexedTable<?>> tables = new CopyOnWriteArrayList<>();

  WrappedSession(CqlSession session, Options options, WiderowProperties properties) {
    this.properties = properties;
    session.getKeyspace().ifPresent(keyspaces::add);
    properties.keyspaces().forEach(name -> keyspaces.add(CqlIdentifier.fromCql(name)));
    if (keyspaces.isEmpty()) {
      LOG.warn(
          "Session {} has no keyspace, so its writes keep no index. Set widerow.keyspaces, or name its bean in widerow.excluded-sessions",
          session.getName());
    }
    CqlSession wrapped = session;
    for (CqlIdentifier keyspace : keyspaces) {
      wrapped = Widerow.on(wrapped, options).session(keyspace.asInternal());
    }
    this.wrapper = wrapped;
    this.widerow = Widerow.on(wrapped, options);
  }

  CqlSession wrapper() {
    return wrapper;
  }

  /** Declares nothing. Blocks. */
  <T> IndexedTable<T> open(TableName name, EntityMapper<T> mapper) {
    return closeLater(widerow.table(keyspaceOf(name), name.table().asInternal(), mapper).open());
  }

  /** Declares the indexes. Blocks. */
  OpenTable open(TableName name, List<Index> indexes) {
    String keyspace = keyspaceOf(name);
    TableBuilder<EntityRow> builder =
        widerow.table(keyspace, name.table().asInternal(), EntityRow.class).indexes(indexes);
    IndexedTable<EntityRow> rows =
        closeLater((properties.buildNewIndexes() ? builder.buildNewIndexes() : builder).open());
    List<IndexInfo> stored = rows.maintenance().list();
    stored.forEach(index -> warnIfUnbuilt(name, index));
    CqlIdentifier id = CqlIdentifier.fromInternal(keyspace);
    return new OpenTable(
        name,
        rows,
        stored,
        () -> wrapper.getMetadata().getKeyspace(id).flatMap(k -> k.getTable(name.table())));
  }

  private String keyspaceOf(TableName name) {
    CqlIdentifier keyspace = name.keyspace();
    if (keyspace == null) {
      throw new IllegalStateException(
          "Table " + name + " has indexes but no keyspace; set spring.cassandra.keyspace-name");
    }
    checkState(
        keyspaces.contains(keyspace),
        "Table %s has indexes, which writes would miss; add its keyspace to widerow.keyspaces",
        name);
    return keyspace.asInternal();
  }

  private static void warnIfUnbuilt(TableName table, IndexInfo index) {
    if (index.state() == IndexState.WRITE_ONLY) {
      LOG.warn(
          "Index {} of {} answers no query until it is built. Once every writer of the table uses Widerow, run the command \"index add {} {}\", or start with widerow.build-new-indexes=true",
          index.name(),
          table,
          table,
          index.name());
    }
  }

  private <T> IndexedTable<T> closeLater(IndexedTable<T> table) {
    tables.add(table);
    return table;
  }

  /** Finishes the writes under way and their clean-up, and closes the session. */
  void close() {
    tables.forEach(IndexedTable::close);
    wrapper.close();
  }
}
