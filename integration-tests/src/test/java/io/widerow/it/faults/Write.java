package io.widerow.it.faults;

import io.widerow.ConditionalResult;
import io.widerow.Expected;
import io.widerow.IndexedTable;
import io.widerow.Update;
import io.widerow.index.Index;
import io.widerow.it.support.TestClusters;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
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
  static final Index BLIND = Index.named("by_name").on("name").build();
  static final Index COVERING = Index.named("by_city").on("city", "age").covering("stamp").build();
  static final List<String> COLUMNS = List.of("name", "city", "age", "stamp");

  /** The first few entities take a fifth of the writes; the rest are often still during a query. */
  static final int HOT = TestClusters.SOAK ? 100 : 8;

  static final int ENTITIES = TestClusters.SOAK ? 2000 : 200;
  static final int VALUES = ENTITIES / 20;

  /** The last few entities are only ever saved conditionally, since CQL cannot mix the two ways. */
  private static final int FIRST_CONDITIONAL = ENTITIES - 3 * HOT;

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
    int id = random.nextInt(random.nextInt(5) == 0 ? HOT : ENTITIES);
    int roll = random.nextInt(100);
    Kind kind =
        roll < 20 || id >= FIRST_CONDITIONAL
            ? Kind.SAVE
            : roll < 24 ? Kind.DELETE : roll < 32 ? Kind.CITY : roll < 40 ? Kind.AGE : Kind.NAME;
    long now = TimeUnit.MILLISECONDS.toMicros(System.currentTimeMillis());
    long tick = Math.max(now, previous) / (KINDS * WRITERS) + 1;
    return new Write(id, (tick * WRITERS + writer) * KINDS + kind.code);
  }

  /** Empty for a timestamp that no writer gives. */
  Optional<Kind> kind() {
    return Stream.of(Kind.values()).filter(kind -> kind.code == timestamp % KINDS).findFirst();
  }

  boolean isConditional() {
    return id >= FIRST_CONDITIONAL;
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

  /** Answers whether the write applied. */
  CompletionStage<Boolean> sendTo(IndexedTable<Thing> table) {
    return isConditional()
        ? saveIfNewer(table)
        : send(table.withTimestamp(timestamp)).thenApply(done -> true);
  }

  /** Optimistic locking on the stamp, which so only rises although Paxos picks the write time. */
  private CompletionStage<Boolean> saveIfNewer(IndexedTable<Thing> table) {
    return table
        .getAsync(id)
        .exceptionally(failure -> Optional.empty())
        .thenCompose(
            read -> {
              if (read.isEmpty()) {
                return table.saveIfAbsentAsync(thing()).thenApply(ConditionalResult::applied);
              }
              long stamp = read.get().stamp();
              return stamp > timestamp
                  ? CompletableFuture.completedFuture(false)
                  : table
                      .saveIfAsync(Expected.value("stamp", stamp), thing())
                      .thenApply(ConditionalResult::applied);
            });
  }

  private Thing thing() {
    return new Thing(id, (int) value("name"), (int) value("city"), (int) value("age"), timestamp);
  }

  private CompletionStage<Void> send(IndexedTable<Thing> timed) {
    if (isDelete()) {
      return timed.deleteAsync(id);
    } else if (COLUMNS.stream().allMatch(this::sets)) {
      return timed.saveAsync(thing());
    }
    Update update = timed.update(id);
    COLUMNS.stream().filter(this::sets).forEach(column -> update.set(column, value(column)));
    return update.executeAsync();
  }
}
