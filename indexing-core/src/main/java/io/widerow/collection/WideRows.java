package io.widerow.collection;

import static io.widerow.query.Condition.where;

import io.widerow.internal.async.Futures;
import io.widerow.internal.engine.PreparedFind;
import io.widerow.internal.engine.WideRowTable;
import io.widerow.internal.engine.WriteSettings;
import io.widerow.internal.entity.Cells;
import io.widerow.query.Condition;
import io.widerow.query.Find;
import io.widerow.query.Query;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Named rows of sorted members, each with an optional value: the groups of a directory, or
 * timelines of events. Thread-safe, with nothing to close. An add or a remove is one request, and
 * an add to a bucketed row is two. The later write wins.
 *
 * @param <M> a member, which is also its place in the row
 * @param <V> the value kept with it
 */
public final class WideRows<M, V> {
  /** One member of a row. */
  public record Entry<M, V>(M member, @Nullable V value) {}

  private final WideRowTable table;
  private final Function<Cells, Entry<M, V>> reader;
  private final WriteSettings settings;

  WideRows(WideRowTable table, Function<Cells, Entry<M, V>> reader, WriteSettings settings) {
    this.table = table;
    this.reader = reader;
    this.settings = settings;
  }

  public void add(String row, M member) {
    add(row, member, null);
  }

  /** Replaces the value if the row has this member already. */
  public void add(String row, M member, @Nullable V value) {
    Futures.await(() -> addAsync(row, member, value));
  }

  public CompletionStage<Void> addAsync(String row, M member, @Nullable V value) {
    return Futures.call(() -> table.put(row, member, value, settings.ttlOn(table.shape())));
  }

  public void remove(String row, M member) {
    Futures.await(() -> removeAsync(row, member));
  }

  public CompletionStage<Void> removeAsync(String row, M member) {
    return Futures.call(() -> table.remove(row, member));
  }

  /** One request, whatever the layout. */
  public boolean contains(String row, M member) {
    return Futures.await(() -> containsAsync(row, member));
  }

  public CompletionStage<Boolean> containsAsync(String row, M member) {
    return Futures.call(() -> table.get(row, member)).thenApply(Optional::isPresent);
  }

  public Optional<Entry<M, V>> get(String row, M member) {
    return Futures.await(() -> getAsync(row, member));
  }

  public CompletionStage<Optional<Entry<M, V>>> getAsync(String row, M member) {
    return Futures.call(() -> table.get(row, member)).thenApply(cells -> cells.map(reader));
  }

  /** The whole row in ascending order, which for a timeline is oldest first. */
  public Find<Entry<M, V>> slice(String row) {
    return slice(row, null, null);
  }

  /**
   * The members from {@code from} up to, but not including, {@code to}; null leaves an end open.
   * For a timeline, the driver's {@code Uuids.startOf} turns a time into a bound.
   */
  public Find<Entry<M, V>> slice(String row, @Nullable M from, @Nullable M to) {
    Condition condition = where(WideRowTable.ROW).is(row);
    condition = from == null ? condition : condition.and(where(WideRowTable.MEMBER).atLeast(from));
    condition = to == null ? condition : condition.and(where(WideRowTable.MEMBER).lessThan(to));
    return PreparedFind.of(
        table, UnaryOperator.identity(), table.storedColumns(), reader, Query.of(condition));
  }

  /** A view whose added members expire. */
  public WideRows<M, V> withTtl(Duration ttl) {
    return new WideRows<>(table, reader, settings.withTtl(ttl));
  }
}
