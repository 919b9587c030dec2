package io.widerow.it.operations;

import static io.widerow.it.operations.People.BY_CITY;
import static io.widerow.it.operations.People.BY_NAME;
import static io.widerow.maintenance.Finding.Kind.MISSING;
import static io.widerow.maintenance.Finding.Kind.ORPHANED;
import static io.widerow.maintenance.Finding.Kind.PENDING;
import static io.widerow.maintenance.Finding.Kind.STALE;
import static io.widerow.maintenance.Finding.Kind.WRONGLY_CONFIRMED;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.data.ByteUtils;
import com.google.common.primitives.Ints;
import io.widerow.IndexedTable;
import io.widerow.config.Options;
import io.widerow.index.Index;
import io.widerow.index.Layout;
import io.widerow.it.operations.People.Person;
import io.widerow.it.support.SentRequest;
import io.widerow.it.support.TestKeyspace;
import io.widerow.maintenance.Finding;
import io.widerow.maintenance.Maintenance;
import io.widerow.maintenance.Report;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class VerifyIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  private static final long NOW = System.currentTimeMillis() * 1000;
  private static final long LONG_AGO = NOW - Duration.ofDays(30).toMillis() * 1000;

  @AutoClose private final People people = new People(keyspace);

  @Test
  void plantedDamageOfEachKindIsCountedExactlyAndMended() {
    IndexedTable<Person> table = people.fill(40, BY_NAME, BY_CITY);
    Maintenance maintenance = table.maintenance();
    for (String index : List.of("$t_idx_by_name", "$t_idx_by_city")) {
      Row row = rowOf(index, 1);
      people.cql(
          "DELETE FROM " + index + " WHERE partition = ? AND key = ?",
          row.getByteBuffer(0),
          row.getByteBuffer(1));
      plantOrphan(index, 2, 1001, LONG_AGO);
      plantOrphan(index, 2, 1002, NOW);
    }
    people.cql("UPDATE $t SET name = 'renamed' WHERE id = 3");
    people.cql(
        "UPDATE $t_idx_by_city SET confirmed = ? WHERE partition = ? AND key = ?",
        rowOf("$t_idx_by_city", 5).getByteBuffer(2),
        rowOf("$t_idx_by_city", 4).getByteBuffer(0),
        rowOf("$t_idx_by_city", 4).getByteBuffer(1));
    people.cql(
        "INSERT INTO $t_idx_by_name (partition, key) VALUES (?, 0x07)",
        rowOf("$t_idx_by_name", 6).getByteBuffer(0));

    List<SentRequest> sent =
        keyspace
            .requests()
            .during(
                () -> {
                  assertThat(maintenance.verify("by_name").counts())
                      .isEqualTo(Map.of(MISSING, 2L, STALE, 1L, ORPHANED, 2L, PENDING, 1L));
                  // Renaming 3 also made its covered values wrong.
                  assertThat(maintenance.verify("by_city").counts())
                      .isEqualTo(
                          Map.of(MISSING, 1L, WRONGLY_CONFIRMED, 2L, ORPHANED, 1L, PENDING, 1L));
                });
    assertThat(sent)
        .filteredOn(request -> !request.toString().contains("widerow_state"))
        .isNotEmpty()
        .allMatch(SentRequest::isRead);

    assertThat(maintenance.repair().isClean()).isFalse();

    // Only the young orphan of the blind index stays: its write may still land.
    assertThat(maintenance.verify().counts()).isEqualTo(Map.of(PENDING, 1L));
    assertThat(people.cql("SELECT confirmed FROM $t_idx_by_city"))
        .hasSize(40)
        .noneMatch(row -> row.isNull(0));
    people.assertByNameEqualsScan(table);
    people.assertByCityEqualsScan(table);
  }

  @Test
  void aHealthyTableIsVerifiedByScansAloneAndOneFaultCostsFewReads() {
    Maintenance maintenance = people.fill(2000, BY_NAME, BY_CITY).maintenance();
    assertThat(pointReadsOf(() -> assertThat(maintenance.verify().counts()).isEmpty())).isEmpty();

    people.cql("UPDATE $t SET name = 'renamed' WHERE id = 5");
    assertThat(
            pointReadsOf(
                () ->
                    assertThat(maintenance.verify().counts())
                        .isEqualTo(Map.of(MISSING, 1L, STALE, 1L, WRONGLY_CONFIRMED, 1L))))
        .hasSizeBetween(1, 50);
  }

  private List<SentRequest> pointReadsOf(Runnable action) {
    return keyspace.requests().during(action).stream()
        .filter(
            request ->
                request.toString().contains(people.name)
                    && !request.toString().toLowerCase(Locale.ROOT).contains("token("))
        .toList();
  }

  @Test
  void aRowDeletedWithPlainCqlIsSkippedByACheckedQueryAndMendedInACoveringIndex() {
    IndexedTable<Person> table = people.fill(10, BY_NAME, BY_CITY);
    people.cql("DELETE FROM $t WHERE id = 5");

    assertThat(table.find(where("name").is("name5")).list()).isEmpty();
    assertThat(table.maintenance().verify("by_city").examples())
        .containsExactly(new Finding(WRONGLY_CONFIRMED, "by_city", "{\"id\":5}", "[\"Oslo\",5]"));
    assertThat(table.maintenance().inspect(5).toString())
        .contains("no such row", "[\"Oslo\",5], confirmed {", "<- wrongly confirmed");

    table.maintenance().repair();

    assertThat(table.maintenance().verify().isClean()).isTrue();
    people.assertByCityEqualsScan(table);
  }

  @Test
  void reindexAndRepairMakeBypassingWritesExact() {
    IndexedTable<Person> table = people.fill(10, BY_NAME, BY_CITY);
    table.withTtl(Duration.ofHours(1)).save(Person.numbered(4));
    table.flush();
    people.cql("UPDATE $t SET city = 'Lima', name = 'Bo' WHERE id = 1 IF city = 'Rome'");
    table.maintenance().reindex(1);
    assertThat(table.maintenance().verify().counts()).isEmpty();

    people.cql("INSERT INTO $t (id, name, city, age) VALUES (77, 'Cy', 'Oslo', 7)");
    people.cql("UPDATE $t USING TTL 3600 SET age = 3 WHERE id = 3");
    people.cql("INSERT INTO $t (id, name, city, age) VALUES (4, 'name4', 'Kyiv', 4)");
    // 77 has no rows, those of 4 would expire before it, and that of 3 would vouch for too long.
    assertThat(table.maintenance().verify().counts())
        .isEqualTo(Map.of(MISSING, 4L, WRONGLY_CONFIRMED, 1L));
    table.maintenance().repair();

    assertThat(table.maintenance().verify().counts()).isEmpty();
    people.assertByNameEqualsScan(table);
    people.assertByCityEqualsScan(table);
  }

  @Test
  void trafficRaisesNoAlarmAndRepairDoesItNoHarm() {
    IndexedTable<Person> table =
        people.fill(
            12,
            BY_NAME,
            BY_CITY,
            Index.named("by_start")
                .on("name", "age")
                .layout(Layout.bucketedByPrefix(2))
                .dynamic()
                .build());
    // A repair waits out the margin for a bucket that has just emptied.
    IndexedTable<Person> repairer =
        people.open(People.SHORT_LEASE.toBuilder().ttlMargin(Duration.ofSeconds(3)).build());
    try (Traffic one = new Traffic(table, 12, 1, Duration.ZERO);
        Traffic other = new Traffic(people.open(), 12, 2, Duration.ZERO)) {
      for (int round = 0; round < 3; round++) {
        assertThat(table.maintenance().verify().examples())
            .allMatch(finding -> finding.kind() == PENDING);
        assertThat(repairer.maintenance().repair().examples())
            .allMatch(finding -> finding.kind() == PENDING);
      }
      assertThat(Math.min(one.writes(), other.writes())).isPositive();
    }
    people.assertByNameEqualsScan(table);
    people.assertByCityEqualsScan(table);
  }

  @Test
  void aWriterPausedBeforeItsEntityWriteIsFoundAfterARepair() {
    IndexedTable<Person> table = people.fill(3, BY_NAME, BY_CITY);
    Gate gate = new Gate(keyspace.session());
    try (IndexedTable<Person> paused = people.builder(gate.session(), Options.defaults()).open();
        gate) {
      gate.hold(cql -> cql.contains("INSERT INTO"));
      CompletionStage<Void> write = paused.saveAsync(new Person(1, "Moved", "Lima", 50));
      gate.awaitHeld(1);

      Report report = table.maintenance().repair();
      gate.open();
      write.toCompletableFuture().join();

      assertThat(report.counts()).isEqualTo(Map.of(PENDING, 2L));
    }
    assertThat(table.find(where("name").is("Moved")).count()).isOne();
    assertThat(table.find(where("city").is("Lima").and(where("age").is(50))).count()).isOne();
    people.assertByCityEqualsScan(table);
  }

  @Test
  void repairClearsOldEmptyBucketsAndTheLedgersOfTheDeparted() {
    Index bucketed = Index.named("by_start").on("name").layout(Layout.bucketedByPrefix(1)).build();
    Options longAgo =
        People.SHORT_LEASE.toBuilder()
            .clock(Clock.offset(Clock.systemUTC(), Duration.ofDays(-30)))
            .build();
    IndexedTable<Person> past = people.open(longAgo, bucketed);
    past.saveAll(List.of(new Person(1, "Ada", null, null), new Person(2, "Bo", null, null)));
    past.flush();
    people.cql("DELETE FROM $t WHERE id = 2");
    Row row = rowOf("$t_idx_by_start", 2);
    people.cql(
        "DELETE FROM $t_idx_by_start WHERE partition = ? AND key = ?",
        row.getByteBuffer(0),
        row.getByteBuffer(1));
    IndexedTable<Person> table = people.open();

    assertThat(table.maintenance().repair().counts()).isEmpty();

    List<Row> left = people.cql("SELECT partition, key FROM $t_idx_by_start");
    assertThat(left).as("Ada's row and bucket").hasSize(2);
    assertThat(people.cql("SELECT * FROM $t_index_entries")).hasSize(1);

    left.stream()
        .filter(entry -> entry.getByteBuffer(0).get(8) == 1)
        .forEach(
            entry ->
                people.cql(
                    "DELETE FROM $t_idx_by_start WHERE partition = ?", entry.getByteBuffer(0)));
    assertThat(table.maintenance().repair().counts()).isEqualTo(Map.of(MISSING, 1L));
    people.assertByNameEqualsScan(table);
  }

  @Test
  void repairCompletesTheUniqueWriteOfAClientThatStoppedAndEndsItsClaim() {
    IndexedTable<Person> table =
        people.fill(2, Index.named("one_name").on("name").unique().build());
    Gate gate = new Gate(keyspace.session());
    try (IndexedTable<Person> stopped = people.builder(gate.session(), Options.defaults()).open();
        gate) {
      gate.hold(cql -> cql.contains("UPDATE") && cql.contains("_idx_one_name"));
      CompletionStage<Void> write = stopped.saveAsync(Person.numbered(9));
      gate.awaitHeld(1);
      assertThat(people.cql("SELECT * FROM $t_index_claims")).hasSize(1);

      table.maintenance().repair();

      assertThat(people.cql("SELECT * FROM $t_index_claims")).isEmpty();
      assertThat(table.find(where("name").is("name9")).list()).containsExactly(Person.numbered(9));
      gate.open();
      write.toCompletableFuture().join();
    }
  }

  /** A copy of an entity's row that names another entity, which does not exist. */
  private void plantOrphan(String index, int like, int id, long version) {
    Row row = rowOf(index, like);
    ByteBuffer key = ByteBuffer.wrap(ByteUtils.getArray(row.getByteBuffer(1)).clone());
    key.put(key.limit() - Integer.BYTES, tail(id));
    people.cql(
        "INSERT INTO "
            + index
            + " (partition, key, version) VALUES (?, ?, ?) USING TIMESTAMP "
            + version,
        row.getByteBuffer(0),
        key,
        version);
  }

  private Row rowOf(String index, int id) {
    return people.cql("SELECT partition, key, confirmed FROM " + index).stream()
        .filter(
            row ->
                ByteUtils.toHexString(row.getByteBuffer(1))
                    .endsWith(HexFormat.of().formatHex(tail(id))))
        .findFirst()
        .orElseThrow();
  }

  /** How an index row's key ends for an entity. */
  private static byte[] tail(int id) {
    return Ints.toByteArray(id ^ Integer.MIN_VALUE);
  }
}
