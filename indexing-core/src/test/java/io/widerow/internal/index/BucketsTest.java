package io.widerow.internal.index;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import com.datastax.oss.driver.api.core.uuid.Uuids;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.index.KeyPart;
import io.widerow.index.Layout;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.entity.Values;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyEncoding;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class BucketsTest {
  private static final List<String> LETTERS = List.of("\0", "a", "b", "é", "€", "😀");
  private static final Layout DAILY = Layout.bucketedByTime(Duration.ofDays(1));
  private static final long DAY = Duration.ofDays(1).toMillis();

  static Stream<Arguments> layouts() {
    Function<Random, Object> text =
        random ->
            String.join(
                "",
                random.ints(random.nextInt(5), 0, LETTERS.size()).mapToObj(LETTERS::get).toList());
    Function<Random, Object> instant =
        random ->
            Instant.ofEpochMilli(
                random.nextInt(20) == 0
                    ? Long.MAX_VALUE - random.nextInt(2)
                    : random.nextLong(-3 * DAY, 3 * DAY));
    Function<Random, Object> date = random -> LocalDate.ofEpochDay(random.nextInt(-20, 20));
    Function<Random, Object> timeUuid = random -> Uuids.startOf(random.nextLong(6 * DAY));
    return Stream.of(false, true)
        .flatMap(
            descending ->
                Stream.of(
                    Arguments.of(DataTypes.TEXT, Layout.bucketedByPrefix(2), descending, text),
                    Arguments.of(DataTypes.TIMESTAMP, DAILY, descending, instant),
                    Arguments.of(
                        DataTypes.DATE,
                        Layout.bucketedByTime(Duration.ofDays(7)),
                        descending,
                        date),
                    Arguments.of(DataTypes.TIMEUUID, DAILY, descending, timeUuid)));
  }

  @ParameterizedTest(name = "{0}, descending: {2}")
  @MethodSource("layouts")
  void bucketsRiseWithTheirKeysAndNeverOverlap(
      DataType type, Layout layout, boolean descending, Function<Random, Object> values) {
    List<Column> columns =
        List.of(
            new Column("id", DataTypes.INT, Column.Kind.PARTITION_KEY, 0),
            new Column("v", type, Column.Kind.REGULAR, 1));
    TableShape shape = new TableShape("k", "t", columns, 0, 0, new Values(CodecRegistry.DEFAULT));
    Index index =
        Index.named("by_v")
            .on(descending ? KeyPart.desc("v") : KeyPart.asc("v"))
            .layout(layout)
            .build();
    Placement placement =
        new BoundIndex(shape, 1, "rows", index, IndexState.READY, List.of()).placement();
    Random random = new Random(1);
    Set<Bytes> keys = new TreeSet<>(Set.of(KeyEncoding.encode(type, null, descending)));
    for (int i = 0; i < 500; i++) {
      keys.add(
          KeyEncoding.encode(type, shape.encode(columns.get(1), values.apply(random)), descending));
    }

    List<Bytes> buckets = keys.stream().map(placement::bucketOf).distinct().toList();

    assertThat(keys).allMatch(key -> placement.rangeOf(placement.bucketOf(key)).contains(key));
    assertThat(buckets).hasSizeBetween(5, keys.size() / 2);
    for (int i = 1; i < buckets.size(); i++) {
      assertThat(placement.rangeOf(buckets.get(i - 1)).to()).isLessThanOrEqualTo(buckets.get(i));
    }
  }
}
