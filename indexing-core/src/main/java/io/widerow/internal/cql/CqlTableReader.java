package io.widerow.internal.cql;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.widerow.config.WiderowListener.Request;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.ShapeSource;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.store.RetryingStore;
import io.widerow.internal.store.TableReader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The {@link TableReader} on Cassandra. */
public final class CqlTableReader implements TableReader {
  private static final int MAX_SELECTIONS = 1024;

  private final Requests requests;
  private final ShapeSource shape;
  private final Cache<List<Object>, EntitySelection> selections =
      CacheBuilder.newBuilder().maximumSize(MAX_SELECTIONS).build();

  public CqlTableReader(Requests requests, ShapeSource shape) {
    this.requests = requests;
    this.shape = shape;
  }

  @Override
  public CompletableFuture<List<Cells>> read(
      Range range, boolean reversed, int limit, Set<Column> columns) {
    return RetryingStore.retrying(
        requests.environment(),
        () -> shape.following(current -> read(current, range, reversed, limit, columns)));
  }

  private CompletableFuture<List<Cells>> read(
      TableShape current, Range range, boolean reversed, int limit, Set<Column> columns) {
    EntitySelection selection =
        selections
            .asMap()
            .computeIfAbsent(
                List.of(current, columns),
                unused -> new EntitySelection(requests.session(), current, columns, false));
    List<Column> key = current.primaryKey();
    Column bounded = key.get(range.prefix().size());
    Column first = current.clustering().get(0);
    List<@Nullable ByteBuffer> values = new ArrayList<>(range.prefix());
    String tail =
        test(bounded, ">", range.low(), values)
            + test(bounded, "<", range.high(), values)
            + (reversed
                ? " ORDER BY " + first.cql() + (first.isDescending() ? " ASC" : " DESC")
                : "")
            + " LIMIT ?";
    values.add(Call.integer(limit));
    Call call =
        new Call(
            requests.prepare(
                List.of(selection, bounded, tail),
                () ->
                    selection.cql()
                        + Statements.where(key.subList(0, range.prefix().size()))
                        + tail),
            EntityKey.routingKey(range.prefix().subList(0, current.partitionKey().size())),
            values);
    return requests
        .read(Request.READ_ENTITY, call, size(columns), limit)
        .thenApply(
            rows ->
                // A partition with static cells and no rows gives one row without a clustering.
                rows.stream()
                    .filter(row -> !row.isNull(key.size() - 1))
                    .map(row -> selection.parse(row).cells())
                    .toList());
  }

  /** The CQL of a bound, whose value is added to {@code values}. */
  private static String test(
      Column column, String operator, @Nullable Bound bound, List<@Nullable ByteBuffer> values) {
    if (bound == null) {
      return "";
    }
    values.add(bound.value());
    return " AND " + column.cql() + " " + operator + (bound.isInclusive() ? "= ?" : " ?");
  }

  @Override
  public int rowsPerRead(Set<Column> columns) {
    return size(columns).rowsPerRead();
  }

  private RowSize size(Set<Column> columns) {
    return requests.rowSize(columns, RowSize.UNKNOWN_VALUES);
  }
}
