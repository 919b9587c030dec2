package io.widerow.simulation;

import io.widerow.internal.catalog.RangeCatalog;
import io.widerow.internal.index.RangeState;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import io.widerow.internal.store.RangeRows;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A mover's connection to the simulated catalog and index tables. */
record SimulatedRanges(Simulation world, Client client) implements RangeCatalog, RangeRows {
  @Override
  public CompletableFuture<Boolean> advance(long index, RangeState expected, RangeState next) {
    return world
        .network
        .serially(client, () -> world.moves.advance(index, expected, next))
        .thenApply(
            applied -> {
              client.views.renew();
              return applied;
            });
  }

  /**
   * It ends as early as it may, which a real mover cannot tell. The other clients first get some
   * steps, and then either renew their views or let them lapse.
   */
  @Override
  public CompletableFuture<Void> awaitClients(long index, boolean readers) {
    int revision = world.moves.revision();
    return world
        .scheduler
        .giveWay(world.scheduler.oneOf(0, 0, 3, 15))
        .thenCompose(done -> client.delay(Duration.ZERO))
        .thenCompose(
            done -> {
              if (world.scheduler.chance(0.7)) {
                world.moves.renewOlderThan(revision, readers);
              }
              return client.delay(world.moves.timeUntilAllKnow(revision, readers, client));
            });
  }

  @Override
  public CompletableFuture<Page> read(String table, Bytes partition, KeyRange keys) {
    int limit = world.scheduler.oneOf(1, 10);
    return world.network.read(
        client,
        () -> entries(partition, keys).stream().map(entry -> entry.cells).toList(),
        merged -> {
          List<LiveRow> rows = new ArrayList<>();
          for (Database.Entry entry : entries(partition, keys)) {
            var live = Row.live(merged.get(entry.cells), world.scheduler.second());
            if (!live.isEmpty() && rows.size() < limit) {
              rows.add(
                  new LiveRow(
                      entry.id.key(), cell(live, Long.class), cell(live, ByteBuffer.class)));
            }
          }
          world.scheduler.log(() -> client + " reads to copy " + Trace.shorten(rows));
          return new Page(rows, rows.size() < limit, false);
        });
  }

  private List<Database.Entry> entries(Bytes partition, KeyRange keys) {
    return world.database.entries.values().stream()
        .filter(entry -> entry.id.partition().equals(partition) && keys.contains(entry.id.key()))
        .sorted(Comparator.comparing(entry -> entry.id.key()))
        .toList();
  }

  /** The version is the cell with a long, and the confirmation the one with bytes. */
  private RangeRows.Cell cell(List<io.widerow.simulation.Cell> live, Class<?> type) {
    return live.stream()
        .filter(cell -> type.isInstance(cell.value))
        .map(
            cell ->
                new RangeRows.Cell(
                    cell.timestamp,
                    cell.ttl == 0 ? 0 : (int) (cell.expiresAt - world.scheduler.second()),
                    cell.value instanceof ByteBuffer bytes ? bytes : ByteBuffer.allocate(0)))
        .findFirst()
        .orElse(null);
  }

  @Override
  public CompletableFuture<Void> delete(String table, Bytes partition, KeyRange keys) {
    return world.network.serially(
        client,
        () -> {
          world.scheduler.log(() -> client + " deletes an old range");
          world.database.deleteForGood(partition, keys);
          return null;
        });
  }
}
