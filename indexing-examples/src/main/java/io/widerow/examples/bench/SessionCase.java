package io.widerow.examples.bench;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.internal.core.session.SessionWrapper;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.compare.MeteredSession;
import io.widerow.compare.ScratchKeyspace;
import io.widerow.compare.Workload;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.LongFunction;

/** What the wrapper of a session costs, against the same writes without it. */
final class SessionCase implements AutoCloseable {
  static final String NAME = "session";
  static final List<Side> SIDES = List.of(Side.COVERING, Side.BLIND);
  private static final String UNINDEXED = "t_unindexed";

  /** One line of the case. */
  record Pair(String name, double target, String against, Workload ours, Workload theirs) {}

  private final ScratchKeyspace scratch;
  private final Dataset data;
  private final int concurrency;
  private final MeteredSession cql;
  private final CqlSession wrapper;

  /** {@code tables} has loaded the {@link #SIDES}. */
  SessionCase(Tables tables, int concurrency) {
    this.concurrency = concurrency;
    scratch = tables.scratch();
    data = tables.data();
    cql = new MeteredSession(scratch);
    wrapper = Widerow.on(new KeptOpen(cql)).session(scratch.keyspace());
  }

  List<Pair> pairs() {
    scratch.createTable(UNINDEXED, Member.DEFINITION);
    return List.of(
        indexed("covering", Side.COVERING),
        indexed("blind", Side.BLIND),
        new Pair(
            NAME + "/unindexed",
            0.95,
            "the plain session",
            Workload.async(cql, concurrency, inserts(wrapper, UNINDEXED)),
            Workload.async(cql, concurrency, inserts(cql, UNINDEXED))));
  }

  /** The table shares the wrapper's writer, so flushing it waits for the clean-up of both. */
  private Pair indexed(String name, Side side) {
    IndexedTable<Member> table =
        Widerow.on(wrapper).table(scratch.keyspace(), side.table(), Member.class).open();
    return new Pair(
        NAME + "/" + name,
        0.9,
        "IndexedTable",
        Workload.async(cql, concurrency, inserts(wrapper, side.table())).drainedBy(table::flush),
        Workload.async(cql, concurrency, turn -> table.saveAsync(data.rewritten(turn)))
            .drainedBy(table::flush));
  }

  private LongFunction<CompletionStage<?>> inserts(CqlSession session, String table) {
    PreparedStatement insert =
        session.prepare(
            "INSERT INTO "
                + scratch.qualified(table)
                + " (id, category, name, note, score) VALUES (?, ?, ?, ?, ?)");
    return turn -> {
      Member member = data.rewritten(turn);
      return session.executeAsync(
          insert.bind(
              member.id(), member.category(), member.name(), member.note(), member.score()));
    };
  }

  @Override
  public void close() {
    wrapper.close();
  }

  /** Closing the wrapper would close the benchmark's session. */
  private static final class KeptOpen extends SessionWrapper implements CqlSession {
    KeptOpen(CqlSession session) {
      super(session);
    }

    @Override
    public CompletionStage<Void> closeAsync() {
      return completedFuture(null);
    }
  }
}
