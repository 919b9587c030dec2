package io.widerow.internal.engine;

import com.google.common.collect.Lists;
import io.widerow.error.InvalidInputException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.Partitions;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.TableShape;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Deletes a partition, or a range of one, entity by entity, so that each leaves its indexes. */
final class RangeDelete {
  private RangeDelete() {}

  /** Gives each entity to {@code delete}, and returns how many there were. */
  static CompletableFuture<Long> run(
      Requests requests,
      TableShape shape,
      List<Object> keyPrefix,
      @Nullable Object from,
      @Nullable Object to,
      long timestamp,
      Function<EntityKey, CompletableFuture<Void>> delete) {
    int longest = shape.primaryKey().size() - (from == null && to == null ? 0 : 1);
    if (keyPrefix.size() < shape.partitionKey().size() || keyPrefix.size() > longest) {
      throw new InvalidInputException(
          "Give the whole partition key of "
              + shape
              + " and then any leading clustering columns, leaving one for a range; the primary key"
              + " is "
              + Lists.transform(shape.primaryKey(), Column::name));
    }

    List<ByteBuffer> prefix = shape.keyPrefix(keyPrefix.toArray());
    List<Partitions.Bound> bounds = new ArrayList<>();
    ByteBuffer start = from == null ? null : ceiling(shape, prefix.size(), from);
    ByteBuffer end = to == null ? null : ceiling(shape, prefix.size(), to);
    if (start != null) {
      bounds.add(new Partitions.Bound(">=", start));
    } else if (from != null) {
      return CompletableFuture.completedFuture(0L);
    }
    if (end != null) {
      bounds.add(new Partitions.Bound("<", end));
    }

    AtomicLong count = new AtomicLong();
    return Partitions.forEachPage(
            requests,
            shape,
            prefix,
            bounds,
            keys -> {
              count.addAndGet(keys.size());
              return Futures.all(keys.stream().map(delete).toList());
            })
        // Only the static columns are left. A partition tombstone could also delete an entity
        // that was written meanwhile, and leave its index rows confirmed.
        .thenCompose(
            done ->
                from == null && to == null && prefix.size() == shape.partitionKey().size()
                    ? Partitions.clearStatics(requests, shape, prefix, timestamp)
                    : Futures.done())
        .thenApply(done -> count.get());
  }

  /** Null if the bound is above every value of the column. */
  private static @Nullable ByteBuffer ceiling(TableShape shape, int position, Object bound) {
    Column column = shape.primaryKey().get(position);
    return shape.values().ceiling(column.name(), column.type(), bound).value();
  }
}
