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
 * timelines of events. Thread-safe, with nothing to close.
 *
 * <pre>{@code
 * WideRows<UUID, String> feeds = widerow.wideRows("app", "feeds").openTimelines(String.class);
 * feeds.add("shop", Uuids.timeBased(), "opened");
 * var newest = feeds.slice("shop").reversed().page(20, null);
 * }</pre>
 *
 * <p>An add or a remove is one request, and an add to a bucketed row is two. The later write wins.
 * Methods block and fail as those of {@link io.widerow.IndexedTable} do. A row's name and a member
 * take at most 65,500 bytes together.
 *
 * @param <M> a member, which is also its place in the row
 * @param <V> the value kept with it
 */
public final class WideRows<M, V> {
  /**
   * One member of a row.
   *
   * @param <M> the type of the member
   * @param <V> the type of the value
   * @param member the member
   * @param value the value kept with it, or null
   */
  public record Entry<M, V>(M member, @Nullable V value) {}

  private final WideRowTable table;
  private final Function<Cells, Entry<M, V>> reader;
  private final WriteSettings settings;

  WideRows(WideRowTable table, Function<Cells, Entry<M, V>> reader, WriteSettings settings) {
    this.table = table;
    this.reader = reader;
    this.settings = settings;
  }

  /**
   * Adds a member with no value, and clears the value if the row has this member already.
   *
   * @param row the row's name
   * @param member the member
   */
  public void add(String row, M member) {
    add(row, member, null);
  }

  /**
   * Adds a member, or replaces its value.
   *
   * @param row the row's name
   * @param member the member
   * @param value the value to keep with it, or null
   */
  public void add(String row, M member, @Nullable V value) {
    Futures.await(() -> addAsync(row, member, value));
  }

  /**
   * Does {@link #add(String, Object, Object)} without blocking.
   *
   * @param row the row's name
   * @param member the member
   * @param value the value, or null
   * @return a stage that completes when reads see the write
   */
  public CompletionStage<Void> addAsync(String row, M member, @Nullable V value) {
    return Futures.call(() -> table.put(row, member, value, settings.ttlOn(table.shape())));
  }

  /**
   * Removes a member, if the row has it.
   *
   * @param row the row's name
   * @param member the member
   */
  public void remove(String row, M member) {
    Futures.await(() -> removeAsync(row, member));
  }

  /**
   * Does {@link #remove} without blocking.
   *
   * @param row the row's name
   * @param member the member
   * @return a stage that completes when reads no longer find the member
   */
  public CompletionStage<Void> removeAsync(String row, M member) {
    return Futures.call(() -> table.remove(row, member));
  }

  /**
   * Tests membership, in one request whatever the layout.
   *
   * @param row the row's name
   * @param member the member
   * @return whether the row has it
   */
  public boolean contains(String row, M member) {
    return Futures.await(() -> containsAsync(row, member));
  }

  /**
   * Does {@link #contains} without blocking.
   *
   * @param row the row's name
   * @param member the member
   * @return a stage of whether the row has it
   */
  public CompletionStage<Boolean> containsAsync(String row, M member) {
    return Futures.call(() -> table.get(row, member)).thenApply(Optional::isPresent);
  }

  /**
   * Reads one member, in one request whatever the layout.
   *
   * @param row the row's name
   * @param member the member
   * @return the member and its value, or empty if the row does not have it
   */
  public Optional<Entry<M, V>> get(String row, M member) {
    return Futures.await(() -> getAsync(row, member));
  }

  /**
   * Does {@link #get} without blocking.
   *
   * @param row the row's name
   * @param member the member
   * @return a stage of the entry, or of empty
   */
  public CompletionStage<Optional<Entry<M, V>>> getAsync(String row, M member) {
    return Futures.call(() -> table.get(row, member)).thenApply(cells -> cells.map(reader));
  }

  /**
   * Starts a query of a whole row. A page reads each shard of the buckets that it reaches.
   *
   * @param row the row's name
   * @return the query, in ascending order, which for a timeline is oldest first
   */
  public Find<Entry<M, V>> slice(String row) {
    return slice(row, null, null);
  }

  /**
   * As {@link #slice(String)}, for a range of members. For a timeline, the driver's {@code
   * Uuids.startOf} turns a time into a bound.
   *
   * @param row the row's name
   * @param from the inclusive lower bound, or null for none
   * @param to the exclusive upper bound, or null for none
   * @return the query, in ascending order
   */
  public Find<Entry<M, V>> slice(String row, @Nullable M from, @Nullable M to) {
    Condition condition = where(WideRowTable.ROW).is(row);
    condition = from == null ? condition : condition.and(where(WideRowTable.MEMBER).atLeast(from));
    condition = to == null ? condition : condition.and(where(WideRowTable.MEMBER).lessThan(to));
    return PreparedFind.of(
        table, UnaryOperator.identity(), table.storedColumns(), reader, Query.of(condition));
  }

  /**
   * Returns a view whose added members expire.
   *
   * @param ttl rounded up to seconds; zero means never
   * @return the view
   * @throws io.widerow.error.InvalidInputException if it is negative or over 7,300 days
   */
  public WideRows<M, V> withTtl(Duration ttl) {
    return new WideRows<>(table, reader, settings.withTtl(ttl));
  }
}
