package io.widerow.internal.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.index.Match;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyEncoding;
import io.widerow.internal.key.KeyRange;
import io.widerow.internal.key.KeyReader;
import io.widerow.internal.key.Serialized;
import io.widerow.internal.store.IndexRow;
import io.widerow.internal.store.Slice;
import io.widerow.internal.store.Store;
import io.widerow.internal.store.TableReader;
import io.widerow.internal.store.TableReader.Bound;
import io.widerow.internal.store.TableReader.Range;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads entities from their table, and gives them as confirmed rows of the primary index. */
final class TableRows {
  private final Store store;
  private final TableReader table;
  private final Plan plan;
  private final TableShape shape;
  private final Set<Column> columns;

  TableRows(Store store, TableReader table, Plan plan) {
    this.store = store;
    this.table = table;
    this.plan = plan;
    shape = plan.shape();
    columns = plan.checkedColumns();
  }

  private Set<Column> columns(Slice.Content content) {
    return content == Slice.Content.VALUES ? columns : Set.of();
  }

  int rowsPerRead(Slice.Content content) {
    return table.rowsPerRead(columns(content));
  }

  CompletableFuture<List<IndexRow>> read(Feed feed, Slice slice) {
    Source source = feed.source;
    Set<Column> wanted = columns(slice.content());
    List<ByteBuffer> fixed = valuesOf(source.range().from(), source.fixedParts());
    List<IndexRow> rows = new ArrayList<>();
    if (fixed.size() < source.fixedParts()
        || EntityKey.routingKey(fixed.subList(0, shape.partitionKey().size())).length() == 0) {
      return completedFuture(rows);
    } else if (fixed.size() == shape.primaryKey().size()) {
      return !holds(feed, fixed)
          ? completedFuture(rows)
          : store
              .readEntity(EntityKey.of(shape, fixed), wanted, false)
              .thenApply(
                  state -> state.exists() ? List.of(row(source, state.cells(), slice)) : rows);
    }
    return Futures.inTurn(
            ranges(feed, fixed, slice.reversed()),
            range ->
                rows.size() == slice.limit()
                    ? Futures.done()
                    : table
                        .read(range, slice.reversed(), slice.limit() - rows.size(), wanted)
                        .thenAccept(
                            found -> found.forEach(cells -> rows.add(row(source, cells, slice)))))
        .thenApply(done -> rows);
  }

  /**
   * The feed's unread keys, in the order of the scan. After the row (a, b) come the rest of a, and
   * then the values beyond a. CQL could say that at once only if both columns had one direction.
   */
  private List<Range> ranges(Feed feed, List<ByteBuffer> fixed, boolean reversed) {
    ClusteringBounds bounds = boundsOf(feed.source);
    KeyRange all = feed.source.range();
    if (bounds.isEmpty()) {
      return List.of();
    } else if (feed.unread.equals(all)) {
      return List.of(new Range(fixed, bounds.low(), bounds.high()));
    }
    int size = shape.primaryKey().size();
    List<ByteBuffer> last = valuesOf(reversed ? feed.unread.to() : feed.unread.from(), size);
    List<Range> ranges = new ArrayList<>();
    for (int column = size - 1; column >= fixed.size(); column--) {
      // A cursor from another partition may stand just before this one's row of that clustering.
      Bound start = new Bound(last.get(column), column == size - 1 && holds(feed, last));
      ClusteringBounds end = column == fixed.size() ? bounds : ClusteringBounds.ALL;
      ranges.add(
          shape.primaryKey().get(column).isDescending() == reversed
              ? new Range(last.subList(0, column), start, end.high())
              : new Range(last.subList(0, column), end.low(), start));
    }
    return ranges;
  }

  private ClusteringBounds boundsOf(Source source) {
    AccessPath path = plan.pathOf(source);
    Match range = path.range();
    if (range == null) {
      return ClusteringBounds.ALL;
    }
    Column column = shape.primaryKey().get(source.fixedParts());
    Bytes from = source.range().from();
    Bytes start = from.from(path.afterFixedParts(from).offset());
    return ClusteringBounds.of(
        column.type(),
        range.spans().stream()
            .filter(span -> span.range(column.isDescending()).from().equals(start))
            .findFirst()
            .orElseThrow());
  }

  /** The first {@code count} values of a key, as far as a primary key could have them. */
  private List<ByteBuffer> valuesOf(Bytes key, int count) {
    KeyReader in = new KeyReader(key);
    List<ByteBuffer> values = new ArrayList<>();
    for (Column column : shape.primaryKey().subList(0, count)) {
      ByteBuffer value = KeyEncoding.decode(column.type(), in, column.isDescending());
      if (value == null || !ClusteringBounds.isStorable(column.type(), value)) {
        break;
      }
      values.add(value);
    }
    return values;
  }

  private boolean holds(Feed feed, List<ByteBuffer> primaryKey) {
    return feed.unread.contains(
        keyOf(feed.source, Cells.of(shape, EntityKey.of(shape, primaryKey))));
  }

  private Bytes keyOf(Source source, Cells cells) {
    return source
        .index()
        .keys(cells, Lanes.ALL)
        .iterator()
        .next()
        .concat(cells.key(shape).encoded());
  }

  private IndexRow row(Source source, Cells cells, Slice slice) {
    @Nullable ByteBuffer[] values =
        new ByteBuffer[slice.content() == Slice.Content.VALUES ? shape.places().size() : 0];
    if (values.length > 0) {
      for (Column column : shape.columns()) {
        values[column.position()] = cells.get(column);
      }
    }
    return new IndexRow(keyOf(source, cells), 0, Serialized.joinFields(Arrays.asList(values)));
  }

  /** The entity in the {@link IndexRow#confirmed} of a row that was read with its values. */
  static Cells unpack(TableShape shape, ByteBuffer packed) {
    List<@Nullable ByteBuffer> values = Serialized.splitFields(packed);
    Cells cells = new Cells(shape);
    shape.columns().forEach(column -> cells.set(column, values.get(column.position())));
    return cells;
  }
}
