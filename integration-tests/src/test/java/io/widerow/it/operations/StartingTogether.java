package io.widerow.it.operations;

import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.index.IndexState;
import io.widerow.it.operations.People.Person;
import io.widerow.it.support.Parallel;
import io.widerow.it.support.TestKeyspace;
import io.widerow.maintenance.IndexInfo;
import io.widerow.maintenance.Maintenance;
import io.widerow.maintenance.Report;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;

/** Eight application instances, each with a session of its own, open one new table at once. */
final class StartingTogether {
  private static final int INSTANCES = 8;

  private StartingTogether() {}

  static void check(TestKeyspace keyspace, People people) {
    Phaser start = new Phaser(INSTANCES);
    Parallel.await(
        IntStream.range(0, INSTANCES)
            .mapToObj(
                id ->
                    CompletableFuture.runAsync(
                        () -> {
                          try (CqlSession session =
                              keyspace
                                  .sessionBuilder(
                                      "advanced.metadata.schema.refreshed-keyspaces = ["
                                          + keyspace.name()
                                          + "]")
                                  .build()) {
                            start.arriveAndAwaitAdvance();
                            try (IndexedTable<Person> table =
                                people
                                    .builder(session, People.SHORT_LEASE)
                                    .indexes(People.BY_NAME, People.BY_CITY)
                                    .open()) {
                              table.save(Person.numbered(id));
                              assertThat(table.find(where("name").is("name" + id)).count()).isOne();
                            }
                          } finally {
                            start.forceTermination();
                          }
                        },
                        Parallel.THREADS))
            .toList());

    assertThat(keyspace.session().checkSchemaAgreement()).isTrue();
    Maintenance maintenance = people.open().maintenance();
    assertThat(maintenance.list())
        .extracting(IndexInfo::state)
        .containsExactly(IndexState.READY, IndexState.READY);
    assertThat(maintenance.verify())
        .isEqualTo(new Report(INSTANCES, 2 * INSTANCES, Map.of(), List.of()));
  }
}
