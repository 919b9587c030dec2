package io.widerow.internal.key;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import io.widerow.internal.entity.Values;
import io.widerow.testkit.CassandraExtension;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Encoded keys sort as Cassandra sorts clustering columns. One table has a clustering column of
 * every type, and each of its partitions varies just one of them.
 */
class KeyOrderIT {
  @RegisterExtension static final CassandraExtension keyspace = new CassandraExtension();

  private static final int ROWS = 300;
  private static final List<String> TYPES =
      List.of(
          "ascii",
          "bigint",
          "blob",
          "boolean",
          "date",
          "decimal",
          "double",
          "float",
          "inet",
          "int",
          "smallint",
          "text",
          "time",
          "timestamp",
          "timeuuid",
          "tinyint",
          "uuid",
          "varint",
          "frozen<list<int>>",
          "frozen<set<text>>",
          "frozen<set<timeuuid>>",
          "frozen<map<decimal, blob>>",
          "frozen<tuple<boolean, text, double>>",
          "frozen<place>",
          "frozen<list<frozen<place>>>");

  @ParameterizedTest
  @ValueSource(strings = {"ASC", "DESC"})
  void everyOrderableTypeSortsAndTiesAsOnTheServer(String direction) {
    PreparedStatement insert = createTable(direction);
    Values values = new Values(CodecRegistry.DEFAULT);
    SampleValues samples = new SampleValues(new Random(1));
    BoundStatement constant = insert.bind();
    for (int column = 0; column < TYPES.size(); column++) {
      DataType type = constant.getType(column);
      constant = constant.setBytesUnsafe(column, values.encode("sample", type, samples.of(type)));
    }

    for (int column = 0; column < TYPES.size(); column++) {
      DataType type = constant.getType(column);
      List<Bytes> keys = new ArrayList<>();
      BatchStatement rows = BatchStatement.newInstance(BatchType.UNLOGGED);
      for (int row = 0; row < ROWS; row++) {
        ByteBuffer value = values.encode("sample", type, samples.of(type));
        keys.add(KeyEncoding.encode(type, value, direction.equals("DESC")));
        rows =
            rows.add(
                constant
                    .setBytesUnsafe(column, value)
                    .setInt("varied", column)
                    .setInt("place_in_batch", row));
      }
      keyspace.session().execute(rows);

      List<Integer> stored =
          keyspace
              .session()
              .execute("SELECT place_in_batch FROM keys_" + direction + " WHERE varied = ?", column)
              .map(row -> row.getInt(0))
              .all();

      // The sort is stable, so equal keys keep the order of the last clustering column.
      assertThat(stored)
          .as(TYPES.get(column))
          .isEqualTo(
              IntStream.range(0, ROWS).boxed().sorted(Comparator.comparing(keys::get)).toList());
    }
  }

  private static PreparedStatement createTable(String direction) {
    String names = each(column -> "c" + column);
    keyspace.ddl(
        "CREATE TYPE IF NOT EXISTS place (floor tinyint, name text, doors frozen<list<boolean>>)",
        ("CREATE TABLE keys_%s (varied int, %s, place_in_batch int, PRIMARY KEY (varied, %s, place_in_batch))"
                + " WITH CLUSTERING ORDER BY (%s, place_in_batch ASC)")
            .formatted(
                direction,
                each(column -> "c" + column + " " + TYPES.get(column)),
                names,
                each(column -> "c" + column + " " + direction)));
    return keyspace
        .session()
        .prepare(
            "INSERT INTO keys_%s (%s, varied, place_in_batch) VALUES (%s, ?, ?)"
                .formatted(direction, names, each(column -> "?")));
  }

  private static String each(Function<Integer, String> ofColumn) {
    return String.join(", ", IntStream.range(0, TYPES.size()).boxed().map(ofColumn).toList());
  }
}
