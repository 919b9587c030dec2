package io.widerow.internal.cql;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.metadata.schema.ClusteringOrder;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import io.widerow.internal.key.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A part of a table: the tokens above {@code after} up to {@code upTo}, and within one token the
 * rows whose clustering starts with {@code prefix} and goes on strictly between {@code low} and
 * {@code high}.
 */
record Region(
    long after,
    long upTo,
    List<SplitPoint> prefix,
    @Nullable SplitPoint low,
    @Nullable SplitPoint high) {
  private static final int PIECES = 16;

  static Region ofTokens(long after, long upTo) {
    return new Region(after, upTo, List.of(), null, null);
  }

  /** Smaller regions that make up this one, in the order of a scan; none if it cannot be split. */
  List<Region> split(TableMetadata table) {
    List<Region> pieces = new ArrayList<>();
    if (after + 1 < upTo) {
      long step = Long.divideUnsigned(upTo - after - 1, PIECES) + 1;
      long from = after;
      for (; Long.compareUnsigned(upTo - from, step) > 0; from += step) {
        pieces.add(ofTokens(from, from + step));
      }
      pieces.add(ofTokens(from, upTo));
      return pieces;
    } else if (prefix.size() == table.getClusteringColumns().size()) {
      return pieces;
    }
    Map.Entry<ColumnMetadata, ClusteringOrder> column =
        List.copyOf(table.getClusteringColumns().entrySet()).get(prefix.size());
    SplitPoint previous = low;
    for (SplitPoint point : SplitPoint.between(column.getKey().getType(), low, high)) {
      pieces.add(new Region(after, upTo, prefix, previous, point));
      pieces.add(
          new Region(
              after,
              upTo,
              ImmutableList.<SplitPoint>builder().addAll(prefix).add(point).build(),
              null,
              null));
      previous = point;
    }
    if (!pieces.isEmpty()) {
      pieces.add(new Region(after, upTo, prefix, previous, high));
    }
    return column.getValue() == ClusteringOrder.DESC ? Lists.reverse(pieces) : pieces;
  }

  /** The read of this region. {@code select} is SELECT and FROM. */
  Call call(Requests requests, TableMetadata table, String select) {
    List<String> clustering =
        table.getClusteringColumns().keySet().stream()
            .map(column -> column.getName().asCql(false))
            .toList();
    StringBuilder where =
        new StringBuilder(" WHERE %1$s > ? AND %1$s <= ?".formatted(token(table)));
    List<@Nullable ByteBuffer> values = Lists.newArrayList(Call.bigint(after), Call.bigint(upTo));
    for (int i = 0; i < prefix.size(); i++) {
      where.append(" AND ").append(clustering.get(i)).append(" = ?");
      values.add(prefix.get(i).value());
    }
    if (low != null) {
      where.append(" AND ").append(clustering.get(prefix.size())).append(" > ?");
      values.add(low.value());
    }
    if (high != null) {
      where.append(" AND ").append(clustering.get(prefix.size())).append(" < ?");
      values.add(high.value());
    }
    String cql = select + where + (values.size() > 2 ? " ALLOW FILTERING" : "");
    return new Call(requests.prepare(cql, () -> cql), Bytes.EMPTY, values);
  }

  static String token(TableMetadata table) {
    return table.getPartitionKey().stream()
        .map(column -> column.getName().asCql(false))
        .collect(joining(", ", "token(", ")"));
  }
}
