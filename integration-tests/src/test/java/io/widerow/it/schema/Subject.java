package io.widerow.it.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.config.Options;
import io.widerow.error.IndexNotReadyException;
import io.widerow.index.Index;
import io.widerow.it.support.Eventually;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Condition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Gives each test a table to alter, and closes the clients that it opened. */
final class Subject implements AfterEachCallback {
  static final Options SHORT_LEASE = Options.builder().lease(Duration.ofMillis(500)).build();
  private static final AtomicInteger COUNT = new AtomicInteger();

  final String name = "s" + COUNT.incrementAndGet();
  private final TestKeyspace keyspace;
  private final List<IndexedTable<?>> opened = new ArrayList<>();

  Subject(TestKeyspace keyspace) {
    this.keyspace = keyspace;
  }

  /** Runs statements in which {@code $} stands for the table's name. */
  void cql(String... statements) {
    for (String statement : statements) {
      keyspace.session().execute(statement.replace("$", name));
    }
  }

  IndexedTable<Map<String, Object>> open(Index... indexes) {
    return open(keyspace.session(), SHORT_LEASE, indexes);
  }

  @SuppressWarnings("unchecked") // A class literal cannot name the type's arguments.
  IndexedTable<Map<String, Object>> open(CqlSession session, Options options, Index... indexes) {
    return open(session, options, (Class<Map<String, Object>>) (Class<?>) Map.class, indexes);
  }

  <T> IndexedTable<T> open(CqlSession session, Options options, Class<T> type, Index... indexes) {
    IndexedTable<T> table =
        Widerow.on(session, options).table(keyspace.name(), name, type).indexes(indexes).open();
    opened.add(table);
    return table;
  }

  static List<Object> ids(IndexedTable<Map<String, Object>> table, Condition condition) {
    return table.find(condition).list().stream().map(row -> row.get("id")).sorted().toList();
  }

  /** Both the query and the list of indexes give the reason. */
  static void assertOutOfUse(IndexedTable<?> table, Condition query, String index, String reason) {
    assertThatThrownBy(() -> table.find(query).list())
        .isInstanceOf(IndexNotReadyException.class)
        .hasMessageContainingAll(index, "out of use", reason);
    assertThat(table.maintenance().list())
        .filteredOn(info -> info.name().equals(index))
        .singleElement()
        .asString()
        .contains("out of use", reason);
  }

  /** For a change of which the driver is not told, so that only a renewal of the lease finds it. */
  static void awaitRefusal(IndexedTable<?> table, Condition query) {
    Eventually.holds(
        "a refusal",
        () -> {
          try {
            table.find(query).count();
            return false;
          } catch (IndexNotReadyException expected) {
            return true;
          }
        });
  }

  @Override
  public void afterEach(ExtensionContext context) {
    opened.forEach(IndexedTable::close);
  }
}
