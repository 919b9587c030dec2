package io.widerow.it.schema;

import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.cql.Row;
import io.widerow.IndexedTable;
import io.widerow.error.IndexNotReadyException;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.it.support.TestClusters;
import io.widerow.it.support.TestKeyspace;
import io.widerow.maintenance.IndexInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random schema changes between random writes. Each query must equal a scan, unless its index is
 * out of use; and an index may be out of use only after a change that is known to break it.
 */
class RandomSchemaChangesIT {
  private static final int CHANGES = TestClusters.SOAK ? 150 : 24;
  private static final List<String> COLUMNS = List.of("a", "b", "c", "d", "e");
  private static final int VALUES = 3;
  // Each is named after its column. Those on a and b cover other columns.
  private static final List<Index> INDEXES =
      List.of(
          Index.named("a").on("a").coveringAll().build(),
          Index.named("b").partitionBy("b").coveringAll().dynamic().build(),
          Index.named("c").on("c").dynamic().build());

  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Subject subject = new Subject(keyspace);

  private final Set<String> columns = new TreeSet<>(List.of("a", "b", "c", "d"));
  private final Set<String> broken = new HashSet<>();
  private final List<String> history = new ArrayList<>();
  private IndexedTable<Map<String, Object>> table;
  private Random random;
  private String key = "id";
  private int compared;

  static LongStream seeds() {
    long first = Long.getLong("widerow.seed", 1);
    return LongStream.range(first, first + (TestClusters.SOAK ? 10 : 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void queriesEqualAScanOrSayWhyNot(long seed) {
    random = new Random(seed);
    create();
    table = subject.open(INDEXES.toArray(Index[]::new));
    for (int step = 0; step < CHANGES; step++) {
      write();
      change();
      write();
      compare();
      if (random.nextInt(3) > 0) {
        rebuild();
        compare();
      }
    }
    assertThat(compared).as("results compared").isGreaterThan(5 * CHANGES);
  }

  private void create() {
    alter(
        "CREATE TABLE $ (" + key + " int PRIMARY KEY, " + String.join(" int, ", columns) + " int)");
  }

  private void write() {
    for (int i = 0; i < 12; i++) {
      int id = random.nextInt(15);
      Map<String, Object> entity = new HashMap<>(Map.of(key, id));
      for (String column : columns) {
        if (random.nextInt(4) > 0) {
          entity.put(column, random.nextInt(6) == 0 ? null : random.nextInt(VALUES));
        }
      }
      if (random.nextInt(8) == 0) {
        table.delete(id);
      } else if (entity.size() == 1 || random.nextBoolean()) {
        table.save(entity);
      } else {
        var update = table.update(id);
        columns.stream()
            .filter(entity::containsKey)
            .forEach(name -> update.set(name, entity.get(name)));
        update.execute();
      }
    }
  }

  private void change() {
    switch (random.nextInt(12)) {
      case 0 -> {
        String former = key;
        key = key.equals("id") ? "nr" : "id";
        alter("ALTER TABLE $ RENAME " + former + " TO " + key);
      }
      case 1 -> {
        alter("TRUNCATE $");
        broken.addAll(List.of("a", "b"));
        // The driver hears of no truncation, and this stands in for the next renewal.
        alter("ALTER TABLE $ WITH comment = '" + history.size() + "'");
      }
      case 2 -> {
        history.add("truncate()");
        table.truncate();
        broken.removeAll(columns);
      }
      case 3 -> {
        alter("DROP TABLE $");
        create();
        broken.addAll(List.of("a", "b", "c"));
      }
      case 4 -> {
        history.add("a change while no client runs");
        table.close();
        String column = COLUMNS.get(random.nextInt(COLUMNS.size()));
        addOrDrop(column);
        addOrDrop(column);
        table = subject.open();
      }
      case 5 -> {
        alter("DROP TABLE IF EXISTS $_idx");
        broken.addAll(List.of("b", "c"));
      }
      default -> {
        List<String> absent = COLUMNS.stream().filter(name -> !columns.contains(name)).toList();
        List<String> choice = absent.size() > 1 ? absent : COLUMNS;
        addOrDrop(choice.get(random.nextInt(choice.size())));
      }
    }
  }

  private void addOrDrop(String column) {
    if (columns.add(column)) {
      alter("ALTER TABLE $ ADD " + column + " int");
    } else {
      alter("ALTER TABLE $ DROP " + column);
      columns.remove(column);
      broken.add(column);
    }
  }

  private void alter(String cql) {
    history.add(cql);
    subject.cql(cql);
  }

  private void rebuild() {
    for (Index index : INDEXES) {
      if (columns.contains(index.name()) && broken.remove(index.name())) {
        history.add("build " + index.name());
        table.maintenance().build(index.name());
      }
    }
  }

  private void compare() {
    List<String> names = new ArrayList<>(columns);
    names.add(key);
    List<Map<String, Object>> scan = new ArrayList<>();
    for (Row row :
        keyspace
            .session()
            .execute("SELECT " + String.join(", ", names) + " FROM " + subject.name)) {
      Map<String, Object> entity = new HashMap<>();
      names.forEach(name -> entity.put(name, row.getObject(name)));
      scan.add(entity);
    }
    List<IndexInfo> listed = table.maintenance().list();
    assertThat(listed).as("%s", history).hasSameSizeAs(INDEXES);
    for (IndexInfo index : listed) {
      String column = index.name();
      assertThat(index.state())
          .as("%s after %s", index, history)
          .isEqualTo(broken.contains(column) ? IndexState.OUT_OF_USE : IndexState.READY);
      for (int i = 0; i < VALUES; i++) {
        Integer value = i;
        var query = table.find(where(column).is(value));
        if (broken.contains(column)) {
          assertThatThrownBy(query::list)
              .isInstanceOf(IndexNotReadyException.class)
              .hasMessageContaining("out of use");
        } else {
          var expected = scan.stream().filter(entity -> value.equals(entity.get(column))).toList();
          assertThat(query.list())
              .as("%s = %s after %s", column, value, history)
              .containsExactlyInAnyOrderElementsOf(expected);
          compared += expected.size();
        }
      }
    }
  }
}
