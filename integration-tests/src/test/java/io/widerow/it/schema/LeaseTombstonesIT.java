package io.widerow.it.schema;

import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;

import io.widerow.Widerow;
import io.widerow.index.Index;
import io.widerow.it.support.TestKeyspace;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The shared node fails a read at 2,000 tombstones. */
class LeaseTombstonesIT {
  private static final int MANY = 2_100;

  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Subject subject = new Subject(keyspace);

  @Test
  void indexesAreAddedAndDroppedAfterThousandsOfOpensAndDrops() {
    subject.cql("CREATE TABLE $ (id int PRIMARY KEY, city text)");
    var table = subject.open();
    table.save(Map.of("id", 1, "city", "Oslo"));
    Widerow widerow = Widerow.on(keyspace.session());
    IntStream.range(0, MANY)
        .parallel()
        .forEach(i -> widerow.table(keyspace.name(), subject.name, Map.class).open().close());
    new Random(1)
        .longs(MANY)
        .parallel()
        .forEach(
            id ->
                subject.cql(
                    "DELETE FROM widerow_state WHERE table_name = '$' AND topic = 'drop' AND item = '%d'"
                        .formatted(id)));

    Index byCity = Index.named("by_city").on("city").build();
    table.maintenance().add(byCity);

    assertThat(Subject.ids(subject.open(byCity), where("city").is("Oslo"))).containsExactly(1);
    table.maintenance().drop("by_city");
    assertThat(table.maintenance().unfinishedDrops()).isEmpty();
  }
}
