package io.widerow.it.operations;

import static com.google.common.base.Preconditions.checkState;
import static io.widerow.it.operations.People.BY_CITY;
import static io.widerow.it.operations.People.BY_NAME;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.cql.Row;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.config.Options;
import io.widerow.config.WiderowListener;
import io.widerow.entity.EntityRow;
import io.widerow.error.IndexNotReadyException;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.index.Layout;
import io.widerow.it.operations.People.Person;
import io.widerow.it.support.TestKeyspace;
import io.widerow.maintenance.Description;
import io.widerow.maintenance.DuplicatesException;
import io.widerow.maintenance.Finding;
import io.widerow.maintenance.IndexInfo;
import io.widerow.maintenance.Inspection;
import io.widerow.maintenance.Maintenance;
import io.widerow.maintenance.Report;
import io.widerow.maintenance.TokenRange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BuildIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  @AutoClose private final People people = new People(keyspace);

  @Test
  void aQueryDuringTheBuildIsRefusedAndSharedRangesCompleteIt() {
    IndexedTable<Person> table = people.fill(200);
    Maintenance maintenance = table.maintenance().withPageSize(3).withParallelism(2);
    List<TokenRange> halves = TokenRange.ALL.split(2);

    Report first = maintenance.within(halves.get(0)).add(BY_NAME);

    assertThat(first.entities()).isBetween(1L, 199L);
    assertThat(maintenance.list().get(0).built()).isBetween(0.49, 0.51);
    assertThatThrownBy(() -> table.find(where("name").is("name7")).list())
        .isInstanceOf(IndexNotReadyException.class)
        .hasMessageContaining("by_name");
    assertThatThrownBy(() -> maintenance.verify("by_name"))
        .isInstanceOf(IndexNotReadyException.class);

    Report second = people.open().maintenance().within(halves.get(1)).build("by_name");

    assertThat(first.plus(second).entities()).isEqualTo(200);
    Report verified =
        maintenance.within(halves.get(0)).verify().plus(maintenance.within(halves.get(1)).verify());
    assertThat(verified).isEqualTo(new Report(200, 200, Map.of(), List.of()));
    people.assertByNameEqualsScan(table);
  }

  @Test
  void aBuildThatFailsUnderTrafficResumesAndEqualsAScan() {
    IndexedTable<Person> table = people.fill(300);
    List<Double> progress = Collections.synchronizedList(new ArrayList<>());
    Maintenance maintenance =
        people
            .open(
                Options.builder()
                    .listener(
                        new WiderowListener() {
                          @Override
                          public void onBuildProgress(
                              String tableName, String index, double fraction) {
                            progress.add(fraction);
                          }
                        })
                    .build())
            .maintenance();

    try (Traffic traffic = new Traffic(table, 300, 1, Duration.ZERO)) {
      assertThatThrownBy(
              () -> maintenance.withProgress(done -> checkState(done < 0.5, "stop")).add(BY_CITY))
          .hasMessage("stop");
      progress.clear();
      maintenance.build("by_city");
      assertThat(progress).isSorted().endsWith(1.0);
      assertThat(progress.get(0)).isBetween(0.4, 0.99);
      maintenance.add(BY_NAME);
      assertThat(traffic.writes()).isPositive();
    }

    assertThat(maintenance.verify().isClean()).isTrue();
    people.assertByCityEqualsScan(people.open());
    people.assertByNameEqualsScan(people.open());
  }

  @Test
  void aBackfillKeepsWriteTimesAndTtls() {
    long writtenAt = (System.currentTimeMillis() - 5_000_000) * 1000;
    people.cql(
        "INSERT INTO $t (id, name) VALUES (1, 'Ada') USING TTL 1000 AND TIMESTAMP " + writtenAt);

    try (IndexedTable<Person> table =
        people
            .builder(keyspace.session(), People.SHORT_LEASE)
            .indexes(BY_NAME)
            .buildNewIndexes()
            .open()) {
      Inspection.Row row = table.maintenance().inspect(1).indexes().get(0).rows().get(0);
      assertThat(row.key()).isEqualTo("[\"Ada\"]");
      assertThat(row.version()).isEqualTo(writtenAt);
      assertThat(row.ttl()).isBetween(700, 1060);
      assertThat(table.find(where("name").is("Ada")).count()).isOne();
    }
  }

  @Test
  void aRowTooBigToIndexIsReportedAndTheBuildFinishes() {
    keyspace.ddl("CREATE TABLE big (id text PRIMARY KEY, value text)");
    people.cql("INSERT INTO big (id, value) VALUES (?, ?)", "k".repeat(40_000), "v".repeat(40_000));
    people.cql("INSERT INTO big (id, value) VALUES ('small', 'fits')");

    try (IndexedTable<EntityRow> table =
        Widerow.on(keyspace.session()).table(keyspace.name(), "big", EntityRow.class).open()) {
      for (Index index :
          List.of(
              Index.named("blind").on("value").dynamic().build(),
              Index.named("announced").on("value").coveringKeys().dynamic().build())) {
        Report report = table.maintenance().add(index);

        assertThat(report.counts()).isEqualTo(Map.of(Finding.Kind.UNINDEXABLE, 1L));
        assertThat(report.examples().get(0).toString())
            .contains("kkk", "the limit is")
            .hasSizeLessThan(500);
      }
      assertThat(table.find(where("value").is("fits")).count()).isOne();
      assertThat(table.maintenance().repair().counts())
          .isEqualTo(Map.of(Finding.Kind.UNINDEXABLE, 2L));
    }
  }

  @Test
  void aUniqueIndexIsNotReadyWhileEntitiesShareAValue() {
    IndexedTable<Person> table = people.fill(20);
    table.update(3).set("name", "name4").execute();
    Index unique =
        Index.named("one_name").on("name").layout(Layout.hashed(2).sharded(3)).unique().build();

    assertThatThrownBy(() -> table.maintenance().add(unique))
        .isInstanceOfSatisfying(
            DuplicatesException.class,
            e ->
                assertThat(e.report().examples())
                    .extracting(Finding::entity)
                    .containsExactlyInAnyOrder("{\"id\":3}", "{\"id\":4}"));
    assertThat(table.maintenance().list().get(0).state()).isEqualTo(IndexState.WRITE_ONLY);

    table.update(3).set("name", "name3").execute();
    table.maintenance().build("one_name");

    people.assertByNameEqualsScan(table);
    people.cql("UPDATE $t SET name = 'name5' WHERE id = 6");
    table.maintenance().reindex(6);
    assertThat(table.maintenance().verify().counts()).isEqualTo(Map.of(Finding.Kind.DUPLICATE, 2L));
  }

  @Test
  void aReplacementIsBuiltBesideTheOldWhichAnswersUntilTheSwap() {
    IndexedTable<Person> application = people.fill(100, BY_NAME);
    Maintenance maintenance = people.open().maintenance();
    Index sharded = BY_NAME.withLayout(Layout.hashed(2).sharded(4));

    maintenance.within(TokenRange.ALL.split(2).get(0)).replace(sharded);

    assertThat(maintenance.list())
        .extracting(IndexInfo::state)
        .containsExactly(IndexState.READY, IndexState.WRITE_ONLY);
    people.assertByNameEqualsScan(application);

    maintenance.replace(sharded);

    assertThat(maintenance.list())
        .containsExactly(
            new IndexInfo(sharded, 2, IndexState.READY, people.name + "_idx2_by_name", 1));
    assertThat(people.tables()).doesNotContain(people.name + "_idx_by_name");
    people.assertByNameEqualsScan(application);
    people.assertByNameEqualsScan(people.open(BY_NAME));
    Description.Sized sized = maintenance.describe().indexes().get(0);
    assertThat(sized.rows()).isEqualTo(100);
    assertThat(sized.partitions()).isEqualTo(8);
    assertThat(sized.largest())
        .hasSize(5)
        .isSortedAccordingTo(Comparator.comparingLong(Description.Partition::rows).reversed());
  }

  @Test
  void aDropRemovesOnlyItsOwnRowsAndLedgerCellsAndResumes() {
    IndexedTable<Person> table =
        people.fill(
            50,
            BY_CITY,
            Index.named("by_name").on("name").dynamic().build(),
            Index.named("by_age").on("age").dynamic().build());
    Maintenance maintenance = table.maintenance();

    assertThatThrownBy(
            () -> maintenance.withProgress(done -> checkState(done < 0.2, "stop")).drop("by_age"))
        .hasMessage("stop");
    assertThat(maintenance.unfinishedDrops()).containsExactly("by_age");
    maintenance.drop("by_age");
    maintenance.drop("by_city");

    assertThat(maintenance.unfinishedDrops()).isEmpty();
    assertThat(people.tables())
        .containsExactlyInAnyOrder(
            people.name, people.name + "_idx", people.name + "_index_entries");
    assertThat(people.cql("SELECT * FROM $t_idx")).hasSize(50);
    assertThat(people.cql("SELECT * FROM $t_index_entries")).hasSize(50);
    assertThat(people.scan()).hasSize(50);
    people.assertByNameEqualsScan(table);
    assertThatThrownBy(() -> maintenance.drop("by_city"))
        .hasMessageContaining("has no index by_city; it has [by_name]");
  }

  @Test
  void aDropLeavesTheEntityTableEvenIfTheCatalogPointsAtIt() {
    IndexedTable<Person> table = people.fill(5, BY_NAME);
    Row entry =
        people.cql("SELECT index_id, details FROM widerow_catalog WHERE table_name = '$t'").get(0);
    people.cql(
        "UPDATE widerow_catalog SET details = ? WHERE table_name = '$t' AND index_id = ?",
        entry.getString(1).replace("_idx_by_name", ""),
        entry.getLong(0));

    assertThatThrownBy(() -> table.maintenance().drop("by_name"))
        .hasMessageContaining("The catalog is damaged");

    assertThat(people.scan()).hasSize(5);
  }
}
