package io.widerow.examples.bench;

import static io.widerow.query.Condition.where;

import com.google.common.collect.ImmutableList;
import io.widerow.compare.IndexStrategy;
import io.widerow.compare.Workload;
import io.widerow.index.KeyPart;
import io.widerow.query.Condition;
import io.widerow.query.Query;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** An AND, a count, a substring and a circle, each against the best that Cassandra has for it. */
final class SearchCases {
  private static final int PAGE = 50;
  private static final int VARIANTS = 2000;
  private static final int NEEDLE_LENGTH = 3;
  private static final int SHOPS_IN_CIRCLE = 25;
  // More of SAI's counts at once would wait for each other until they timed out.
  private static final int MAX_COUNTS_AT_ONCE = 4;
  private static final double METRES_PER_DEGREE = 111_195;

  static final ImmutableList<Case> ALL =
      ImmutableList.of(
          new Case("and", 2.0, Side.SHOPS, Side.SHOPS_SAI, search(SearchCases::inChainAndTown)),
          new Case("count", 5.0, Side.COVERING, Side.SAI, SearchCases::count),
          new Case(
              "substring",
              2.0,
              Side.SHOP_NAMES,
              Side.SHOP_NAMES_SASI,
              search(SearchCases::hasPartOfName)),
          new Case("near", 5.0, Side.SHOPS, Side.SHOPS_SAI, search(SearchCases::isNear)));

  private interface Conditions {
    Condition like(Shop some, int shops, RandomGenerator random);
  }

  private SearchCases() {}

  private static Condition inChainAndTown(Shop some, int shops, RandomGenerator random) {
    return where("chain").is(some.chain()).and(where("town").is(some.town()));
  }

  private static Condition hasPartOfName(Shop some, int shops, RandomGenerator random) {
    int start = random.nextInt(Shop.NAME_LENGTH - NEEDLE_LENGTH + 1);
    return where("name").containsText(some.name().substring(start, start + NEEDLE_LENGTH));
  }

  private static Condition isNear(Shop some, int shops, RandomGenerator random) {
    double degrees = Shop.DEGREES * Math.sqrt(SHOPS_IN_CIRCLE / Math.PI / shops);
    return where(KeyPart.point("lat", "lon"))
        .within(some.lat(), some.lon(), degrees * METRES_PER_DEGREE);
  }

  private static Case.Work search(Conditions conditions) {
    return (tables, side, concurrency) -> {
      List<Shop> shops = tables.data().shops(tables.data().rewrites());
      RandomGenerator random = new SplittableRandom(3);
      List<Query> variants =
          Stream.generate(() -> shops.get(random.nextInt(shops.size())))
              .limit(VARIANTS)
              .map(some -> Query.of(conditions.like(some, shops.size(), random)))
              .toList();
      IndexStrategy<Shop> strategy = tables.shops(side);
      return Workload.async(
          strategy.cql(),
          concurrency,
          tables.shopFactory(side).verifiedQueries(strategy, shops, variants, PAGE));
    };
  }

  private static Workload count(Tables tables, Side side, int concurrency) {
    Dataset data = tables.data();
    List<Query> variants =
        data.queries((some, random) -> Query.of(where("category").is(some.category())));
    IndexStrategy<Member> strategy = tables.strategy(side);
    return Workload.async(
        strategy.cql(),
        Math.min(concurrency, MAX_COUNTS_AT_ONCE),
        tables.factory(side).verifiedCounts(strategy, data.members(), variants));
  }
}
