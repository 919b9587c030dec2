package io.widerow.internal.cql;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.widerow.config.WiderowListener.Request;
import io.widerow.error.RequestFailedException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.store.RetryingStore;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Lists the entities that a partition or range delete stands for, and looks for any at all. */
public final class Partitions {
  private static final int PAGE = 1000;

  /** A bound on the clustering column that follows the given ones. */
  public record Bound(String operator, ByteBuffer value) {}

  private Partitions() {}

  /** False also where tombstones hide the answer. */
  public static CompletableFuture<Boolean> isTableEmpty(Requests requests, TableShape shape) {
    return RetryingStore.retrying(
            requests.environment(),
            () ->
                requests.read(
                    Request.SCAN,
                    requests.call(
                        "SELECT "
                            + shape.primaryKey().get(0).cql()
                            + " FROM "
                            + shape.cql()
                            + " LIMIT 1")))
        .thenApply(List::isEmpty)
        .exceptionallyCompose(
            failure ->
                RetryingStore.has(failure, RequestFailedException.Reason.TOO_MANY_TOMBSTONES)
                    ? completedFuture(false)
                    : failedFuture(failure));
  }

  /** Gives the keys that start with {@code prefix} to {@code action}, a page at a time. */
  public static CompletableFuture<Void> forEachPage(
      Requests requests,
      TableShape shape,
      List<ByteBuffer> prefix,
      List<Bound> bounds,
      Function<List<EntityKey>, CompletableFuture<?>> action) {
    // The entities are listed by their keys, and a masked key would name others.
    shape.primaryKey().forEach(shape::checkUnmasked);
    EntitySelection selection = new EntitySelection(requests.session(), shape, Set.of(), false);
    String cql =
        selection.cql()
            + Statements.where(shape.primaryKey().subList(0, prefix.size()))
            + bounds.stream()
                .map(
                    bound ->
                        " AND "
                            + shape.primaryKey().get(prefix.size()).cql()
                            + " "
                            + bound.operator
                            + " ?")
                .collect(joining());
    Call call =
        new Call(
            requests.prepare(cql, () -> cql),
            EntityKey.routingKey(prefix.subList(0, shape.partitionKey().size())),
            ImmutableList.copyOf(Iterables.concat(prefix, Lists.transform(bounds, Bound::value))));
    return requests.forEachPage(
        call,
        PAGE,
        rows ->
            action.apply(
                // A partition with static cells and no rows gives one row without a clustering.
                rows.stream()
                    .filter(row -> !row.isNull(shape.primaryKey().size() - 1))
                    .map(row -> selection.parse(row).cells().key(shape))
                    .toList()));
  }

  public static CompletableFuture<Void> clearStatics(
      Requests requests, TableShape shape, List<ByteBuffer> partitionKey, long timestamp) {
    String statics =
        shape.columns().stream()
            .filter(column -> column.kind() == Column.Kind.STATIC)
            .map(Column::cql)
            .collect(joining(", "));
    if (statics.isEmpty()) {
      return Futures.done();
    }
    String cql =
        "DELETE "
            + statics
            + " FROM "
            + shape.cql()
            + " USING TIMESTAMP ?"
            + Statements.where(shape.partitionKey());
    List<ByteBuffer> values =
        ImmutableList.<ByteBuffer>builder()
            .add(Call.bigint(timestamp))
            .addAll(partitionKey)
            .build();
    return RetryingStore.retrying(
            requests.environment(),
            () ->
                requests.write(
                    Request.WRITE,
                    List.of(
                        new Call(
                            requests.prepare(cql, () -> cql),
                            EntityKey.routingKey(partitionKey),
                            values))))
        .thenAccept(result -> {});
  }
}
