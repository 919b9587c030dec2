package io.widerow.it.session;

import static io.widerow.query.Condition.where;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.entity.EntityRow;
import io.widerow.index.Index;
import io.widerow.it.support.BorrowedSession;
import io.widerow.it.support.SentRequest;
import io.widerow.it.support.TestKeyspace;
import io.widerow.it.support.ThreeTables;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * An indexed table, a table with no index, and a new wrapper for each test. Afterwards it checks
 * that the helper tables agree with the entities.
 */
final class Shop implements BeforeEachCallback, AfterEachCallback {
  private static final AtomicInteger PARTITIONS = new AtomicInteger();

  private final TestKeyspace keyspace;
  BorrowedSession borrowed;
  CqlSession session;
  IndexedTable<EntityRow> orders;

  /** A partition that no other test uses. */
  int shop;

  Shop(TestKeyspace keyspace) {
    this.keyspace = keyspace;
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    keyspace.ddl(
        "CREATE TABLE IF NOT EXISTS orders (shop int, id int, status text, total int, email text, code uuid, version int, note int, owner text static, PRIMARY KEY (shop, id))",
        "CREATE TABLE IF NOT EXISTS plain (id int PRIMARY KEY, note text)");
    shop = PARTITIONS.incrementAndGet();
    borrowed = new BorrowedSession(keyspace.session());
    session = Widerow.on(borrowed).session(keyspace.name());
    orders =
        Widerow.on(session)
            .table(keyspace.name(), "orders", EntityRow.class)
            .indexes(
                Index.named("by_status")
                    .dynamic()
                    .partitionBy("status")
                    .on("total")
                    .coveringAll()
                    .build(),
                Index.named("by_code").dynamic().on("code").build(),
                Index.named("by_email").dynamic().on("email").unique().build())
            .open();
  }

  /** Executes {@code cql} with this test's partition in place of each {@code #}. */
  @CanIgnoreReturnValue
  ResultSet run(String cql, Object... values) {
    return session.execute(cql(cql), values);
  }

  String cql(String cql) {
    return cql.replace("#", String.valueOf(shop));
  }

  /** The ids in this test's partition that the index gives for a status. */
  List<Object> withStatus(String status) {
    return orders.find(where("status").is(status)).stream()
        .map(EntityRow::toMap)
        .filter(row -> row.get("shop").equals(shop))
        .map(row -> row.get("id"))
        .toList();
  }

  /** The writes that {@code action} sends, other than those of leases. */
  List<SentRequest> writesOf(Runnable action) {
    return keyspace.requests().during(action).stream()
        .filter(request -> !request.isRead() && !request.toString().contains("widerow_state"))
        .toList();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    orders.close();
    session.close();
    if (context.getExecutionException().isEmpty()) {
      ThreeTables.assertAgree(keyspace, "orders");
    }
  }
}
