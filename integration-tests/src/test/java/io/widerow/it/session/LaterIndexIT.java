package io.widerow.it.session;

import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.google.common.util.concurrent.Uninterruptibles;
import io.widerow.IndexedTable;
import io.widerow.TableBuilder;
import io.widerow.Widerow;
import io.widerow.config.Options;
import io.widerow.entity.EntityRow;
import io.widerow.index.Index;
import io.widerow.it.support.BorrowedSession;
import io.widerow.it.support.TestKeyspace;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A wrapper that is already running when its tables and their indexes come and go. */
class LaterIndexIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  private static final Options SHORT_LEASE = Options.builder().lease(Duration.ofSeconds(1)).build();
  private static final Index BY_CITY = Index.named("by_city").dynamic().on("city").build();

  private final BorrowedSession borrowed = new BorrowedSession(keyspace.session());
  private final CqlSession session = Widerow.on(borrowed, SHORT_LEASE).session(keyspace.name());

  @AfterEach
  void close() {
    session.close();
  }

  private static IndexedTable<EntityRow> index(String table, Index index) {
    return Widerow.on(keyspace.session(), SHORT_LEASE)
        .table(keyspace.name(), table, EntityRow.class)
        .indexes(index)
        .buildNewIndexes()
        .open();
  }

  @Test
  void noWriteIsMissedByIndexesThatAreAddedMeanwhile() {
    session.execute("CREATE TABLE busy (id int PRIMARY KEY, city text, age int)");
    PreparedStatement insert =
        session.prepare("INSERT INTO busy (id, city, age) VALUES (?, 'Rome', 1 + 1)");
    AtomicInteger written = new AtomicInteger();
    AtomicBoolean stopped = new AtomicBoolean();
    session.execute(insert.bind(written.getAndIncrement()));
    CompletableFuture<Void> traffic =
        CompletableFuture.runAsync(
            () -> {
              while (!stopped.get()) {
                session.execute(insert.bind(written.getAndIncrement()));
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
              }
            });
    index("busy", BY_CITY).close();
    try (IndexedTable<EntityRow> table =
        index("busy", Index.named("by_age").dynamic().on("age").build())) {
      stopped.set(true);
      traffic.join();
      session.execute(insert.bind(written.getAndIncrement()));
      assertThat(table.find(where("city").is("Rome")).count()).isEqualTo(written.get());
      assertThat(table.find(where("age").is(2)).count()).isEqualTo(written.get());
    } finally {
      stopped.set(true);
    }
  }

  @Test
  void aWriteThatLandsAfterTheFirstIndexWasBuiltIsIndexedBeforeItIsAnswered() {
    session.execute("CREATE TABLE slow (id int PRIMARY KEY, city text)");
    session.execute("INSERT INTO slow (id, city) VALUES (1, 'Oslo')");
    CompletableFuture<Void> arrives = new CompletableFuture<>();
    borrowed.sendThrough(
        statement ->
            statement instanceof SimpleStatement simple && simple.getQuery().contains("Rome")
                ? arrives.thenCompose(done -> keyspace.session().executeAsync(statement))
                : keyspace.session().executeAsync(statement));
    CompletionStage<AsyncResultSet> write =
        session.executeAsync("UPDATE slow SET city = 'Rome' WHERE id = 1");
    try (IndexedTable<EntityRow> table = index("slow", BY_CITY)) {
      arrives.complete(null);
      write.toCompletableFuture().join();
      assertThat(table.find(where("city").is("Rome")).count()).isEqualTo(1);
    }
  }

  @Test
  void aKeyspaceMayBeDroppedAndCreatedAgain() {
    String name = keyspace.name() + "_2";
    keyspace.cluster().createKeyspace(keyspace.session(), name);
    String create = "CREATE TABLE " + name + ".%s (id int PRIMARY KEY, city text)";
    String insert = "INSERT INTO " + name + ".%s (id, city) VALUES (?, 'Rome')";
    try (CqlSession wrapper = Widerow.on(borrowed, SHORT_LEASE).session(name)) {
      TableBuilder<EntityRow> indexed;
      wrapper.execute(create.formatted("indexed"));
      indexed = Widerow.on(wrapper).table(name, "indexed", EntityRow.class);
      indexed.indexes(BY_CITY).open().close();
      wrapper.execute(insert.formatted("indexed"), 1);

      wrapper.execute("DROP KEYSPACE " + name);
      assertThatThrownBy(() -> wrapper.execute(insert.formatted("plain"), 2))
          .isInstanceOf(InvalidQueryException.class);
      keyspace.cluster().createKeyspace(keyspace.session(), name);
      for (String table : List.of("plain", "indexed")) {
        wrapper.execute(create.formatted(table));
        wrapper.execute(insert.formatted(table), 3);
      }

      indexed = Widerow.on(keyspace.session(), SHORT_LEASE).table(name, "indexed", EntityRow.class);
      try (IndexedTable<EntityRow> table = indexed.indexes(BY_CITY).buildNewIndexes().open()) {
        wrapper.execute(insert.formatted("indexed"), 4);
        assertThat(table.find(where("city").is("Rome")).count()).isEqualTo(2);
      }
    } finally {
      keyspace.session().execute("DROP KEYSPACE IF EXISTS " + name);
    }
  }

  @Test
  void aTableMayGainAColumnAndBeCreatedAgain() {
    String create = "CREATE TABLE remade (id int PRIMARY KEY, city text)";
    session.execute(create);
    index("remade", BY_CITY).close();
    session.execute("INSERT INTO remade (id, city) VALUES (1, 'Oslo')");
    session.execute("ALTER TABLE remade ADD age int");
    session.execute("UPDATE remade SET age = 3, city = 'Rome' WHERE id = 1");
    session.execute("DROP TABLE remade");
    session.execute(create);
    session.execute("INSERT INTO remade (id, city) VALUES (2, 'Rome')");
    try (IndexedTable<EntityRow> table = index("remade", BY_CITY)) {
      session.execute("INSERT INTO remade (id, city) VALUES (3, 'Rome')");
      assertThat(table.find(where("city").is("Rome")).count()).isEqualTo(2);
    }
  }
}
