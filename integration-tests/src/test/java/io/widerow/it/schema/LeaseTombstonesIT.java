package io.widerow.it.schema;

import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import io.widerow.Widerow;
import io.widerow.index.Index;
import io.widerow.it.support.TestClusters;
import io.widerow.it.support.TestKeyspace;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The state table has more tombstones than one read may pass. */
class LeaseTombstonesIT {
  private static final int MANY = TestClusters.TOMBSTONE_LIMIT + 100;
  // For speed, plain deletes leave the rest of the tombstones that a close would.
  private static final int OPENS = TestClusters.SOAK ? 2_100 : 50;

  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Subject subject = new Subject(keyspace);

  @Test
  void indexesAreAddedAndDroppedAfterThousandsOfOpensAndDrops() {
    subject.cql("CREATE TABLE $ (id int PRIMARY KEY, city text)");
    var table = subject.open();
    table.save(Map.of("id", 1, "city", "Oslo"));
    Widerow widerow = Widerow.on(keyspace.session());
    IntStream.range(0, OPENS)
        .parallel()
        .forEach(i -> widerow.table(keyspace.name(), subject.name, Map.class).open().close());
    Random random = new Random(1);
    for (int i = 0; i < MANY; i += 50) {
      StringBuilder batch = new StringBuilder("BEGIN UNLOGGED BATCH ");
      for (int j = 0; j < 50; j++) {
        batch.append(delete("lease", new UUID(random.nextLong(), random.nextLong())));
        batch.append(delete("drop", random.nextLong()));
      }
      subject.cql(batch + "APPLY BATCH");
    }
    // A client that is still there, of either format: the revision it relies on, and its lease.
    subject.cql(
        "UPDATE widerow_state USING TTL 60 SET value = '1 1500' WHERE table_name = '$' AND topic = 'lease' AND item = '%s'"
            .formatted(UUID.randomUUID()));

    Index byCity = Index.named("by_city").on("city").build();
    table.maintenance().declare(byCity);
    Stopwatch building = Stopwatch.createStarted();
    table.maintenance().build("by_city");

    assertThat(building.elapsed()).isGreaterThan(Duration.ofMillis(1500));
    assertThat(Subject.ids(subject.open(byCity), where("city").is("Oslo"))).containsExactly(1);
    table.maintenance().drop("by_city");
    assertThat(table.maintenance().unfinishedDrops()).isEmpty();
  }

  private static String delete(String topic, Object item) {
    return "DELETE FROM widerow_state WHERE table_name = '$' AND topic = '%s' AND item = '%s'; "
        .formatted(topic, item);
  }
}
