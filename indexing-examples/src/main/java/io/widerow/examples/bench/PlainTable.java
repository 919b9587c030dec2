package io.widerow.examples.bench;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.google.common.collect.Lists;
import io.widerow.compare.MeteredSession;
import io.widerow.compare.ScratchKeyspace;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The least that CQL can do: a table with each answer laid out in advance as one partition. */
final class PlainTable {
  private static final int WINDOW = 256;

  private final MeteredSession cql;
  private final PreparedStatement insert;
  private final PreparedStatement slice;

  /** Each column is its name and its type. */
  PlainTable(ScratchKeyspace scratch, MeteredSession cql, String table, String... columns) {
    this.cql = cql;
    String names =
        Stream.of(columns)
            .map(column -> column.substring(0, column.indexOf(' ')))
            .collect(joining(", "));
    scratch.createTable(
        table,
        "(answer text, place bigint, "
            + String.join(", ", columns)
            + ", PRIMARY KEY (answer, place))");
    insert =
        cql.statement(
            "INSERT INTO "
                + scratch.qualified(table)
                + " (answer, place, "
                + names
                + ") VALUES (?, ?"
                + ", ?".repeat(columns.length)
                + ")");
    slice =
        cql.statement(
            "SELECT "
                + names
                + ", place FROM "
                + scratch.qualified(table)
                + " WHERE answer = ? AND place >= ? LIMIT "
                + Feature.PAGE);
  }

  <T> void fill(String answer, List<T> rows, Function<T, List<Object>> values) {
    inBulk(rows.size(), place -> put(answer, place, values.apply(rows.get(place))));
  }

  CompletionStage<?> put(String answer, long place, List<Object> values) {
    return cql.executeAsync(
        insert.bind(Stream.concat(Stream.of(answer, place), values.stream()).toArray()));
  }

  <T> CompletionStage<List<T>> page(String answer, long from, Function<Row, T> reader) {
    return cql.rows(slice.bind(answer, from), reader);
  }

  static void inBulk(int count, IntFunction<CompletionStage<?>> write) {
    Lists.partition(IntStream.range(0, count).boxed().toList(), WINDOW)
        .forEach(
            part ->
                CompletableFuture.allOf(
                        part.stream()
                            .map(i -> write.apply(i).toCompletableFuture())
                            .toArray(CompletableFuture<?>[]::new))
                    .join());
  }
}
