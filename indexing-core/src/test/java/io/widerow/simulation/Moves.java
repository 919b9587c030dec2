package io.widerow.simulation;

import com.google.common.collect.Iterables;
import io.widerow.internal.async.Futures;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.LogicalPartition;
import io.widerow.internal.index.RangeMap;
import io.widerow.internal.index.RangeState;
import io.widerow.internal.index.RangeView;
import io.widerow.internal.index.Transfer;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import io.widerow.internal.ranges.PartitionPager;
import io.widerow.internal.ranges.RangeMover;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;

/** The catalog's ranges, and random moves of them by the real {@link RangeMover}. */
final class Moves {
  private final Simulation world;
  private final Scheduler dice;
  private final List<Client> clients = new ArrayList<>();
  private final Map<Long, RangeView> ranges = new HashMap<>();
  private int revision;

  Moves(Simulation world) {
    this.world = world;
    dice = world.scheduler;
  }

  void add(Client client) {
    clients.add(client);
  }

  int revision() {
    return revision;
  }

  private RangeView rangesOf(long index) {
    return ranges.getOrDefault(index, RangeView.INITIAL);
  }

  /** As the catalog has them now. */
  List<BoundIndex> indexes() {
    return world.indexes.stream().map(index -> revision == 0 ? index : withRanges(index)).toList();
  }

  private BoundIndex withRanges(BoundIndex index) {
    return new BoundIndex(
        index.shape(),
        index.id(),
        index.table(),
        index.definition(),
        index.state(),
        BoundIndex.coveredColumns(index.shape(), index.definition()),
        index.origin(),
        rangesOf(index.id()));
  }

  /** Every view of an index's ranges by which a query could be answered now. */
  Set<RangeView> viewsInUse(BoundIndex index) {
    Set<RangeView> views = new LinkedHashSet<>(List.of(rangesOf(index.id())));
    if (revision > 0) {
      for (Client client : clients) {
        BoundIndex known = client.views.validView(index.id());
        if (known != null) {
          views.add(known.ranges());
        }
      }
    }
    return views;
  }

  /** Whether a client that starts now reads this copy of the row. */
  boolean isCurrent(Database.Entry entry) {
    return entry.isReadBy(rangesOf(entry.index.id()));
  }

  /** As clients do in the background. */
  void renewOlderThan(int newer, boolean readers) {
    for (Client client : clients) {
      if ((readers || !client.views.readOnly)
          && !client.views.lacksLastIndex()
          && !client.views.timeLeftBefore(newer).isZero()) {
        client.views.renew();
      }
    }
  }

  Duration timeUntilAllKnow(int newer, boolean readers, Client except) {
    return clients.stream()
        .filter(client -> client != except && (readers || !client.views.readOnly))
        .map(client -> client.views.timeLeftBefore(newer))
        .max(Comparator.naturalOrder())
        .orElse(Duration.ZERO);
  }

  boolean advance(long index, RangeState expected, RangeState next) {
    RangeView now = rangesOf(index);
    return replace(index, expected, new RangeView(next, now.map(), now.transfers()));
  }

  private boolean replace(long index, RangeState expected, RangeView next) {
    if (!rangesOf(index).state().equals(expected)) {
      return false;
    }
    ranges.put(index, next);
    revision++;
    dice.log(() -> "revision " + revision + ": index " + index + " is " + next.state());
    world.database.entities.values().forEach(entity -> entity.changed = true);
    return true;
  }

  /** Starts a move of some index, unless one is under way, and takes it to its end. */
  CompletableFuture<Void> move(Client client) {
    return dice.giveWay(dice.oneOf(0, 0, 5, 20))
        .thenCompose(done -> client.delay(Duration.ZERO))
        .thenCompose(done -> moveNow(client));
  }

  private CompletableFuture<Void> moveNow(Client client) {
    BoundIndex index = dice.anyOf(client.views.current().join().all());
    if (index.ranges().isMoving()) {
      return finish(client, index.id());
    }
    List<Transfer> transfers = randomTransfers(index);
    RangeView first =
        new RangeView(
            new RangeState("move " + revision + " of " + client, RangeState.Phase.PREPARING, 0),
            index.ranges().map().after(transfers),
            transfers);
    return world
        .network
        .serially(client, () -> replace(index.id(), index.ranges().state(), first))
        .thenCompose(
            began -> {
              client.views.renew();
              return finish(client, index.id());
            });
  }

  private CompletableFuture<Void> finish(Client client, long id) {
    BoundIndex index = client.views.current().join().byId(id);
    SimulatedRanges stored = new SimulatedRanges(world, client);
    PartitionPager pager = new PartitionPager(stored, client, 0);
    return new RangeMover(stored, client.views, pager, client.unrouted, index)
        .run()
        .thenAccept(ended -> {});
  }

  /** Ends what dead movers left. No row may then be left outside its range. */
  void finishAll() {
    dice.stallRate = 0;
    Client client = world.newClient(0);
    world.alone(Futures.inTurn(world.indexes, index -> finish(client, index.id())));
    for (Database.Entry entry : world.database.entries.values()) {
      Violation.unless(
          isCurrent(entry) || Collections.frequency(entry.views(), null) == entry.views().size(),
          () -> "a move left a row behind: " + entry);
    }
  }

  /** Splits, merges and rewrites, with boundaries at and near the rows that there are. */
  private List<Transfer> randomTransfers(BoundIndex index) {
    Set<LogicalPartition> partitions = new LinkedHashSet<>(index.placement().fixedPartitions());
    TreeSet<Bytes> cuts = new TreeSet<>();
    for (Database.Entry entry : world.database.entries.values()) {
      if (entry.index.id() == index.id() && index.placement().isRanged()) {
        partitions.add(LogicalPartition.of(entry.id.partition()));
        if (dice.chance(0.4)) {
          cuts.add(dice.oneOf(entry.key, entry.id.key()));
        }
      }
    }
    List<Transfer> transfers = new ArrayList<>();
    for (LogicalPartition partition : partitions) {
      for (RangeMap.Range range : index.ranges().map().rangesOf(partition, KeyRange.ALL)) {
        Bytes from = range.keys().from();
        List<Bytes> ends = new ArrayList<>(cuts.subSet(from, false, range.keys().to(), false));
        ends.add(range.keys().to());
        for (Bytes end : ends) {
          Transfer last = Iterables.getLast(transfers, null);
          boolean joins =
              last != null
                  && last.partition().equals(partition)
                  && last.keys().to().equals(from)
                  && dice.chance(0.5);
          if (dice.chance(0.85)) {
            long to = joins ? last.to() : dice.random.nextLong();
            transfers.add(new Transfer(partition, new KeyRange(from, end), range.id(), to));
          }
          from = end;
        }
      }
    }
    return transfers;
  }
}
