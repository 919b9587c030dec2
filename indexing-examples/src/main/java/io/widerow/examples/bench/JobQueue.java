package io.widerow.examples.bench;

import static io.widerow.query.Condition.where;

import com.google.common.collect.Lists;
import io.widerow.compare.IndexStrategy;
import io.widerow.compare.Workload;
import io.widerow.index.Index;
import io.widerow.index.KeyPart;
import io.widerow.query.Query;
import java.util.List;
import java.util.stream.LongStream;

/**
 * The case {@code queue}: a poll for the ten oldest waiting jobs, after many have finished. A job's
 * category is its status, and its score the time of its creation.
 */
final class JobQueue {
  static final Index INDEX =
      Index.named("by_status").partitionBy("category").orderBy("score").coveringAll().build();

  private static final int MAX_FINISHED = 300_000;
  private static final int WAITING = 100;
  private static final int AT_A_TIME = 1000;
  private static final int POLLED = 10;

  private JobQueue() {}

  private static int finished(Dataset data) {
    return Math.min(MAX_FINISHED, data.members().size());
  }

  /** Every finished job has first waited, so that it leaves what a real one does. */
  static void load(IndexStrategy<Member> strategy, Dataset data) {
    List<Long> ids = LongStream.range(0, finished(data)).boxed().toList();
    for (List<Long> some : Lists.partition(ids, AT_A_TIME)) {
      strategy.saveAll(some.stream().map(id -> job(id, "waiting")).iterator());
      strategy.saveAll(some.stream().map(id -> job(id, "finished")).iterator());
    }
    strategy.load(waiting(data));
  }

  /** One at a time, since more of SAI's polls at once would time out. */
  static Workload poll(Tables tables, Side side, int unusedConcurrency) {
    IndexStrategy<Member> strategy = tables.strategy(side);
    Query oldest = Query.of(where("category").is("waiting")).orderBy(KeyPart.asc("score"));
    return Workload.async(
        strategy.cql(),
        1,
        tables
            .factory(side)
            .verifiedQueries(strategy, waiting(tables.data()), List.of(oldest), POLLED));
  }

  private static List<Member> waiting(Dataset data) {
    return LongStream.range(finished(data), finished(data) + WAITING)
        .mapToObj(id -> job(id, "waiting"))
        .toList();
  }

  private static Member job(long id, String status) {
    return new Member(id, status, "job " + id, "send the weekly report", 1000 * id);
  }
}
