package io.widerow.it.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.widerow.IndexedTable;
import io.widerow.TableBuilder;
import io.widerow.Widerow;
import io.widerow.config.Options;
import io.widerow.index.Index;
import io.widerow.it.support.SentRequest;
import io.widerow.it.support.TestKeyspace;
import io.widerow.it.support.ThreeTables;
import io.widerow.testing.HelperTables;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Gives each test a table. Afterwards it closes what the test opened and checks that the three
 * tables agree.
 */
final class Tables implements AfterEachCallback {
  private static final AtomicInteger COUNT = new AtomicInteger();

  private final TestKeyspace keyspace;
  private final List<IndexedTable<?>> opened = new ArrayList<>();
  private String name;
  private boolean checked = true;

  Tables(TestKeyspace keyspace) {
    this.keyspace = keyspace;
  }

  /** The name of the table that was last created. */
  String name() {
    return name;
  }

  void create(String columns) {
    create(columns, "comment = ''");
  }

  void create(String columns, String options) {
    name = "t" + COUNT.incrementAndGet();
    keyspace.ddl("CREATE TABLE " + name + " (" + columns + ") WITH " + options);
  }

  IndexedTable<User> users(Index... indexes) {
    return users(Options.builder(), indexes);
  }

  IndexedTable<User> users(Options.Builder options, Index... indexes) {
    create(User.COLUMNS);
    return open(options, User.class, indexes);
  }

  <T> IndexedTable<T> open(Class<T> type, Index... indexes) {
    return open(Options.builder(), type, indexes);
  }

  /** Each call is another client, with timestamps of its own. */
  <T> IndexedTable<T> open(Options.Builder options, Class<T> type, Index... indexes) {
    return open(builder(options, type).indexes(indexes));
  }

  <T> IndexedTable<T> open(TableBuilder<T> builder) {
    IndexedTable<T> table = builder.open();
    opened.add(table);
    return table;
  }

  <T> TableBuilder<T> builder(Options.Builder options, Class<T> type) {
    // Surveys of ranges would be counted among the requests of a test.
    return Widerow.on(keyspace.session(), options.moveRanges(false).build())
        .table(keyspace.name(), name, type);
  }

  HelperTables helpers() {
    return new HelperTables(keyspace.session(), keyspace.name(), name);
  }

  List<String> faults() {
    return ThreeTables.faults(keyspace.session(), keyspace.name(), name);
  }

  /** For a test that leaves faults on purpose, or more tombstones than a scan can pass. */
  void skipCheck() {
    checked = false;
  }

  /** The requests of an action, less those of the lease, which renews itself at any time. */
  List<SentRequest> requestsOf(Runnable action) {
    return keyspace.requests().during(action).stream()
        .filter(
            request -> !request.toString().matches("(?s).*(widerow_(state|catalog)|FROM system).*"))
        .toList();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    opened.forEach(IndexedTable::close);
    if (checked && !opened.isEmpty() && context.getExecutionException().isEmpty()) {
      assertThat(faults()).isEmpty();
    }
  }
}
