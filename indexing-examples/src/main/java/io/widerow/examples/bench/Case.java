package io.widerow.examples.bench;

import static io.widerow.query.Condition.where;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import io.widerow.compare.IndexStrategy;
import io.widerow.compare.Workload;
import io.widerow.index.KeyPart;
import io.widerow.query.Condition;
import io.widerow.query.Query;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The same work on two sides.
 *
 * @param target the least ratio of throughputs that is aimed at; null for a known loss
 */
record Case(String name, @Nullable Double target, Side ours, Side rival, Work work) {
  private static final int PAGE = 50;
  private static final List<String> INDEXED = List.of("category", "name", "score");

  /** Makes one side's workload. */
  interface Work {
    Workload on(Tables tables, Side side, int concurrency);
  }

  private interface Queries {
    Query make(Dataset data, Member some, RandomGenerator random);
  }

  private static final Work LOOKUP =
      read(1, (data, some, random) -> Query.of(where("name").is(some.name())));
  private static final Work ONE_VALUE =
      read(PAGE, (data, some, random) -> Query.of(inCategory(some)));

  private static final Work RANGE =
      read(PAGE, (data, some, random) -> Query.of(data.scoreRange(0.01, random)));

  static final ImmutableList<Case> READS =
      ImmutableList.of(
          new Case("lookup", 2.0, Side.COVERING, Side.SAI, LOOKUP),
          new Case("page", 6.0, Side.COVERING, Side.SAI, ONE_VALUE),
          new Case(
              "value-range",
              15.0,
              Side.COVERING,
              Side.SAI,
              read(
                  PAGE,
                  (data, some, random) ->
                      Query.of(inCategory(some).and(data.scoreRange(0.2, random))))),
          new Case("range", 4.0, Side.COVERING, Side.SAI, RANGE),
          new Case(
              "top",
              300.0,
              Side.COVERING,
              Side.SAI,
              read(
                  PAGE,
                  (data, some, random) ->
                      Query.of(inCategory(some)).orderBy(KeyPart.desc("score")))),
          new Case(
              "prefix",
              7.0,
              Side.BY_NAME,
              Side.SASI,
              read(
                  PAGE,
                  (data, some, random) ->
                      Query.of(
                          where("name").startsWith(start(some.name(), random.nextInt(1, 4)))))),
          new Case("queue", 2.0, Side.QUEUE, Side.SAI_QUEUE, JobQueue::poll),
          new Case("overhead", 0.95, Side.COVERING, Side.VIEW, ONE_VALUE),
          new Case("checked-lookup", 1.2, Side.BLIND, Side.SAI, LOOKUP));

  static final ImmutableList<Case> WRITES =
      ImmutableList.of(
          new Case("write-answer", 2.0, Side.BLIND, Side.HAND_KEYS, Case::updateOne),
          new Case("write-sustained", 1.0, Side.BLIND, Side.HAND_KEYS, Case::updateThree),
          new Case("write-covering", 0.6, Side.COVERING, Side.HAND_COVERING, Case::save),
          new Case("write-covering-answer", 0.6, Side.COVERING, Side.HAND_COVERING, Case::saveOne),
          new Case("load", 1.5, Side.BLIND, Side.HAND_KEYS, bulk(IndexStrategy::saveAll)));

  static final Case CHECKED_PAGE = new Case("checked-page", null, Side.BLIND, Side.SAI, ONE_VALUE);

  static final ImmutableList<Case> LOSSES =
      ImmutableList.of(
          CHECKED_PAGE,
          new Case("sai-update", null, Side.BLIND, Side.SAI, Case::updateThree),
          new Case("sai-save", null, Side.COVERING, Side.SAI, Case::save),
          new Case("sai-load", null, Side.BLIND, Side.SAI, bulk(IndexStrategy::saveAll)),
          new Case(
              "load-unread", null, Side.BLIND, Side.HAND_KEYS, bulk(IndexStrategy::createAll)));

  private static Condition inCategory(Member some) {
    return where("category").is(some.category());
  }

  private static String start(String text, int letters) {
    return text.substring(0, text.offsetByCodePoints(0, letters));
  }

  /** Checks the side's answers first. */
  private static Work read(int limit, Queries queries) {
    return (tables, side, concurrency) -> {
      Dataset data = tables.data();
      List<Query> variants = data.queries((some, random) -> queries.make(data, some, random));
      IndexStrategy<Member> strategy = tables.strategy(side);
      return Workload.async(
          strategy.cql(),
          concurrency,
          tables.factory(side).verifiedQueries(strategy, data.members(), variants, limit));
    };
  }

  private static Workload updateOne(Tables tables, Side side, int unusedConcurrency) {
    IndexStrategy<Member> strategy = tables.strategy(side);
    List<String> column = List.of("category");
    return Workload.async(
            strategy.cql(), 1, turn -> strategy.update(tables.data().rewritten(turn), column))
        .drainedAfterwardsBy(strategy::drain);
  }

  private static Workload updateThree(Tables tables, Side side, int concurrency) {
    IndexStrategy<Member> strategy = tables.strategy(side);
    strategy.prepareUpdate(INDEXED);
    return Workload.async(
            strategy.cql(),
            concurrency,
            turn -> strategy.update(tables.data().rewritten(turn), INDEXED))
        .drainedBy(strategy::drain);
  }

  private static Workload save(Tables tables, Side side, int concurrency) {
    IndexStrategy<Member> strategy = tables.strategy(side);
    return Workload.async(
            strategy.cql(), concurrency, turn -> strategy.save(tables.data().rewritten(turn)))
        .drainedBy(strategy::drain);
  }

  private static Workload saveOne(Tables tables, Side side, int unusedConcurrency) {
    IndexStrategy<Member> strategy = tables.strategy(side);
    return Workload.async(strategy.cql(), 1, turn -> strategy.save(tables.data().rewritten(turn)))
        .drainedAfterwardsBy(strategy::drain);
  }

  private static Work bulk(BiConsumer<IndexStrategy<Member>, Iterator<Member>> saveAll) {
    return (tables, side, concurrency) -> {
      IndexStrategy<Member> strategy = tables.strategy(side);
      return Workload.bulk(
              strategy.cql(),
              turns ->
                  saveAll.accept(
                      strategy, Iterators.transform(turns, turn -> tables.data().fresh())))
          .drainedBy(strategy::drain);
    };
  }
}
