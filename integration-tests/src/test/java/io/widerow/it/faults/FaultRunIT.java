package io.widerow.it.faults;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.config.Options;
import io.widerow.error.WriteFailedException;
import io.widerow.it.support.Eventually;
import io.widerow.it.support.TestKeyspace;
import io.widerow.it.support.ThreeTables;
import io.widerow.testkit.ChildJvmCluster;
import io.widerow.testkit.ChildNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Writers race and move ranges on three replicas under kills and pauses, while readers check. */
class FaultRunIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onThreeNodes();

  private static final int PHASES = 5;
  private static final int SPARE_ID = -1;

  /** The clients of the test itself leave the moves to the writers. */
  private static final Options STILL =
      Options.builder()
          .maxPartitionRows(100)
          .lease(Duration.ofSeconds(1))
          .moveRanges(false)
          .build();

  @TempDir Path directory;

  @Test
  void aShortRunKeepsThePromises() throws IOException {
    run(1, 2_000);
  }

  @Tag("soak")
  @Test
  void twoHundredThousandWritesKeepThePromises() throws IOException {
    run(2, 200_000);
  }

  private void run(int rounds, int writes) throws IOException {
    keyspace.ddl(Write.CREATE);
    try (CqlSession session = keyspace.sessionBuilder(WriterProcess.SETTINGS).build();
        IndexedTable<Write.Thing> table = open(keyspace.session(), STILL);
        IndexedTable<Write.Thing> impatient = open(session, STILL)) {
      QueryCheck during = new QueryCheck(session, impatient);
      List<Journal.Entry> journal;
      try (Writers writers = new Writers(keyspace, directory);
          Readers readers = new Readers(during)) {
        for (int round = 0; round < rounds; round++) {
          // The journals also hold failures, refusals and announcements of deletes.
          injectFaults(writers, round, writes * 12 / 10 / rounds / PHASES);
        }
        journal = writers.stop();
      }
      Map<Journal.Outcome, Long> outcomes =
          journal.stream()
              .collect(Collectors.groupingBy(Journal.Entry::outcome, Collectors.counting()));
      System.err.printf(
          "Writes: %s. Hits required: %s, forbidden: %s%n",
          outcomes, during.requiredHits, during.forbiddenHits);

      assertThat(during.violations).isEmpty();
      assertThat(during.requiredHits.sum()).isPositive();
      assertThat(during.forbiddenHits.sum()).isPositive();
      assertThat(outcomes.get(Journal.Outcome.ACKNOWLEDGED)).isGreaterThanOrEqualTo(writes);
      assertThat(journal)
          .filteredOn(entry -> entry.write().isConditional())
          .map(Journal.Entry::outcome)
          .contains(Journal.Outcome.ACKNOWLEDGED, Journal.Outcome.NOT_APPLIED);
      impatient.flush();
      checkAtRest(table, journal);
      checkTheChecks(table, journal);
    }
  }

  private void injectFaults(Writers writers, int round, int writesPerPhase) throws IOException {
    ChildJvmCluster cluster = keyspace.threeNodes();
    awaitWritesAndMoves(writers, writesPerPhase);
    writers.replaceOne();
    awaitWritesAndMoves(writers, writesPerPhase);
    failWritesWhilePausing(cluster.nodes().get(round + 1));
    awaitWritesAndMoves(writers, writesPerPhase);
    ChildNode victim = cluster.nodes().get(round);
    victim.kill();
    writers.replaceOne();
    awaitWritesAndMoves(writers, writesPerPhase);
    writers.trickle();
    cluster.restart(victim);
    awaitWritesAndMoves(writers, writesPerPhase);
  }

  /** Only moves change the catalog during the run, each time that one takes a step. */
  private static void awaitWritesAndMoves(Writers writers, int writes) throws IOException {
    long before = catalogRevision();
    writers.awaitMore(writes);
    Eventually.holds("moves to go on", () -> catalogRevision() >= before + 2);
  }

  private static long catalogRevision() {
    return keyspace
        .session()
        .execute(
            SimpleStatement.newInstance(
                    "SELECT revision FROM widerow_catalog WHERE table_name = ? LIMIT 1",
                    Write.TABLE)
                .setConsistencyLevel(ConsistencyLevel.QUORUM)
                .setIdempotent(true))
        .one()
        .getLong(0);
  }

  /** A client that needs every replica fails during the pause, and is told the truth. */
  private void failWritesWhilePausing(ChildNode node) {
    String settings = "profiles.all.basic.request { consistency = ALL, timeout = 2 seconds }";
    Options options = Options.builder().writeProfile("all").lease(Duration.ofMinutes(10)).build();
    try (CqlSession session = keyspace.sessionBuilder(settings).build();
        IndexedTable<Write.Thing> table = open(session, options)) {
      table.update(SPARE_ID).set("note", "before").execute();
      List<WriteFailedException> failures;
      node.pause();
      try {
        failures =
            Stream.of(
                    table.update(SPARE_ID).set("name", -1),
                    table.update(SPARE_ID).set("note", "during"))
                .map(update -> update.executeAsync().toCompletableFuture())
                .toList()
                .stream()
                .map(write -> (WriteFailedException) catchThrowable(write::join).getCause())
                .toList();
      } finally {
        node.resume();
      }
      assertThat(failures).map(WriteFailedException::mayHaveApplied).containsExactly(false, true);
      Row row =
          keyspace
              .session()
              .execute(
                  SimpleStatement.newInstance(
                          "SELECT name, WRITETIME(note) FROM things WHERE id = ?", SPARE_ID)
                      .setConsistencyLevel(ConsistencyLevel.LOCAL_QUORUM))
              .one();
      assertThat(row.isNull(0)).isTrue();
      assertThat(row.getLong(1)).isEqualTo(failures.get(1).timestamp());
    }
  }

  private void checkAtRest(IndexedTable<Write.Thing> table, List<Journal.Entry> journal) {
    Set<Integer> ids = IntStream.range(0, Write.ENTITIES).boxed().collect(toSet());
    List<Integer> values = IntStream.range(0, Write.VALUES).boxed().toList();
    assertThat(LostUpdates.find(Stored.read(keyspace.session(), ids), journal)).isEmpty();

    QueryCheck check = new QueryCheck(keyspace.session(), table);
    check.run(ids, values);
    table.flush();
    table.maintenance().repair();
    // It also ends the moves that the writers left.
    table.maintenance().rebalance();
    assertThat(table.maintenance().describe().indexes()).allMatch(index -> index.ranges() > 2);
    check.run(ids, values);
    assertThat(check.violations).isEmpty();
    // What the dead writers left may stay for gc_grace_seconds, but nothing may be lacking or
    // wrong.
    assertThat(ThreeTables.faults(keyspace.session(), keyspace.name(), Write.TABLE))
        .noneMatch(fault -> fault.startsWith("missing row") || fault.startsWith("wrong"));
  }

  /** A write that goes around the library breaks every promise, and each check must say so. */
  private void checkTheChecks(IndexedTable<Write.Thing> table, List<Journal.Entry> journal) {
    int id = Write.HOT;
    table.save(new Write.Thing(id, 0, 0, 0, 1L));
    table.flush();
    keyspace
        .session()
        .execute(
            SimpleStatement.newInstance(
                    "UPDATE things SET name = 1, city = 1, stamp = 2 WHERE id = ?", id)
                .setQueryTimestamp(
                    TimeUnit.MILLISECONDS.toMicros(System.currentTimeMillis() + 60_000))
                .setConsistencyLevel(ConsistencyLevel.LOCAL_QUORUM));
    QueryCheck check = new QueryCheck(keyspace.session(), table);
    check.run(Set.of(id), List.of(1));
    check.run(Set.of(id), List.of(0));

    assertThat(String.join("\n", check.violations))
        .contains("missed", "false hit", "hit from the past");
    assertThat(LostUpdates.find(Stored.read(keyspace.session(), Set.of(id)), journal)).isNotEmpty();
  }

  private static IndexedTable<Write.Thing> open(CqlSession session, Options options) {
    return Widerow.on(session, options)
        .table(keyspace.name(), Write.TABLE, Write.Thing.class)
        .indexes(Write.BLIND, Write.COVERING)
        .open();
  }
}
