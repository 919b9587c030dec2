package io.widerow.it.faults;

import io.widerow.IndexedTable;
import io.widerow.Update;
import io.widerow.index.Index;
import io.widerow.it.support.TestClusters;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * One write of the fault run. Its timestamp tells its writer, its kind and every value that it
 * sets, so any cell can be traced to its write, and no two writers tie.
 */
record Write(int id, long timestamp) {
  static final String TABLE = "things";
  static final String CREATE =
      "CREATE TABLE things (id int PRIMARY KEY, name int, city int, age int, stamp bigint, note text)";
  static final Index BLIND = Index.named("by_name").partitionBy("name").build();
  static final Index COVERING =
      Index.named("by_city").partitionBy("city").orderBy("age").covering("stamp").build();
  static final List<String> COLUMNS = List.of("name", "city", "age", "stamp");

  /** The first few entities take a fifth of the writes; the rest are often still during a query. */
  static final int HOT = TestClusters.SOAK ? 100 : 8;

  static final int ENTITIES = TestClusters.SOAK ? 2000 : 200;
  static final int VALUES = ENTITIES / 20;
  private static final int KINDS = 8;
  private static final int WRITERS = 8;

  /** What a write sets. */
  enum Kind {
    SAVE(0),
    DELETE(1),
    NAME(2),
    CITY(3),
    AGE(4);

    private final int code;

    Kind(int code) {
      this.code = code;
    }

    boolean sets(String column) {
      return this == SAVE
          || column.equalsIgnoreCase(name())
          || (column.equals("stamp") && (this == CITY || this == AGE));
    }
  }

  /** The entity, as a save gives it. */
  record Thing(int id, Integer name, Integer city, Integer age, Long stamp) {}

  /** A random write with a timestamp above {@code previous}. */
  static Write after(long previous, int writer, Random random) {
    int roll = random.nextInt(100);
    Kind kind =
        roll < 4
            ? Kind.DELETE
            : roll < 24 ? Kind.SAVE : roll < 32 ? Kind.CITY : roll < 40 ? Kind.AGE : Kind.NAME;
    long now = TimeUnit.MILLISECONDS.toMicros(System.currentTimeMillis());
    long tick = Math.max(now, previous) / (KINDS * WRITERS) + 1;
    return new Write(
        random.nextInt(random.nextInt(5) == 0 ? HOT : ENTITIES),
        (tick * WRITERS + writer) * KINDS + kind.code);
  }

  /** Empty for a timestamp that no writer gives. */
  Optional<Kind> kind() {
    return Stream.of(Kind.values()).filter(kind -> kind.code == timestamp % KINDS).findFirst();
  }

  boolean isDelete() {
    return kind().equals(Optional.of(Kind.DELETE));
  }

  boolean sets(String column) {
    return kind().filter(kind -> kind.sets(column)).isPresent();
  }

  long value(String column) {
    return column.equals("stamp")
        ? timestamp
        : new SplittableRandom(timestamp ^ column.hashCode())
            .nextInt(column.equals("age") ? 3 : VALUES);
  }

  CompletionStage<Void> sendTo(IndexedTable<Thing> table) {
    IndexedTable<Thing> timed = table.withTimestamp(timestamp);
    if (isDelete()) {
      return timed.deleteAsync(id);
    } else if (COLUMNS.stream().allMatch(this::sets)) {
      return timed.saveAsync(
          new Thing(id, (int) value("name"), (int) value("city"), (int) value("age"), timestamp));
    }
    Update update = timed.update(id);
    COLUMNS.stream().filter(this::sets).forEach(column -> update.set(column, value(column)));
    return update.executeAsync();
  }
}
