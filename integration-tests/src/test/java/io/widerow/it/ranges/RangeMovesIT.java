package io.widerow.it.ranges;

import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import io.widerow.IndexedTable;
import io.widerow.config.Options;
import io.widerow.error.UniqueViolationException;
import io.widerow.index.Index;
import io.widerow.index.Layout;
import io.widerow.it.ranges.Jobs.Job;
import io.widerow.it.support.Eventually;
import io.widerow.it.support.Parallel;
import io.widerow.it.support.TestKeyspace;
import io.widerow.maintenance.Description;
import io.widerow.maintenance.Finding;
import io.widerow.query.Find;
import io.widerow.query.Page;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Queries and maintenance work across moves. */
class RangeMovesIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  private static final Index BY_CREATED = Index.named("by_created").on("created").build();
  private static final Index QUEUE =
      Index.named("queue").partitionBy("status").orderBy("created").coveringAll().build();

  @AutoClose private final Jobs jobs = new Jobs(keyspace);

  private static Job job(long id) {
    return new Job(id, "ready-for-work", 1000 * id, "note " + id);
  }

  private static Stream<Job> numbered(long from, long to) {
    return LongStream.range(from, to).mapToObj(RangeMovesIT::job);
  }

  private static Find<Job> ready(IndexedTable<Job> table) {
    return table.find(where("status").is("ready-for-work"));
  }

  private Options.Builder manual() {
    return jobs.options(500).moveRanges(false);
  }

  private IndexedTable<Job> filled(int rows, Index index) {
    IndexedTable<Job> table = jobs.open(manual(), index);
    table.saveAll(numbered(0, rows));
    table.flush();
    return table;
  }

  @Test
  void cursorsAndStreamsGoOnAcrossAMoveOfShardsAndConfirmationsSurviveIt() {
    IndexedTable<Job> table = filled(1500, QUEUE.withLayout(Layout.ranges().sharded(2)));
    Page<Job> page = ready(table).page(100, null);
    var stream = ready(table).reversed().stream().iterator();
    List<Job> streamed = Lists.newArrayList(stream.next());
    assertThat(Jobs.size(table).oversized()).isEqualTo(2);
    assertThat(table.maintenance().describe().toString()).contains("2 OVERSIZED");

    assertThat(table.maintenance().rebalance()).isPositive();

    List<Job> paged = new ArrayList<>(page.items());
    while (page.hasMore()) {
      page = ready(table).page(333, page.cursor());
      paged.addAll(page.items());
    }
    stream.forEachRemaining(streamed::add);
    assertThat(paged).isEqualTo(numbered(0, 1500).toList()).isEqualTo(Lists.reverse(streamed));
    assertThat(Jobs.awaitBalanced(table, 1500).ranges()).isGreaterThanOrEqualTo(6);
    assertThat(jobs.cql("SELECT confirmed FROM $t_idx_queue"))
        .hasSize(1500)
        .allMatch(row -> row.getByteBuffer(0).hasRemaining());
    assertThat(ready(table).count()).isEqualTo(1500);
    assertThat(table.maintenance().rebalance()).isZero();
  }

  @Test
  void readersMissNothingWhileTwoClientsWriteAndMove() {
    IndexedTable<Job> first = jobs.open(jobs.options(300), QUEUE);
    IndexedTable<Job> second = jobs.open(jobs.options(300), QUEUE);
    IndexedTable<Job> reader = jobs.openReadOnly(Options.builder().lease(Duration.ofHours(1)));
    first.saveAll(numbered(0, 200));
    CompletableFuture<Long> writing =
        CompletableFuture.supplyAsync(
            () -> {
              long next = 200;
              for (; jobs.moves.get() < 2; next += 10) {
                first.saveAll(numbered(next, next + 10));
                for (long id = next + 1; id < next + 10; id += 2) {
                  second.delete(id);
                }
              }
              return next;
            },
            Parallel.THREADS);

    while (!writing.isDone()) {
      assertThat(ready(reader).limit(200).list()).isEqualTo(numbered(0, 200).toList());
    }

    List<Job> left =
        numbered(0, writing.join()).filter(job -> job.id() < 200 || job.id() % 2 == 0).toList();
    second.flush();
    Jobs.awaitBalanced(first, left.size());
    assertThat(ready(reader).list()).isEqualTo(left);
  }

  @Test
  void aMoveWhoseClientStoppedIsFinishedByAnother() {
    IndexedTable<Job> slow = filled(1200, BY_CREATED);
    IndexedTable<Job> other = jobs.open(jobs.options(500));
    CompletableFuture<Integer> moving =
        CompletableFuture.supplyAsync(() -> slow.maintenance().rebalance(), Parallel.THREADS);
    Eventually.holds("the move to start", () -> Jobs.size(other).isMoving());

    slow.close();

    assertThatThrownBy(moving::join).hasMessageContaining("closed");
    assertThat(Jobs.awaitBalanced(other, 1200).ranges()).isGreaterThan(3);
    assertThat(other.find(where("created").atLeast(0L)).count()).isEqualTo(1200);
  }

  @Test
  void emptiedRangesMergeAndTheMapKeepsNoValue() {
    IndexedTable<Job> table = filled(1500, QUEUE);
    table.maintenance().rebalance();
    assertThat(Jobs.size(table).ranges()).isGreaterThan(4);

    Parallel.forEach(LongStream.range(5, 1500).iterator(), 200, id -> table.deleteAsync(id));
    table.flush();
    table.maintenance().rebalance();

    assertThat(Jobs.awaitBalanced(table, 5).ranges()).isEqualTo(1);
    List<String> stored = storedMap();
    assertThat(stored).as("the list of pages, and one page").hasSize(2);
    assertThat(Base64.getDecoder().decode(stored.get(1).split(" ", -1)[0])).hasSize(16);

    table.maintenance().drop("queue");
    assertThat(storedMap()).isEmpty();
  }

  private List<String> storedMap() {
    return jobs.cql("SELECT table_name, value FROM widerow_state").stream()
        .filter(row -> row.getString(0).startsWith(jobs.name + " "))
        .map(row -> row.getString(1))
        .toList();
  }

  @Test
  void aBuildStartsWithTheRangesThatItNeeds() {
    IndexedTable<Job> table = jobs.open(manual());
    table.saveAll(numbered(0, 4000));

    table.maintenance().add(BY_CREATED);

    Description.Sized size = Jobs.awaitBalanced(table, 4000);
    assertThat(size.ranges()).isBetween(12, 40);
    assertThat(jobs.rowsCopied.get()).isZero();
    List<String> renewal =
        Eventually.get(
            "a renewal",
            () ->
                Optional.of(requestsOfALease())
                    .filter(
                        sent -> sent.stream().anyMatch(cql -> cql.contains("widerow_catalog"))));
    assertThat(renewal)
        .as("a renewal reads no page of the map")
        .noneMatch(cql -> cql.contains("SELECT value"));
  }

  private static List<String> requestsOfALease() {
    return keyspace
        .requests()
        .during(() -> Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(500)))
        .stream()
        .map(Object::toString)
        .toList();
  }

  @Test
  void uniqueValuesAndTtlsSurviveAMove() {
    Index unique = Index.named("by_note").on("note").unique().build();
    IndexedTable<Job> table = jobs.open(manual().maxPartitionRows(100), unique);
    table.withTtl(Duration.ofHours(1)).saveAll(numbered(0, 150));
    table.flush();

    assertThat(table.maintenance().rebalance()).isPositive();

    for (long id = 0; id < 150; id += 30) {
      Job rival = new Job(1000, "", 0L, job(id).note());
      assertThatThrownBy(() -> table.save(rival)).isInstanceOf(UniqueViolationException.class);
    }
    assertThat(jobs.cql("SELECT TTL(version) FROM $t_idx_by_note"))
        .hasSize(150)
        .allMatch(row -> row.getInt(0) > 3300 && row.getInt(0) < 3700);
  }

  @Test
  void repairFindsAndMendsDamageInMovedRanges() {
    IndexedTable<Job> table = filled(1200, BY_CREATED);
    table.maintenance().rebalance();
    jobs.cql("INSERT INTO $t (id, created) VALUES (5000, 600500)");
    jobs.cql("INSERT INTO $t (id, created) VALUES (5001, 1100500)");

    assertThat(table.maintenance().repair().counts()).containsEntry(Finding.Kind.MISSING, 2L);

    Jobs.awaitBalanced(table, 1202);
    assertThat(table.maintenance().inspect(5001L).indexes().get(0).rows())
        .singleElement()
        .matches(row -> row.version() != null);
  }

  @Test
  void anOversizedPartitionOfAnExplicitLayoutIsReportedAndNotMoved() {
    IndexedTable<Job> table = jobs.open(jobs.options(200), QUEUE.withLayout(Layout.byValue()));

    table.saveAll(numbered(0, 600));

    Eventually.holds("the report", () -> jobs.oversized.contains("queue"));
    assertThat(table.maintenance().rebalance()).isZero();
    assertThat(Jobs.size(table).oversized()).isEqualTo(1);
  }
}
