package io.widerow.it.engine;

import static io.widerow.it.engine.FaultySession.cql;
import static io.widerow.query.Condition.where;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverTimeoutException;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.servererrors.ReadFailureException;
import com.datastax.oss.driver.api.core.servererrors.UnavailableException;
import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.collection.WideRows;
import io.widerow.config.Options;
import io.widerow.error.RequestFailedException;
import io.widerow.error.WriteFailedException;
import io.widerow.index.Index;
import io.widerow.it.support.Eventually;
import io.widerow.it.support.Pages;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Find;
import io.widerow.query.Page;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Answers that one healthy node never gives, put in front of a real one. */
class ServerFaultsIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Tables tables = new Tables(keyspace);

  private static final byte AFTER_EMPTY_PAGE = (byte) 0xEE;

  private final FaultySession session = new FaultySession(keyspace.session());

  private IndexedTable<User> open(CqlSession on, Index... indexes) {
    return tables.open(
        Widerow.on(on).table(keyspace.name(), tables.name(), User.class).indexes(indexes));
  }

  @Test
  void shortAndEmptyPagesAreFollowedByQueriesTheLedgerTheCatalogAndScans() {
    IndexedTable<User> writer = tables.users(User.COVERING, User.BY_NAME);
    List<User> saved = User.many(100, "Oslo").toList();
    writer.saveAll(saved);
    writer.close();
    session.answerWith(this::inShortPages);

    IndexedTable<User> users = open(session);
    Find<User> find = users.find(where("city").is("Oslo"));

    assertThat(users.maintenance().list()).hasSize(2);
    assertThat(find.list()).isEqualTo(saved);
    assertThat(find.count()).isEqualTo(100);
    assertThat(Pages.all(find, 30)).isEqualTo(saved);
    assertThat(users.find(where("name").startsWith("user")).list()).hasSize(100);
    users.saveAll(User.many(20, "Rome"));
    users.flush();
    assertThat(find.count()).isEqualTo(80);
    assertThat(users.maintenance().verify().isClean()).isTrue();
  }

  /** Each page has at most one row, and follows an empty one. */
  private CompletionStage<AsyncResultSet> inShortPages(Statement<?> statement) {
    // The schema is read by the driver's own paging, which this mock does not have.
    if (!cql(statement).startsWith("SELECT") || cql(statement).contains("FROM system")) {
      return session.forward(statement);
    }
    ByteBuffer state = statement.getPagingState();
    ByteBuffer real = state == null ? ByteBuffer.allocate(0) : state.duplicate();
    if (!real.hasRemaining() || real.get(real.position()) != AFTER_EMPTY_PAGE) {
      return completedFuture(
          FaultySession.emptyPage(
              ByteBuffer.allocate(1 + real.remaining()).put(AFTER_EMPTY_PAGE).put(real).flip()));
    }
    real.get();
    return session.forward(
        statement.setPageSize(1).setPagingState(real.hasRemaining() ? real.slice() : null));
  }

  @Test
  void pagesThatNeverAdvanceAreAnError() {
    tables.create(User.COLUMNS);
    IndexedTable<User> users = open(session);
    session.answerWith(
        statement ->
            cql(statement).contains(tables.name())
                ? completedFuture(FaultySession.emptyPage(ByteBuffer.allocate(1)))
                : session.forward(statement));

    assertThatThrownBy(() -> users.get(1)).hasMessageContaining("next page starts where");
    session.heal();
  }

  @Test
  void aReplicaThatFailsEveryReadWithoutAReasonCostsABoundedNumberOfRequests() {
    tables.create(User.COLUMNS);
    IndexedTable<User> users = open(session, User.COVERING);
    users.save(User.in(1, "Oslo"));
    users.flush();
    AtomicInteger reads = new AtomicInteger();
    session.answerWith(
        statement -> {
          if (!cql(statement).startsWith("SELECT") || !cql(statement).contains(tables.name())) {
            return session.forward(statement);
          }
          return failedFuture(
              reads.incrementAndGet() > 5000
                  ? new AssertionError("The splitting does not end")
                  : new ReadFailureException(
                      node(), ConsistencyLevel.ONE, 0, 1, 1, false, Map.of()));
        });

    for (Runnable read :
        List.<Runnable>of(
            users.find(where("city").is("Oslo"))::list, users.maintenance()::verify)) {
      reads.set(0);
      assertThatThrownBy(read::run)
          .isInstanceOf(RequestFailedException.class)
          .hasMessageContaining("protocol v4 does not say why");
      assertThat(reads.get()).isLessThan(300);
    }
    session.heal();
  }

  @Test
  void aBatchThatWasPartlyAppliedIsNeverReportedAsNotApplied() {
    tables.create(User.COLUMNS);
    try (CqlSession mapless =
        keyspace.sessionBuilder("advanced.metadata.token-map.enabled = false").build()) {
      FaultySession faulty = new FaultySession(mapless);
      try (IndexedTable<User> users = open(faulty)) {
        // As a coordinator does: it applies the partitions in turn until one has too few replicas.
        faulty.answerWith(
            statement -> {
              if (!cql(statement).contains(tables.name())) {
                return faulty.forward(statement);
              }
              CompletionStage<?> before =
                  statement instanceof BatchStatement batch
                      ? faulty.forward(batch.iterator().next())
                      : faulty.forward(SimpleStatement.newInstance("SELECT key FROM system.local"));
              return before.thenCompose(
                  done ->
                      failedFuture(new UnavailableException(node(), ConsistencyLevel.ONE, 1, 0)));
            });
        List<CompletableFuture<Boolean>> mayHaveApplied =
            User.many(60, "Oslo")
                .map(
                    user ->
                        users
                            .saveAsync(user)
                            .handle(
                                (done, failure) ->
                                    Iterables.getOnlyElement(
                                            Iterables.filter(
                                                Throwables.getCausalChain(failure),
                                                WriteFailedException.class))
                                        .mayHaveApplied())
                            .toCompletableFuture())
                .toList();
        mayHaveApplied.forEach(CompletableFuture::join);
        faulty.heal();

        assertThat(IntStream.range(0, 60).filter(id -> users.get(id).isPresent()))
            .isNotEmpty()
            .allMatch(id -> mayHaveApplied.get(id).join());
      }
    }
  }

  @Test
  void aWideRowAddWithATtlIsRetriedAfterATimeOut() {
    WideRows<String, Void> groups =
        Widerow.on(session).wideRows(keyspace.name(), "groups").openGroups(String.class);
    AtomicInteger attempts = new AtomicInteger();
    session.answerWith(
        statement ->
            attempts.incrementAndGet() == 1
                ? failedFuture(new DriverTimeoutException("Query timed out"))
                : session.forward(statement));

    groups.withTtl(Duration.ofHours(1)).add("admins", "ada");

    assertThat(attempts).hasValue(2);
    assertThat(groups.contains("admins", "ada")).isTrue();
  }

  @Test
  void aReadOfMovedRangesIsNotCheckedAgainstARenewalThatOutlastedItsLease() {
    IndexedTable<User> writer =
        tables.users(
            Options.builder().maxPartitionRows(100).lease(Duration.ofMillis(500)), User.COVERING);
    List<User> saved = User.many(600, "Oslo").toList();
    writer.saveAll(saved);
    writer.flush();
    Options seldom = Options.builder().lease(Duration.ofHours(1)).build();
    try (IndexedTable<User> reader =
        Widerow.on(session, seldom)
            .table(keyspace.name(), tables.name(), User.class)
            .openReadOnly()) {
      Find<User> find = reader.find(where("city").is("Oslo"));
      CompletableFuture<Statement<?>> read = new CompletableFuture<>();
      CompletableFuture<AsyncResultSet> rows = new CompletableFuture<>();
      CompletableFuture<AsyncResultSet> oldCatalog = new CompletableFuture<>();
      CompletableFuture<Void> catalogArrives = new CompletableFuture<>();
      session.answerWith(
          statement -> {
            if (cql(statement).contains("SELECT key, version") && read.complete(statement)) {
              return rows;
            }
            CompletionStage<AsyncResultSet> answer = session.forward(statement);
            return read.isDone() && cql(statement).contains("widerow_catalog")
                ? answer.thenCompose(
                    result -> {
                      oldCatalog.complete(result);
                      return catalogArrives.thenApply(done -> result);
                    })
                : answer;
          });
      CompletionStage<Page<User>> found = find.pageAsync(600, null);
      read.join();
      Eventually.holds(
          "another query to renew the view",
          () -> {
            var unused = find.pageAsync(1, null);
            return oldCatalog.isDone();
          });

      assertThat(writer.maintenance().rebalance()).isPositive();
      rows.complete(session.forward(read.join()).toCompletableFuture().join());
      catalogArrives.complete(null);

      assertThat(found.toCompletableFuture().join().items()).isEqualTo(saved);
    }
  }

  private static Node node() {
    return keyspace.session().getMetadata().getNodes().values().iterator().next();
  }
}
