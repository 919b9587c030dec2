package io.widerow.it.session;

import static io.widerow.query.Condition.where;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.datastax.dse.driver.api.core.cql.reactive.ReactiveResultSet;
import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.ExecutionInfo;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.servererrors.UnavailableException;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.config.Options;
import io.widerow.entity.EntityRow;
import io.widerow.error.InvalidInputException;
import io.widerow.error.SchemaException;
import io.widerow.error.UniqueViolationException;
import io.widerow.index.Index;
import io.widerow.index.KeyPart;
import io.widerow.it.support.BorrowedSession;
import io.widerow.it.support.SentRequest;
import io.widerow.it.support.TestKeyspace;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/** The application's statements, through the wrapper. */
class SessionIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Shop app = new Shop(keyspace);

  private static final String INSERT = "INSERT INTO orders (shop, id, status) VALUES (#, ?, ?)";

  @Test
  void blockingAsyncAndReactiveWritesKeepTheIndexes() {
    PreparedStatement insert = app.session.prepare(app.cql(INSERT));
    assertThat(app.session.execute(insert.bind(1, "new")).wasApplied()).isTrue();
    app.session.executeAsync(insert.bind(2, "new")).toCompletableFuture().join();
    ReactiveResultSet third = app.session.executeReactive(insert.bind(3, "new"));
    assertThat(app.withStatus("new")).as("before the subscription").containsExactly(1, 2);
    assertThat(drain(third)).isEmpty();
    assertThat(drain(third.wasApplied())).containsExactly(true);
    assertThat(app.withStatus("new")).containsExactly(1, 2, 3);
  }

  @Test
  void theFirstWriteMayBeStartedOnADriverThread() {
    app.session
        .executeAsync("SELECT * FROM plain")
        .thenCompose(done -> app.session.executeAsync(app.cql(INSERT), 1, "new"))
        .toCompletableFuture()
        .join();
    assertThat(app.withStatus("new")).containsExactly(1);
  }

  @Test
  void writesThatAreNotAwaitedKeepTheOrderOfTheirCalls() {
    List<CompletionStage<?>> writes = new ArrayList<>();
    for (int i = 0; i <= 20; i++) {
      writes.add(app.session.executeAsync(app.cql(INSERT), 1, "s" + i));
      writes.add(
          app.session.executeAsync("UPDATE plain SET note = ? WHERE id = ?", "n" + i, app.shop));
    }
    writes.forEach(write -> write.toCompletableFuture().join());
    assertThat(app.withStatus("s20")).containsExactly(1);
    assertThat(app.run("SELECT note FROM plain WHERE id = #").one().getString(0)).isEqualTo("n20");
  }

  @Test
  void readsAndWritesOfOtherTablesAreSentAsTheyAre() {
    keyspace.ddl("CREATE TABLE hits (id int PRIMARY KEY, n counter)");
    for (String cql :
        List.of(
            "SELECT * FROM orders",
            "UPDATE hits SET n = n + 1 WHERE id = 1",
            "DELETE FROM plain WHERE id = " + "(".repeat(70) + "1" + ")".repeat(70))) {
      app.run(cql);
      SimpleStatement statement = SimpleStatement.newInstance(cql);
      assertThat(app.session.execute(statement).getExecutionInfo().getRequest())
          .isSameAs(statement);
    }
    assertThat(app.run("SELECT n FROM hits").one().getLong(0)).isEqualTo(2);
  }

  @Test
  void aWriteIsSentOnceAtALevelThatTheIndexesCanRelyOn() {
    for (ConsistencyLevel asked : List.of(ConsistencyLevel.LOCAL_ONE, ConsistencyLevel.ALL)) {
      SimpleStatement insert =
          SimpleStatement.newInstance(app.cql(INSERT), 1, "new").setConsistencyLevel(asked);
      assertThat(app.writesOf(() -> app.session.execute(insert)))
          .filteredOn(request -> request.toString().contains("INTO orders"))
          .extracting(SentRequest::consistency)
          .containsExactly(asked.equals(ConsistencyLevel.ALL) ? "ALL" : "QUORUM");
    }
  }

  @Test
  void aConditionalWriteTakesTheSerialLevelOfItsTable() {
    SimpleStatement insert =
        SimpleStatement.newInstance(app.cql(INSERT) + " IF NOT EXISTS", 1, "new")
            .setSerialConsistencyLevel(ConsistencyLevel.LOCAL_SERIAL);

    assertThat(app.writesOf(() -> app.session.execute(insert)))
        .filteredOn(request -> request.toString().contains("INTO orders"))
        .extracting(request -> request.request().getSerialConsistencyLevel())
        .containsExactly(ConsistencyLevel.SERIAL);
  }

  @Test
  void aPlainPreparedWriteTravelsWithItsRecordUnlessItHasOptionsOfItsOwn() {
    BoundStatement update =
        app.session
            .prepare("UPDATE orders SET status = ?, total = ? WHERE shop = ? AND id = ?")
            .bind("new", 5, app.shop, 1);

    ExecutionInfo shared = app.session.execute(update).getExecutionInfo();
    ExecutionInfo traced =
        app.session
            .execute(update.setString(0, "paid").unset(1).setTracing(true))
            .getExecutionInfo();

    assertThat(shared.getRequest()).isInstanceOf(BatchStatement.class);
    assertThat(shared.getCoordinator()).isNotNull();
    assertThat(traced.getTracingId()).isNotNull();
    assertThat(app.withStatus("paid")).containsExactly(1);
    assertThat(app.run("SELECT total FROM orders WHERE shop = #").one().getInt(0)).isEqualTo(5);
  }

  @Test
  void aFunctionInAKeyGivesTheRowAndItsIndexOneValue() {
    app.run("INSERT INTO orders (shop, id, code) VALUES (#, 1, uuid())");
    app.session.execute(
        app.session
            .prepare(app.cql("INSERT INTO orders (shop, code, id, note) VALUES (#, now(), ?, ?)"))
            .bind(2));
    List<Row> rows = app.run("SELECT id, code FROM orders WHERE shop = #").all();
    assertThat(rows)
        .hasSize(2)
        .allSatisfy(
            row ->
                assertThat(app.orders.find(where("code").is(row.getUuid(1))).count()).isEqualTo(1));
  }

  @Test
  void theTimeNowAndColumnsNamedLikeDurationsAreIndexedAsTheyAreStored() {
    keyspace.ddl("CREATE TABLE probes (id int PRIMARY KEY, seen timestamp, p99 set<int>)");
    try (IndexedTable<EntityRow> probes =
        Widerow.on(app.session)
            .table(keyspace.name(), "probes", EntityRow.class)
            .indexes(
                Index.named("by_seen").dynamic().on("seen").build(),
                Index.named("by_p99").dynamic().on(KeyPart.elements("p99")).build())
            .open()) {
      // Cassandra reads its clock each time that it meets 'now'.
      app.borrowed.sendThrough(
          statement ->
              CompletableFuture.supplyAsync(
                      () -> statement, CompletableFuture.delayedExecutor(2, MILLISECONDS))
                  .thenCompose(keyspace.session()::executeAsync));
      app.run("INSERT INTO probes (id, seen) VALUES (1, 'Now')");
      Instant stored = app.run("SELECT seen FROM probes").one().getInstant(0);
      assertThat(probes.find(where("seen").is(stored)).count()).isEqualTo(1);
      assertThatThrownBy(() -> app.run("INSERT INTO probes JSON ?", "{\"id\":2,\"seen\":\"now\"}"))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContaining("\"now\"");

      app.run("UPDATE probes SET p99 = p99 + {7} WHERE id = 1");
      assertThat(probes.find(where("p99").contains(7)).count()).isEqualTo(1);

      // Unlike a null that is set, a deletion also takes the elements of its own timestamp.
      long at = System.currentTimeMillis() * 1000 + 1000;
      app.run("UPDATE probes USING TIMESTAMP ? SET p99 = {8} WHERE id = 1", at);
      app.session.execute(
          app.session.prepare("DELETE p99 FROM probes USING TIMESTAMP ? WHERE id = ?").bind(at, 1));
      assertThat(app.run("SELECT p99 FROM probes").one().isNull(0)).isTrue();
    }
  }

  @Test
  void aPreparedStatementWithoutMarkersKeepsTheKeyspaceThatItWasPreparedIn() {
    try (CqlSession session =
        Widerow.on(keyspace.sessionBuilder("").build()).session(keyspace.name())) {
      PreparedStatement insert =
          session.prepare(app.cql("INSERT INTO orders (shop, id, status) VALUES (#, 1, 'new')"));
      session.execute("USE system");
      session.execute(insert.bind());
    }

    assertThat(app.withStatus("new")).containsExactly(1);
  }

  @Test
  void aRangeDeleteTakesTheRowsOfEarlierWritesThatWereNotAwaited() {
    CompletableFuture<Void> computed = new CompletableFuture<>();
    app.borrowed.sendThrough(
        statement ->
            statement instanceof SimpleStatement simple && simple.getQuery().contains("uuid()")
                ? computed.thenCompose(done -> keyspace.session().executeAsync(statement))
                : keyspace.session().executeAsync(statement));
    CompletionStage<?> insert =
        app.session.executeAsync(
            app.cql("INSERT INTO orders (shop, id, code) VALUES (#, 1, uuid())"));
    CompletionStage<?> delete =
        app.session.executeAsync(app.cql("DELETE FROM orders WHERE shop = #"));
    computed.complete(null);
    insert.thenCompose(done -> delete).toCompletableFuture().join();

    assertThat(app.run("SELECT id FROM orders WHERE shop = #").all()).isEmpty();
  }

  @Test
  void aFailedWriteIsNotKeptInMemory() {
    PreparedStatement update =
        app.session.prepare("UPDATE orders SET email = ? WHERE shop = ? AND id = ?");
    app.session.execute(update.bind("taken", app.shop, 1));
    WeakReference<?> refused = refused(update.bind("taken", app.shop, 2));
    app.session.execute(update.bind("other", app.shop, 2));
    app.orders.flush();

    for (int i = 0; i < 10 && refused.get() != null; i++) {
      System.gc();
    }
    assertThat(refused.get()).isNull();
  }

  private WeakReference<?> refused(Statement<?> statement) {
    assertThatThrownBy(() -> app.session.execute(statement))
        .isInstanceOf(UniqueViolationException.class);
    return new WeakReference<>(statement);
  }

  @Test
  void namedValuesFindAnonymousMarkers() {
    app.session.execute(
        app.cql("UPDATE orders USING TTL ? SET status = ? WHERE shop = # AND id = :n"),
        Map.of("n", 4, "status", "new", "\"[ttl]\"", 9000));
    assertThat(app.withStatus("new")).containsExactly(4);
  }

  @Test
  void conditionalWritesWithAUniqueValueGiveTheDriversResults() {
    String insert =
        "INSERT INTO orders (shop, id, status, email, version) VALUES (#, ?, 'new', ?, 0) IF NOT EXISTS";
    String update =
        "UPDATE orders SET status = ?, email = ?, version = 1 WHERE shop = # AND id = 1 IF version = 0";
    assertThat(app.run(insert, 1, "a@example.org").wasApplied()).isTrue();
    assertThat(app.run(insert, 1, "b@example.org").one().getString("email"))
        .isEqualTo("a@example.org");
    assertThatThrownBy(() -> app.run(insert, 2, "a@example.org"))
        .isInstanceOf(UniqueViolationException.class);
    assertThat(app.run(update, "paid", "b@example.org").wasApplied()).isTrue();
    assertThat(app.run(update, "lost", "c@example.org").wasApplied()).isFalse();
    assertThat(app.run(insert, 2, "c@example.org").wasApplied()).isTrue();
    assertThat(List.of("new", "paid", "lost"))
        .map(app::withStatus)
        .containsExactly(List.of(2), List.of(1), List.of());
    assertThat(app.run("DELETE FROM orders WHERE shop = # AND id = 1 IF EXISTS").wasApplied())
        .isTrue();
    assertThat(app.withStatus("paid")).isEmpty();
  }

  @Test
  void aBatchOverSeveralTablesIsOneRequestAndFailsAsOne() {
    keyspace.ddl("CREATE TABLE people (id int PRIMARY KEY, name text)");
    try (IndexedTable<EntityRow> people =
        Widerow.on(app.session)
            .table(keyspace.name(), "people", EntityRow.class)
            .indexes(Index.named("by_name").dynamic().on("name").unique().build())
            .open()) {
      String batch =
          "BEGIN BATCH INSERT INTO people (id, name) VALUES (:id, 'Ann') INSERT INTO plain (id, note) VALUES (#, :status) INSERT INTO orders (shop, id, status) VALUES (#, :id, :status) APPLY BATCH";
      assertThat(app.writesOf(() -> app.run(batch, 1, "new", 1, "new")))
          .filteredOn(request -> request.toString().contains("INTO "))
          .extracting(SentRequest::toString)
          .containsOnlyOnce(app.cql(batch));
      assertThatThrownBy(() -> app.run(batch, 2, "lost", 2, "lost"))
          .isInstanceOf(UniqueViolationException.class);
      // The orders' value is claimed first, and its next claimant must not finish half of the
      // batch.
      assertThatThrownBy(
              () ->
                  app.run(
                      "BEGIN BATCH UPDATE orders SET email = 'half' WHERE shop = # AND id = 3 UPDATE people SET name = 'Ann' WHERE id = 3 APPLY BATCH"))
          .isInstanceOf(UniqueViolationException.class);
      app.run("UPDATE orders SET email = 'half' WHERE shop = # AND id = 1");
      app.run("DELETE FROM orders WHERE shop = # AND id = 3");

      assertThat(people.find(where("name").is("Ann")).count()).isEqualTo(1);
      assertThat(app.withStatus("new")).containsExactly(1);
      assertThat(app.run("SELECT id FROM orders WHERE shop = #").all()).hasSize(1);
      assertThat(app.run("SELECT note FROM plain WHERE id = #").one().getString(0))
          .isEqualTo("new");
    }
  }

  @Test
  void aBatchMayReplaceAPartitionWithRowsOfALaterTimestamp() {
    List.of(1, 2).forEach(id -> app.run(INSERT, id, "old"));
    app.run("UPDATE orders SET owner = 'Ann' WHERE shop = #");
    long now = System.currentTimeMillis() * 1000 + 1000;
    app.run(
        "BEGIN BATCH DELETE FROM orders USING TIMESTAMP ? WHERE shop = #; "
            + INSERT
            + " USING TIMESTAMP ?; APPLY BATCH",
        now,
        2,
        "new",
        now + 1);
    assertThat(app.withStatus("old")).isEmpty();
    assertThat(app.withStatus("new")).containsExactly(2);
    assertThat(app.run("SELECT owner FROM orders WHERE shop = #").one().isNull(0)).isTrue();
  }

  @Test
  void aPartitionOfSeveralPagesIsDeletedWithItsIndexRows() {
    app.run(
        "UPDATE orders SET status = ? WHERE shop = # AND id IN ?",
        "many",
        IntStream.range(0, 1200).boxed().toList());
    assertThat(app.withStatus("many")).hasSize(1200);
    assertThat(app.run("DELETE FROM orders WHERE shop = # AND id > 0").wasApplied()).isTrue();
    assertThat(app.withStatus("many")).containsExactly(0);
  }

  @Test
  void aTableThatWasOpenedOnTheWrapperIsReadyAsSoonAsItHasBeenTruncated() {
    // A truncation that waited for this lease would outlast the test.
    Options longLease = Options.builder().lease(Duration.ofHours(1)).build();
    keyspace.ddl("CREATE TABLE carts (id int PRIMARY KEY, item text)");
    try (CqlSession session =
            Widerow.on(new BorrowedSession(keyspace.session()), longLease)
                .session(keyspace.name());
        IndexedTable<EntityRow> carts =
            Widerow.on(session)
                .table(keyspace.name(), "carts", EntityRow.class)
                .indexes(Index.named("by_item").dynamic().on("item").coveringAll().build())
                .open()) {
      session.execute("INSERT INTO carts (id, item) VALUES (1, 'tea')");

      assertThat(session.executeAsync("TRUNCATE TABLE carts"))
          .succeedsWithin(Duration.ofMinutes(3));
      session.execute("INSERT INTO carts (id, item) VALUES (2, 'tea')");

      assertThat(carts.find(where("item").is("tea")).list())
          .map(EntityRow::toMap)
          .containsExactly(Map.of("id", 2, "item", "tea"));
    }
  }

  @Test
  void closingATableLeavesTheWrapperKeepingItsIndexes() {
    IndexedTable<EntityRow> second =
        Widerow.on(app.session).table(keyspace.name(), "orders", EntityRow.class).open();
    second.close();
    app.run(INSERT, 1, "new");

    assertThat(app.withStatus("new")).containsExactly(1);
    assertThatThrownBy(() -> second.get(app.shop, 1)).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void aValueThatTheCallerChangesAfterTheCallIsWrittenAsItWas() {
    List<Integer> ids = new ArrayList<>(List.of(1));
    CompletableFuture<Void> changed = new CompletableFuture<>();
    app.borrowed.sendThrough(
        statement -> changed.thenCompose(done -> keyspace.session().executeAsync(statement)));
    CompletionStage<?> write =
        app.session.executeAsync(
            app.cql("UPDATE orders SET status = 'new' WHERE shop = # AND id IN ?"), ids);
    ids.set(0, 2);
    changed.complete(null);
    write.toCompletableFuture().join();

    assertThat(app.withStatus("new")).containsExactly(1);
  }

  @Test
  void aUniqueValueOfAStatementThatCassandraRejectsStaysFree() {
    String update =
        "UPDATE orders SET email = 'free', status = 'new', note = %s WHERE shop = # AND id = %d";
    assertThatThrownBy(() -> app.run(update.formatted("'no int'", 1)))
        .isInstanceOf(InvalidQueryException.class);
    app.run(update.formatted("0", 2));

    assertThat(app.withStatus("new")).containsExactly(2);
    app.run("DELETE FROM orders WHERE shop = # AND id = 1");
  }

  @Test
  void aWrongStatementFailsAsItDoesWithoutTheWrapperAndChangesNothing() {
    app.run(INSERT, 1, "new");
    for (String cql :
        List.of(
            "UPDATE orders SET status = 'x' WHERE shop = # AND id = 1 LIMIT 1",
            "UPDATE orders SET status = 'x, total = 1 WHERE shop = # AND id = 1",
            "UPDATE orders SET status = name WHERE shop = # AND id = 1",
            "UPDATE orders SET missing = 'x' WHERE shop = # AND id = 1",
            "UPDATE orders SET status = 1 WHERE shop = # AND id = 1",
            "UPDATE orders SET status = 'x', note = 'x' WHERE shop = # AND id = 1",
            "UPDATE orders SET status = 'x' WHERE shop = # AND id = null",
            "UPDATE orders SET status = 'x' WHERE shop = # AND id > 0",
            "UPDATE orders SET status = 'x' WHERE shop = #",
            "UPDATE orders SET status = ? WHERE shop = # AND id = 1",
            "UPDATE orders USING TTL -1 SET status = 'x' WHERE shop = # AND id = 1",
            "UPDATE orders USING TIMESTAMP 1 SET status = 'x' WHERE shop = # AND id = 1 IF EXISTS",
            "INSERT INTO orders JSON '{\"shop\": #, \"id\": 1, \"status\": '",
            "INSERT INTO nowhere (id) VALUES (1)",
            "DELETE FROM orders WHERE id = 1",
            "DELETE FROM orders WHERE shop > 0",
            "DELETE FROM orders WHERE token(shop) > 0",
            "DELETE FROM orders WHERE shop = # AND status = 'new'",
            "DELETE FROM orders WHERE shop = # AND id > 0 AND id > -1",
            "DELETE FROM orders USING TTL 1 WHERE shop = #",
            "DELETE FROM orders WHERE shop = # IF EXISTS",
            "DELETE FROM orders WHERE shop = # IF owner = 'Ann'",
            "BEGIN BATCH DELETE FROM orders WHERE shop = #",
            "TRUNCATE orders now")) {
      Throwable expected = catchThrowable(() -> keyspace.session().execute(app.cql(cql)));
      assertThat(catchThrowable(() -> app.run(cql)))
          .as(cql)
          .isExactlyInstanceOf(expected.getClass());
      assertThat(app.withStatus("new")).as(cql).containsExactly(1);
    }
  }

  @Test
  void whatCannotBeFollowedIsRefusedBeforeAnythingIsWritten() {
    String update = app.cql("UPDATE orders SET status = 'secret' WHERE shop = # AND id ");
    Map<Statement<?>, String> reasons =
        Map.of(
            SimpleStatement.newInstance(update + "= " + "(".repeat(100) + "1" + ")".repeat(100)),
            "nested more than 64",
            SimpleStatement.newInstance(update + "IN (" + "1,".repeat(300_000) + "1)"),
            "more than 500000 tokens",
            SimpleStatement.newInstance(
                update + "IN ?", IntStream.range(0, 10_001).boxed().toList()),
            "more than 10000 rows",
            SimpleStatement.newInstance(update + "= 1").setQueryTimestamp(5),
            "gc_grace_seconds",
            SimpleStatement.newInstance(update + "= 1").setNowInSeconds(5),
            "setNowInSeconds");
    reasons.forEach(
        (statement, reason) ->
            assertThat(
                    app.writesOf(
                        () ->
                            assertThatThrownBy(() -> app.session.execute(statement))
                                .isInstanceOf(InvalidInputException.class)
                                .hasMessageContaining(reason)
                                .hasMessageNotContaining("secret")))
                .isEmpty());
  }

  @Test
  void aFailedRequestForAnIndexGivesTheDriversExceptionAndTheStatementIsNotSent() {
    app.run("UPDATE orders SET owner = 'Ann' WHERE shop = #");
    app.borrowed.sendThrough(
        statement ->
            new SentRequest(statement, "", null).toString().contains("orders_i")
                ? failedFuture(new UnavailableException(null, ConsistencyLevel.QUORUM, 2, 1))
                : keyspace.session().executeAsync(statement));
    assertThatThrownBy(() -> app.run(INSERT, 1, "new")).isInstanceOf(UnavailableException.class);
    assertThat(app.run("SELECT id FROM orders WHERE shop = #").one().isNull(0)).isTrue();
  }

  @Test
  void closingFinishesTheWritesUnderWayAndClosesTheSession() {
    CqlSession own = keyspace.sessionBuilder("").build();
    CqlSession wrapper = Widerow.on(own).session(keyspace.name());
    CompletionStage<AsyncResultSet> write = wrapper.executeAsync(app.cql(INSERT), 1, "new");
    wrapper.close();
    assertThat(write).isCompleted();
    assertThat(own.isClosed()).isTrue();
    assertThat(app.withStatus("new")).containsExactly(1);
    assertThatThrownBy(() -> wrapper.execute(app.cql(INSERT), 2, "new"))
        .isInstanceOf(IllegalStateException.class);
  }

  @Test
  void aKeyspaceThatDoesNotExistIsRefused() {
    assertThatThrownBy(() -> Widerow.on(keyspace.session()).session("misspelt"))
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining("misspelt");
  }

  private static <T> List<T> drain(Publisher<T> publisher) {
    List<T> items = new ArrayList<>();
    CompletableFuture<List<T>> done = new CompletableFuture<>();
    publisher.subscribe(
        new Subscriber<T>() {
          @Override
          public void onSubscribe(Subscription subscription) {
            subscription.request(Long.MAX_VALUE);
          }

          @Override
          public void onNext(T item) {
            items.add(item);
          }

          @Override
          public void onError(Throwable failure) {
            done.completeExceptionally(failure);
          }

          @Override
          public void onComplete() {
            done.complete(items);
          }
        });
    return done.join();
  }
}
