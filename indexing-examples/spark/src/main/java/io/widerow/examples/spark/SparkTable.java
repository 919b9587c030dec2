package io.widerow.examples.spark;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Streams;
import com.google.common.util.concurrent.RateLimiter;
import io.widerow.index.Index;
import io.widerow.maintenance.Maintenance;
import io.widerow.maintenance.Report;
import io.widerow.maintenance.TokenRange;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Spreads the maintenance or the loading of one table over Spark's executors. Every task can run
 * again, so losing an executor loses no work. The methods block. They throw as those of {@link
 * Maintenance} do, or Spark's exception once a task has used up its attempts.
 *
 * <pre>{@code
 * var users = new SparkTable(context, new TableAddress(driverConfig, "app", "users"), 256, 50_000);
 * users.load(spark.read().parquet("users"));
 * users.add(byCity);
 * }</pre>
 *
 * @param spark the context
 * @param address the table
 * @param parts how many token ranges a scan is split into, one for each task
 * @param rowsPerSecond the limit for all executors together, or {@link #NO_LIMIT}
 */
public record SparkTable(
    JavaSparkContext spark, TableAddress address, int parts, int rowsPerSecond) {
  /** The rate that means no limit. */
  public static final int NO_LIMIT = 0;

  // The Spark driver scans the first and the last token itself. So whatever must precede or follow
  // the scan happens once, and a wrong name is refused before any task starts.
  private static final TokenRange FIRST = new TokenRange(Long.MIN_VALUE, Long.MIN_VALUE + 1);
  private static final TokenRange LAST = new TokenRange(Long.MAX_VALUE - 1, Long.MAX_VALUE);
  private static final TokenRange BETWEEN = new TokenRange(FIRST.upTo(), LAST.after());

  private interface Scan extends Function<Maintenance, Report>, Serializable {}

  private interface Task<T, R> extends Serializable {
    R run(Iterator<T> partition, int rowsPerSecond);
  }

  /**
   * Checks the numbers.
   *
   * @throws IllegalArgumentException if one is out of range
   */
  public SparkTable {
    checkArgument(
        parts >= 1 && parts <= TokenRange.MAX_PARTS,
        "The number of parts must be from 1 to %s, not %s",
        TokenRange.MAX_PARTS,
        parts);
    checkArgument(rowsPerSecond >= 0, "The rate limit cannot be negative: %s", rowsPerSecond);
  }

  /** Declares an index, unless the table has it, and then does {@link #build}. */
  public Report add(Index index) {
    return scan(true, maintenance -> maintenance.add(index), building(index.name()));
  }

  /**
   * Backfills a declared index and makes it ready. It resumes from checkpoints, so the report
   * leaves out what an earlier job or a lost executor did.
   */
  public Report build(String index) {
    return scan(true, building(index), building(index));
  }

  /** Compares the named indexes, or all that are ready, with the table. Writes nothing. */
  public Report verify(String... indexes) {
    Scan verify = maintenance -> maintenance.verify(indexes);
    return scan(false, verify, verify);
  }

  /** Repairs the named indexes, or all that are ready, and reports what it found. */
  public Report repair(String... indexes) {
    Scan repair = maintenance -> maintenance.repair(indexes);
    return scan(true, repair, repair);
  }

  /**
   * Saves each row as an entity, with one task for each partition of the DataFrame.
   *
   * @param rows columns named as the table's, the primary key among them
   * @return how many were saved
   */
  public long load(Dataset<Row> rows) {
    List<String> columns = List.of(rows.columns());
    checkArgument(
        Set.copyOf(columns).size() == columns.size(), "A column occurs twice in %s", columns);
    // This creates the helper tables, which concurrent tasks should not race to do.
    address.open(true, table -> table.maintenance().list());
    return run(rows.javaRDD(), saving(address)).stream().mapToLong(Long::longValue).sum();
  }

  private static Scan building(String index) {
    return maintenance -> maintenance.build(index);
  }

  private Report scan(boolean writes, Function<Maintenance, Report> start, Scan scan) {
    Report first = scanRange(address, writes, FIRST, rowsPerSecond, start);
    JavaRDD<TokenRange> ranges = spark.parallelize(BETWEEN.split(parts), parts);
    return run(ranges, scanning(address, writes, scan)).stream()
        .reduce(first, Report::plus)
        .plus(scanRange(address, writes, LAST, rowsPerSecond, scan));
  }

  private static Task<TokenRange, Report> scanning(
      TableAddress address, boolean writes, Scan scan) {
    return (ranges, rate) -> scanRange(address, writes, ranges.next(), rate, scan);
  }

  private static Report scanRange(
      TableAddress address,
      boolean writes,
      TokenRange range,
      int rate,
      Function<Maintenance, Report> scan) {
    return address.open(
        writes,
        table -> {
          Maintenance part = table.maintenance().within(range);
          return scan.apply(rate == NO_LIMIT ? part : part.withRateLimit(rate));
        });
  }

  private static Task<Row, Long> saving(TableAddress address) {
    return (rows, rate) -> {
      if (!rows.hasNext()) {
        return 0L;
      }
      RateLimiter limiter = RateLimiter.create(rate == NO_LIMIT ? Double.POSITIVE_INFINITY : rate);
      return address.open(
          true,
          table ->
              table.saveAll(
                  Streams.stream(rows)
                      .map(
                          row -> {
                            limiter.acquire();
                            return SparkValues.fields(row);
                          })));
    };
  }

  /** With a limit each partition is a Spark job, which starts when a share of the rate is free. */
  private <T, R> List<R> run(JavaRDD<T> input, Task<T, R> task) {
    if (rowsPerSecond == NO_LIMIT) {
      return atRate(input, task, NO_LIMIT).collect();
    }
    Map<Integer, JavaRDD<R>> byShare = new ConcurrentHashMap<>();
    return new SharedRate(rowsPerSecond, spark::defaultParallelism)
        .run(
            input.getNumPartitions(),
            (part, share) ->
                byShare
                    .computeIfAbsent(share, rate -> atRate(input, task, rate))
                    .collectPartitions(new int[] {part})[0]
                    .get(0));
  }

  private static <T, R> JavaRDD<R> atRate(JavaRDD<T> input, Task<T, R> task, int rate) {
    return input.mapPartitions(partition -> List.of(task.run(partition, rate)).iterator());
  }
}
