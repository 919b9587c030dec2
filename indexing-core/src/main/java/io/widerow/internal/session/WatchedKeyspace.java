package io.widerow.internal.session;

import io.widerow.config.Options;
import io.widerow.internal.engine.Engine;
import io.widerow.internal.engine.KeyspaceOpener;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A keyspace whose indexes are kept, and those of its tables that have been written so far. */
final class WatchedKeyspace {
  private static final Pattern TABLE_NAME = Pattern.compile("\\w{1,255}");

  private final KeyspaceOpener opener;
  private final Map<String, WatchedTable> tables = new ConcurrentHashMap<>();

  WatchedKeyspace(KeyspaceOpener opener) {
    this.opener = opener;
  }

  /** Null if no table can have this name. */
  @Nullable WatchedTable table(String name) {
    WatchedTable known = tables.get(name);
    return known != null || !TABLE_NAME.matcher(name).matches()
        ? known
        : tables.computeIfAbsent(name, unused -> new WatchedTable(opener, name));
  }

  /** Null unless the table's engine has these very options. Blocks. */
  @Nullable Engine lend(String name, Options wanted) {
    WatchedTable table = opener.options().equals(wanted) ? table(name) : null;
    return table == null ? null : table.lend();
  }

  /** Blocks until the writes under way and their clean-up have ended. */
  void close() {
    tables.values().forEach(WatchedTable::close);
  }
}
