package io.widerow.it.engine;

import static io.widerow.index.KeyPart.desc;
import static io.widerow.index.KeyPart.point;
import static io.widerow.index.KeyPart.substrings;
import static io.widerow.query.Condition.not;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import io.widerow.IndexedTable;
import io.widerow.config.Options;
import io.widerow.config.WiderowListener;
import io.widerow.error.InvalidCursorException;
import io.widerow.error.InvalidInputException;
import io.widerow.error.NoIndexException;
import io.widerow.index.Index;
import io.widerow.index.Layout;
import io.widerow.it.support.Pages;
import io.widerow.it.support.Published;
import io.widerow.it.support.SentRequest;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Condition;
import io.widerow.query.Find;
import io.widerow.query.Page;
import io.widerow.query.Where;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Going back a page, the publisher, naming an index, and skipping through an AND. */
class ResultsIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Tables tables = new Tables(keyspace);

  private static final Condition OSLO = where("city").is("Oslo");

  @Test
  void pagesCanBeWalkedInBothDirections() {
    IndexedTable<User> users = tables.users(User.BY_CITY);
    users.saveAll(User.many(6, "Oslo"));
    Find<Integer> ids = users.find(OSLO).map(User::id);

    Page<Integer> first = ids.page(2, null);
    Page<Integer> second = ids.page(2, first.cursor());
    Page<Integer> third = ids.page(2, second.cursor());
    Page<Integer> secondAgain = ids.page(2, third.previousCursor());
    Page<Integer> firstAgain = ids.page(2, secondAgain.previousCursor());

    assertThat(first.previousCursor()).isNull();
    assertThat(third.hasMore()).isFalse();
    assertThat(secondAgain.items()).containsExactly(2, 3);
    assertThat(firstAgain.items()).containsExactly(0, 1);
    assertThat(firstAgain.previousCursor()).isNull();
    assertThat(ids.page(9, firstAgain.cursor()).items()).containsExactly(2, 3, 4, 5);
    assertThatThrownBy(() -> ids.reversed().page(2, third.previousCursor()))
        .isInstanceOf(InvalidCursorException.class);

    users.delete(4);
    users.delete(5);
    Page<Integer> emptied = ids.page(2, second.cursor());
    assertThat(emptied.items()).isEmpty();
    assertThat(ids.page(2, emptied.previousCursor()).items()).containsExactly(2, 3);
  }

  @Test
  void aFullPageHasNoMoreIfOnlyRowsThatDoNotMatchFollow() {
    IndexedTable<User> users = tables.users(User.BY_CITY);
    users.saveAll(IntStream.range(0, 50).mapToObj(id -> new User(id, "Ana", "Oslo", id)));
    Condition young = OSLO.and(where("age").lessThan(3));

    assertThat(users.find(young).page(3, null).hasMore()).isFalse();
    assertThat(users.find(young).page(2, null).hasMore()).isTrue();
    IndexedTable<User> thrifty = tables.open(Options.builder().scanBudget(10), User.class);
    assertThat(thrifty.find(young).page(3, null).hasMore()).isTrue();
  }

  @Test
  void aPublisherReadsOnlyAsFarAsItsSubscriberAsks() throws InterruptedException {
    IndexedTable<User> users = tables.users(User.BY_CITY);
    users.saveAll(User.many(500, "Oslo"));
    users.flush();
    AtomicInteger mapped = new AtomicInteger();
    // The mapper blocks, which a driver's thread could not.
    Find<User> find =
        users.find(OSLO).map(user -> users.get(mapped.getAndIncrement()).orElseThrow());
    Published<User> published = new Published<>(find.publisher(), 0);

    List<SentRequest> requests =
        tables.requestsOf(
            () -> {
              published.request(2);
              assertThat(Uninterruptibles.takeUninterruptibly(published.items)).isNotNull();
              assertThat(Uninterruptibles.takeUninterruptibly(published.items)).isNotNull();
              Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(200));
            });
    published.cancel();
    published.request(5);

    assertThat(requests)
        .filteredOn(request -> request.toString().contains("SELECT key"))
        .hasSize(1);
    assertThat(published.items.poll(200, TimeUnit.MILLISECONDS)).isNull();
    assertThat(mapped).hasValue(2);
    assertThat(published.end).isNotDone();
  }

  @Test
  void aPublisherSignalsItsFailures() {
    IndexedTable<User> users = tables.users(User.BY_CITY);
    users.saveAll(User.many(1, "Oslo"));
    Published<User> negative = new Published<>(users.find(OSLO).publisher(), 0);
    negative.request(-1);

    assertThatThrownBy(negative.end::join).hasCauseInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> Published.all(users.find(where("age").is(1)).publisher(), 1))
        .hasCauseInstanceOf(NoIndexException.class);
    assertThatThrownBy(
            () -> Published.all(users.find(OSLO).map(user -> 1 / user.id()).publisher(), 1))
        .hasCauseInstanceOf(ArithmeticException.class);
  }

  @Test
  void aQueryUsesTheIndexThatItNamesOrNone() {
    IndexedTable<User> users = tables.users(User.BY_CITY, User.BY_NAME);
    users.save(new User(1, "Ana", "Oslo", 30));
    Find<User> both = users.find(OSLO.and(where("name").is("Ana")));

    assertThat(both.using("by_name").explain().indexes()).containsExactly("by_name");
    assertThat(both.using("by_name").list()).isEqualTo(both.list()).hasSize(1);
    assertThatThrownBy(users.find(OSLO).using("by_name")::list)
        .isInstanceOf(NoIndexException.class)
        .hasMessageContaining("by_name of", "cannot serve");
    assertThatThrownBy(both.using("by_nam")::list)
        .hasMessageContaining("no index named by_nam; it has");
  }

  @Test
  void anAndSkipsTheRunsThatOnlyOneListHas() {
    AtomicInteger entityReads = new AtomicInteger();
    WiderowListener listener =
        new WiderowListener() {
          @Override
          public void onRowsRead(
              String table, String index, int confirmed, int checked, int stale) {
            entityReads.addAndGet(checked + stale);
          }
        };
    IndexedTable<User> users =
        tables.users(Options.builder().listener(listener), User.BY_CITY, User.BY_NAME);
    users.saveAll(
        IntStream.range(0, 4000)
            .mapToObj(
                id -> new User(id, id >= 1997 ? "Ana" : "Bo", id < 2000 ? "Oslo" : "Rome", 30)));
    users.flush();
    Find<Integer> both = users.find(OSLO.and(where("name").is("Ana"))).map(User::id).limit(10);

    // Two lists and three entities; a scan of either list would take 2,000 rows.
    assertThat(tables.requestsOf(() -> assertThat(both.list()).containsExactly(1997, 1998, 1999)))
        .hasSizeLessThanOrEqualTo(6);
    assertThat(both.reversed().list()).containsExactly(1999, 1998, 1997);
    assertThat(entityReads).hasValue(6);
    tables.skipCheck();
  }

  @Test
  void anAndOfListsOfAnyDensityAgreesWithAScan() {
    Random random = new Random(1);
    IndexedTable<User> users =
        tables.users(
            Options.builder().scanBudget(100),
            User.BY_CITY,
            Index.named("by_name").partitionBy("name").layout(Layout.byValue().sharded(2)).build(),
            Index.named("by_age").partitionBy("age").coveringAll().build());
    List<User> all =
        IntStream.range(0, 2500)
            .mapToObj(
                id ->
                    new User(
                        id,
                        "n" + Integer.numberOfTrailingZeros(random.nextInt()),
                        "c" + (random.nextInt(20) == 0 ? random.nextInt(3) : id / 400 % 3),
                        Integer.numberOfTrailingZeros(random.nextInt()) / 2))
            .toList();
    users.saveAll(all);
    users.flush();

    for (int i = 0; i < 24; i++) {
      User some = new User(0, "n" + random.nextInt(7), "c" + random.nextInt(3), random.nextInt(3));
      int omitted = i % 4;
      Condition condition =
          (omitted == 0 ? Condition.all() : where("name").is(some.name()))
              .and(omitted == 1 ? Condition.all() : where("city").is(some.city()))
              .and(omitted == 2 ? Condition.all() : where("age").is(some.age()));
      List<User> expected =
          all.stream()
              .filter(user -> omitted == 0 || user.name().equals(some.name()))
              .filter(user -> omitted == 1 || user.city().equals(some.city()))
              .filter(user -> omitted == 2 || Objects.equals(user.age(), some.age()))
              .toList();
      Find<User> find = users.find(condition);

      assertThat(find.list()).isEqualTo(expected);
      assertThat(Pages.allGoingBack(find.orderBy(desc("id")), 1 + expected.size() / 3))
          .isEqualTo(Lists.reverse(expected));
    }
    tables.skipCheck();
  }

  record Spot(int id, float lat, float lon) {}

  @Test
  void aFloatCoordinateLiesOnTheEdgeThatItPrintsAs() {
    tables.create("id int PRIMARY KEY, lat float, lon float");
    IndexedTable<Spot> spots =
        tables.open(Spot.class, Index.named("by_place").on(point("lat", "lon")).build());
    Spot spot = new Spot(1, 59.91f, 10.1f);
    spots.save(spot);
    Where place = where(point("lat", "lon"));

    assertThat(spots.find(place.withinBox(59.91, 10, 60, 10.1)).list()).containsExactly(spot);
    assertThat(spots.find(place.within(59.91, 10.1, 0)).list()).containsExactly(spot);
  }

  @Test
  void aSearchThatMakesNoSenseSaysWhy() {
    IndexedTable<User> users = tables.users(User.BY_CITY);
    Where place = where(point("age", "id"));
    Map.of(
            place.within(91, 0, 1), "latitude is from -90 to 90",
            place.within(0, 181, 1), "longitude is from -180 to 180",
            place.within(0, 0, Double.NaN), "radius",
            place.withinBox(1, 0, 0, 0), "south edge",
            place.is(1), "takes within()",
            where("age").within(0, 0, 1), "takes within()",
            where(point("age", "name")).isNull(), "name is text, which has no degrees",
            where("age").containsText("1"), "age is int, which has no substrings",
            not(place.nearestTo(0, 0)), "nearestTo() sets the order",
            place.nearestTo(0, 0).or(OSLO), "nearestTo() sets the order")
        .forEach(
            (condition, cause) ->
                assertThatThrownBy(users.find(OSLO.and(condition))::list)
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining(cause));
    assertThatThrownBy(users.find(place.nearestTo(0, 0))::list)
        .hasMessageContaining("on(point(\"age\", \"id\"))");
    assertThatThrownBy(users.find(where("name").containsText("a"))::list)
        .hasMessageContaining("on(substrings(\"name\"))");
    assertThatThrownBy(Index.named("i").partitionBy(substrings("name"))::build)
        .hasMessageContaining("give it with on()");
  }
}
