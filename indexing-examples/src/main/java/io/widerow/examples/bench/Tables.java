package io.widerow.examples.bench;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import io.widerow.compare.IndexStrategy;
import io.widerow.compare.MeteredSession;
import io.widerow.compare.ScratchKeyspace;
import io.widerow.compare.StrategyFactory;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** The tables of one dataset, in a keyspace that remembers which of them are fully loaded. */
final class Tables implements AutoCloseable {
  private static final String SHOP_TEMPLATE = "shop_template";

  private final ScratchKeyspace scratch;
  private final Dataset data;
  private final Map<Side, IndexStrategy<Member>> strategies = new EnumMap<>(Side.class);
  private final Map<Side, IndexStrategy<Shop>> shops = new EnumMap<>(Side.class);

  Tables(ScratchKeyspace scratch, Dataset data) {
    this.scratch = scratch;
    this.data = data;
  }

  /**
   * Loads the sides that an earlier run has not. Each pass over the rows ends in a {@code flush}.
   */
  void load(Collection<Side> sides, Consumer<String> flush) {
    scratch.define(Member.DEFINITION);
    scratch.createTable("loaded", "(side text PRIMARY KEY)");
    for (Side side : EnumSet.copyOf(sides)) {
      if (side.holdsShops()) {
        scratch.createTable(SHOP_TEMPLATE, Shop.DEFINITION);
        shops.put(side, shopFactory(side).create(side.contender, side.table()));
        fill(side, () -> load(shops(side), data::shops, flush));
      } else {
        strategies.put(side, factory(side).create(side.contender, side.table()));
        fill(
            side,
            side.isQueue()
                ? () -> JobQueue.load(strategy(side), data)
                : () -> load(strategy(side), data::everyRow, flush));
      }
    }
    flush.accept(keyspace());
  }

  private <T> void load(
      IndexStrategy<T> strategy, IntFunction<List<T>> passes, Consumer<String> flush) {
    strategy.load(passes.apply(0));
    for (int pass = 1; pass <= data.rewrites(); pass++) {
      flush.accept(keyspace());
      strategy.saveAll(passes.apply(pass).iterator());
      strategy.drain();
    }
  }

  private void fill(Side side, Runnable load) {
    MeteredSession cql = new MeteredSession(scratch);
    String loaded = scratch.qualified("loaded");
    if (cql.execute(
                cql.statement("SELECT side FROM " + loaded + " WHERE side = ?").bind(side.table()))
            .one()
        != null) {
      return;
    }
    System.err.printf("Loading %s.%s... ", scratch.keyspace(), side.table());
    Stopwatch watch = Stopwatch.createStarted();
    load.run();
    System.err.println(watch);
    cql.execute(cql.statement("INSERT INTO " + loaded + " (side) VALUES (?)").bind(side.table()));
  }

  Dataset data() {
    return data;
  }

  ScratchKeyspace scratch() {
    return scratch;
  }

  String keyspace() {
    return scratch.keyspace();
  }

  IndexStrategy<Member> strategy(Side side) {
    return requireNonNull(strategies.get(side));
  }

  StrategyFactory<Member> factory(Side side) {
    return new StrategyFactory<>(scratch, Member.MODEL, side.indexes);
  }

  IndexStrategy<Shop> shops(Side side) {
    return requireNonNull(shops.get(side));
  }

  StrategyFactory<Shop> shopFactory(Side side) {
    return new StrategyFactory<>(scratch, SHOP_TEMPLATE, Shop.MODEL, side.indexes);
  }

  @Override
  public void close() {
    try (scratch) {
      strategies.values().forEach(IndexStrategy::close);
      shops.values().forEach(IndexStrategy::close);
    }
  }
}
