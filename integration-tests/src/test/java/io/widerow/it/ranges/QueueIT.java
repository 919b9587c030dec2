package io.widerow.it.ranges;

import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import io.widerow.IndexedTable;
import io.widerow.config.Options;
import io.widerow.index.Index;
import io.widerow.it.ranges.Jobs.Job;
import io.widerow.it.support.Eventually;
import io.widerow.it.support.TestKeyspace;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A job queue that is indexed by status sheds the tombstones of its finished jobs. */
class QueueIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  private static final Index QUEUE =
      Index.named("queue").partitionBy("status").orderBy("created").build();
  private static final int BATCH = 1000;

  @AutoClose private final Jobs jobs = new Jobs(keyspace);

  @Test
  void aPollSoonTakesOneIndexReadAgain() {
    IndexedTable<Job> table = jobs.open(jobs.options(100_000), QUEUE);
    pass(table, 0, 3000);
    table.saveAll(numbered(3000, 3020, "waiting"));

    // The test node refuses a read of 2,000 tombstones, so a poll needs many requests at first.
    Eventually.holds("a poll of one request", () -> indexReadsOfPoll(table) == 1);

    assertThat(poll(table, "waiting")).isEqualTo(numbered(3000, 3010, "waiting").toList());
    Jobs.awaitBalanced(table, 3020);
    assertThat(jobs.rowsCopied.get()).isLessThan(3000);
  }

  /** It prints the times of polls, against those of a status that no job has left. */
  @Tag("soak")
  @Test
  void withDefaultOptionsAPollIsAsQuickAsInAFreshQueue() {
    long total = Long.getLong("widerow.queueJobs", 300_000);
    IndexedTable<Job> table = jobs.open(Options.builder().listener(jobs), QUEUE);
    table.saveAll(numbered(-20, 0, "fresh"));
    long step = total / 10;
    for (long from = 0; from < total; from += step) {
      List<Long> micros = new ArrayList<>();
      for (long first = from; first < from + step; first += BATCH) {
        pass(table, first, Math.min(first + BATCH, from + step));
        micros.add(timePoll(table, "waiting"));
      }
      System.out.printf(
          "Up to job %d a poll took %.0f us%n", from + step, Quantiles.median().compute(micros));
    }
    table.saveAll(numbered(total, total + 20, "waiting"));

    Stopwatch watch = Stopwatch.createStarted();
    Eventually.holds("a poll as quick as a fresh one", () -> ratioToFresh(table) <= 2);

    System.out.printf(
        "After %s a poll took %.2f times a fresh one; %d moves copied %d rows%n",
        watch, ratioToFresh(table), jobs.moves.get(), jobs.rowsCopied.get());
    assertThat(indexReadsOfPoll(table)).isOne();
    assertThat(poll(table, "waiting")).isEqualTo(numbered(total, total + 10, "waiting").toList());
    Jobs.awaitBalanced(table, total + 40);
  }

  private static void pass(IndexedTable<Job> table, long from, long to) {
    table.saveAll(numbered(from, to, "waiting"));
    table.saveAll(numbered(from, to, "finished"));
    table.flush();
  }

  private static Stream<Job> numbered(long from, long to, String status) {
    return LongStream.range(from, to).mapToObj(id -> new Job(id, status, 1000 * id, "job " + id));
  }

  private static List<Job> poll(IndexedTable<Job> table, String status) {
    return table.find(where("status").is(status)).limit(10).list();
  }

  private static long timePoll(IndexedTable<Job> table, String status) {
    Stopwatch watch = Stopwatch.createStarted();
    poll(table, status);
    return watch.elapsed(TimeUnit.MICROSECONDS);
  }

  private static double ratioToFresh(IndexedTable<Job> table) {
    return Quantiles.median()
        .compute(
            Stream.generate(() -> (double) timePoll(table, "waiting") / timePoll(table, "fresh"))
                .limit(21)
                .toList());
  }

  private long indexReadsOfPoll(IndexedTable<Job> table) {
    return keyspace.requests().during(() -> poll(table, "waiting")).stream()
        .map(Object::toString)
        .filter(cql -> cql.contains("SELECT key, version") && !cql.contains("WRITETIME"))
        .filter(cql -> cql.contains(jobs.name + "_idx_queue"))
        .count();
  }
}
