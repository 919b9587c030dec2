package io.widerow.it.contract;

import static io.widerow.index.KeyPart.desc;
import static io.widerow.index.KeyPart.point;
import static io.widerow.index.KeyPart.substrings;
import static io.widerow.index.KeyPart.text;
import static io.widerow.query.Condition.not;
import static io.widerow.query.Condition.where;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.collection.IndexedCollections;
import io.widerow.collection.Item;
import io.widerow.collection.ItemCollection;
import io.widerow.config.Options;
import io.widerow.index.Index;
import io.widerow.index.KeyPart;
import io.widerow.index.Layout;
import io.widerow.it.support.Pages;
import io.widerow.it.support.Published;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Condition;
import io.widerow.query.Find;
import io.widerow.query.Group;
import io.widerow.query.Totals;
import io.widerow.query.Where;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Each kind of search, and each way to read it, against a plain scan. The data is random, or else
 * the file that {@code -Dwiderow.cities} names, of which {@code -Dwiderow.cities.every=N} takes
 * every Nth place.
 */
class SearchContractIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  private static final KeyPart POINT = point("lat", "lon");
  private static final int QUERIES = Integer.getInteger("widerow.queries", 9);
  // Paging through a large answer would only repeat what the small ones show.
  private static final int MAX_PAGED = 3000;

  private static List<Place> places;
  private static IndexedTable<Place> table;

  private final Random random = new Random(Long.getLong("widerow.seed", 1));
  private int matches;

  @BeforeAll
  static void load() {
    String file = System.getProperty("widerow.cities");
    int every = Integer.getInteger("widerow.cities.every", 1);
    places =
        file == null
            ? Place.random(300, new Random(Long.getLong("widerow.seed", 1)))
            : Place.read(Path.of(file)).stream().filter(place -> place.id() % every == 0).toList();
    keyspace.ddl("CREATE TABLE places (" + Place.COLUMNS + ", PRIMARY KEY (id))");
    table =
        widerow()
            .table(keyspace.name(), "places", Place.class)
            .indexes(
                Index.named("by_text").on(substrings("name")).dynamic().build(),
                Index.named("by_folded_text")
                    .partitionBy("country")
                    .on(substrings("name").ignoreCase().descending())
                    .coveringAll()
                    .dynamic()
                    .build(),
                Index.named("by_place").on(POINT).layout(Layout.hashed(2)).dynamic().build(),
                Index.named("by_country_place")
                    .partitionBy("country")
                    .on(POINT)
                    .coveringAll()
                    .dynamic()
                    .build(),
                Index.named("by_population")
                    .partitionBy("country")
                    .on(desc("population"))
                    .covering("lat")
                    .dynamic()
                    .build())
            .open();
    // Each first has the values of another, so that its keys change.
    table.saveAll(
        IntStream.range(1, 100)
            .mapToObj(
                i -> {
                  Place other = places.get(i - 1);
                  return new Place(
                      places.get(i).id(),
                      other.country(),
                      other.region(),
                      other.kind(),
                      other.name(),
                      1L,
                      other.lat(),
                      other.lon());
                }));
    table.saveAll(places);
    table.flush();
  }

  private static Widerow widerow() {
    return Widerow.on(keyspace.session(), Options.builder().scanBudget(50).build());
  }

  @AfterAll
  static void close() {
    table.close();
  }

  @AfterEach
  void someQueriesHadMatches() {
    assertThat(matches).isGreaterThan(QUERIES);
  }

  @Test
  void aNeedleOfAnyLengthFindsWhatAScanFinds() {
    for (int i = 0; i < 2 * QUERIES; i++) {
      Place some = some(place -> place.name() != null);
      int[] points = some.name().codePoints().toArray();
      int start = random.nextInt(random.nextBoolean() ? 1 : points.length + 1);
      int end = random.nextBoolean() ? points.length : random.nextInt(start, points.length + 1);
      String needle = new String(points, start, end - start);
      boolean atEnd = random.nextBoolean();
      BiPredicate<String, String> has = atEnd ? String::endsWith : String::contains;
      Function<Where, Condition> search =
          of -> atEnd ? of.endsWith(needle) : of.containsText(needle);
      Predicate<Place> exactly = place -> place.name() != null && has.test(place.name(), needle);

      check(table.find(search.apply(where("name"))), exactly);
      check(
          table
              .find(inCountryOf(some).and(search.apply(where(text("name").ignoreCase()))))
              .using("by_folded_text"),
          sharesCountry(some)
              .and(
                  place -> place.name() != null && has.test(folded(place.name()), folded(needle))));
      check(
          table.find(inCountryOf(some).and(not(search.apply(where("name"))))),
          sharesCountry(some).and(place -> place.name() != null).and(exactly.negate()));
    }
    Place some = some(place -> true);
    check(table.find(inCountryOf(some)).using("by_folded_text"), sharesCountry(some));
  }

  private static String folded(String text) {
    String small =
        Normalizer.normalize(text, Normalizer.Form.NFD)
            .codePoints()
            .mapToObj(point -> Character.toString(Character.toLowerCase(point)))
            .collect(joining());
    return Normalizer.normalize(small, Normalizer.Form.NFC);
  }

  @Test
  void aCircleHoldsWhatAScanFinds() {
    for (int i = 0; i < QUERIES; i++) {
      Place centre = some(Place::isLocated);
      double metres = Math.pow(10, random.nextDouble(0, places.size() > MAX_PAGED ? 5.5 : 7.5));
      Condition circle = where(POINT).within(centre.lat(), centre.lon(), metres);
      Predicate<Place> inside =
          place -> place.isLocated() && place.metresTo(centre.lat(), centre.lon()) <= metres;
      Place other = some(place -> true);

      check(table.find(circle), inside);
      check(table.find(inCountryOf(centre).and(circle)), sharesCountry(centre).and(inside));
      check(
          table.find(inCountryOf(centre).and(not(circle))),
          sharesCountry(centre).and(Place::isLocated).and(inside.negate()));
      check(table.find(circle.or(inCountryOf(other))), inside.or(sharesCountry(other)));
    }
  }

  @Test
  void aBoxHoldsWhatAScanFindsEvenAcrossTheDateLine() {
    for (int i = 0; i < 2 * QUERIES; i++) {
      Place one = some(Place::isLocated);
      Place other =
          some(
              place ->
                  place.isLocated()
                      && (places.size() < MAX_PAGED || place.country().equals(one.country())));
      double south = Math.min(one.lat(), other.lat());
      double north = Math.max(one.lat(), other.lat());
      double west = one.lon();
      double east = other.lon() < west ? other.lon() + 360 : other.lon();

      check(
          table.find(where(POINT).withinBox(south, west, north, other.lon())),
          place ->
              place.isLocated()
                  && place.lat() >= south
                  && place.lat() <= north
                  && (Math.abs(place.lat()) == 90
                      || DoubleStream.of(-360, 0, 360)
                          .anyMatch(
                              turn -> place.lon() + turn >= west && place.lon() + turn <= east)));
    }
  }

  @Test
  void theNearestComeInOrderOfDistance() {
    for (int i = 0; i < QUERIES; i++) {
      Place some = some(Place::isLocated);
      double[] from = i % 2 == 0 ? Place.spot(random) : new double[] {some.lat(), some.lon()};
      Condition condition = where(POINT).nearestTo(from[0], from[1]);
      Predicate<Place> test = Place::isLocated;
      if (i % 3 == 0) {
        condition = condition.and(where("country").in(some.country(), "NO"));
        test = test.and(place -> List.of(some.country(), "NO").contains(place.country()));
      } else if (i % 3 == 1) {
        condition = condition.and(where(POINT).within(from[0], from[1], 100_000));
        test = test.and(place -> place.metresTo(from[0], from[1]) <= 100_000);
      }
      ToDoubleFunction<Place> distance = place -> place.metresTo(from[0], from[1]);
      List<Place> expected =
          places.stream().filter(test).sorted(Comparator.comparingDouble(distance)).toList();
      Find<Place> find = table.find(condition);
      int count = 1 + random.nextInt(30);

      assertSameDistances(find.limit(count).list(), expected, count, distance);
      assertSameDistances(
          find.reversed().limit(count).list(), Lists.reverse(expected), count, distance);
      if (expected.size() <= MAX_PAGED) {
        assertSameDistances(check(find, test), expected, expected.size(), distance);
      }
    }
  }

  private static void assertSameDistances(
      List<Place> found, List<Place> expected, int count, ToDoubleFunction<Place> distance) {
    assertThat(found).doesNotHaveDuplicates().hasSize(Math.min(count, expected.size()));
    for (int i = 0; i < found.size(); i++) {
      // The haversine formula loses precision near the antipode.
      double metres = distance.applyAsDouble(expected.get(i));
      assertThat(distance.applyAsDouble(found.get(i)))
          .isCloseTo(metres, Offset.offset(metres > 2e7 ? 0.5 : 1e-4));
    }
  }

  @Test
  void aLongListOfExceptionsIsLeftOut() {
    for (int size : List.of(1, 10, 40, 5000)) {
      Place some = some(place -> true);
      Set<Long> left =
          Stream.generate(() -> some(place -> place.population() != null).population())
              .limit(size)
              .map(population -> size > 40 ? population - random.nextInt(200) : population)
              .collect(Collectors.toSet());

      check(
          table.find(inCountryOf(some).and(where("population").notIn(left))).using("by_population"),
          sharesCountry(some)
              .and(place -> place.population() != null && !left.contains(place.population())));
    }
  }

  @Test
  void anAndOfTwoIndexesAndAPartitionOfTheTableHoldWhatAScanFinds() {
    keyspace.ddl("CREATE TABLE countries (" + Place.COLUMNS + ", PRIMARY KEY (country, id))");
    try (IndexedTable<Place> countries =
        widerow()
            .table(keyspace.name(), "countries", Place.class)
            .indexes(
                Index.named("by_region").partitionBy("region").coveringKeys().dynamic().build(),
                Index.named("by_kind").partitionBy("kind").covering("region").dynamic().build(),
                Index.named("by_size").partitionBy("population").coveringAll().dynamic().build(),
                Index.named("by_lat").partitionBy("lat").coveringAll().dynamic().build())
            .open()) {
      countries.saveAll(places);
      countries.flush();
      for (int i = 0; i < QUERIES; i++) {
        Place some =
            some(
                place ->
                    Stream.of(place.region(), place.kind(), place.population(), place.lat())
                        .allMatch(Objects::nonNull));
        Condition kind = where("kind").is(some.kind());
        Predicate<Place> sharesKind = place -> some.kind().equals(place.kind());
        Find<Place> uncovered = countries.find(where("region").is(some.region()).and(kind));
        Find<Place> covered =
            countries.find(
                where("population").is(some.population()).and(where("lat").is(some.lat())));
        Find<Place> partition = countries.find(inCountryOf(some).and(not(kind)));

        assertThat(uncovered.explain().indexes()).hasSize(2);
        assertThat(covered.explain().indexes()).hasSize(2);
        assertThat(partition.explain().indexes()).containsExactly("primary_key");
        check(uncovered, sharesKind.and(place -> some.region().equals(place.region())));
        check(
            covered,
            place ->
                some.population().equals(place.population()) && some.lat().equals(place.lat()));
        check(
            partition,
            sharesCountry(some).and(place -> place.kind() != null).and(sharesKind.negate()));
      }
    }
  }

  @Test
  void aCoveringCollectionHoldsWhatAScanFinds() {
    // Few enough to write quickly, since each property has a copy of its item.
    int every = places.size() > MAX_PAGED ? 20 : 3;
    List<Place> members =
        IntStream.range(0, places.size() / every)
            .mapToObj(i -> places.get(i * every))
            .filter(place -> place.population() != null && place.kind() != null)
            .toList();
    try (IndexedCollections items = widerow().coveringCollections(keyspace.name(), "items", 1)) {
      ItemCollection world = items.collection("world", "places");
      for (List<Place> some : Lists.partition(members, 100)) {
        some.stream()
            .map(place -> world.putAsync("" + place.id(), itemOf(place).document()))
            .toList()
            .forEach(write -> write.toCompletableFuture().join());
      }
      items.flush();
      for (int i = 0; i < QUERIES; i++) {
        Place some = Criterion.pick(members, random);
        Find<Item> find =
            world.find(
                where("population")
                    .atLeast(some.population())
                    .and(not(where("kind").is(some.kind()))));
        List<Place> expected =
            members.stream()
                .filter(place -> place.population() >= some.population())
                .filter(place -> !place.kind().equals(some.kind()))
                .sorted(
                    Comparator.comparing(Place::population).thenComparing(place -> "" + place.id()))
                .toList();
        matches += expected.size();

        assertThat(Pages.allGoingBack(find.map(Item::toString), 1 + expected.size() / 3))
            .isEqualTo(Lists.transform(expected, place -> itemOf(place).toString()));
        assertThat(find.totals("population").sum())
            .isEqualByComparingTo(totals(expected, Place::population).sum());
      }
    }
  }

  private static Item itemOf(Place place) {
    return new Item(
        "" + place.id(),
        JsonNodeFactory.instance
            .objectNode()
            .put("kind", place.kind())
            .put("population", place.population()));
  }

  @Test
  void totalsAreThoseOfAScan() {
    for (int i = 0; i < QUERIES; i++) {
      Place some = some(place -> place.population() != null);
      Condition condition = inCountryOf(some);
      Predicate<Place> test = sharesCountry(some);
      if (i % 3 == 1) {
        condition = condition.and(where("population").isNot(some.population()));
        test =
            test.and(
                place ->
                    place.population() != null && !place.population().equals(some.population()));
      } else if (i % 3 == 2) {
        condition = condition.and(where("lon").atLeast(0));
        test = test.and(place -> place.lon() != null && place.lon() >= 0);
      }
      Find<Place> find = table.find(condition).using("by_population");
      List<Place> expected = places.stream().filter(test).toList();
      matches += expected.size();

      assertThat(find.count()).isEqualTo(expected.size());
      assertThat(find.totals("population")).isEqualTo(totals(expected, Place::population));
      assertThat(find.totals("lat")).isEqualTo(totals(expected, Place::lat));
    }
  }

  @Test
  void groupsAreThoseOfAScanInEveryWayOfReadingThem() {
    List<String> countries =
        Stream.generate(() -> some(place -> true).country()).limit(5).distinct().sorted().toList();
    Find<Place> find = table.find(where("country").in(countries));
    List<Group> byCountry = new ArrayList<>();
    List<Group> byPopulation = new ArrayList<>();
    for (String country : countries) {
      List<Place> members =
          places.stream().filter(place -> place.country().equals(country)).toList();
      matches += members.size();
      byCountry.add(new Group(List.of(country), totals(members, Place::population)));
      Map<Long, List<Place>> sized =
          new TreeMap<>(Comparator.nullsLast(Comparator.<Long>reverseOrder()));
      members.forEach(
          place -> sized.computeIfAbsent(place.population(), key -> new ArrayList<>()).add(place));
      sized.forEach(
          (population, alike) ->
              byPopulation.add(
                  new Group(Arrays.asList(country, population), totals(alike, Place::lat))));
    }

    checkGroups(find.groupBy("country").totals("population"), byCountry);
    checkGroups(find.groupBy("country", "population").totals("lat"), byPopulation);
    assertThat(find.groupBy("country").counts().map(Group::count).list())
        .isEqualTo(Lists.transform(byCountry, Group::count));
  }

  private static void checkGroups(Find<Group> find, List<Group> expected) {
    int size = 1 + expected.size() / 4;
    assertThat(find.list()).isEqualTo(expected);
    assertThat(find.count()).isEqualTo(expected.size());
    assertThat(Pages.all(find, size)).isEqualTo(expected);
    assertThat(Pages.allGoingBack(find, size)).isEqualTo(expected);
    assertThat(find.reversed().limit(size).stream())
        .isEqualTo(Lists.reverse(expected).subList(0, size));
  }

  private static <N extends Number & Comparable<N>> Totals totals(
      List<Place> members, Function<Place, N> column) {
    List<N> values = members.stream().map(column).filter(Objects::nonNull).sorted().toList();
    return new Totals(
        members.size(),
        values.size(),
        values.stream()
            .map(value -> new BigDecimal(value.toString()))
            .reduce(BigDecimal.ZERO, BigDecimal::add),
        Iterables.getFirst(values, null),
        Iterables.getLast(values, null));
  }

  @CanIgnoreReturnValue
  private List<Place> check(Find<Place> find, Predicate<Place> test) {
    List<Place> expected = places.stream().filter(test).toList();
    List<Place> found = find.list();
    matches += expected.size();
    assertThat(found.stream().sorted(Comparator.comparing(Place::id)).toList())
        .isEqualTo(expected.stream().sorted(Comparator.comparing(Place::id)).toList());
    if (found.size() > MAX_PAGED) {
      return found;
    }
    int size = 1 + found.size() / random.nextInt(2, 5);
    switch (random.nextInt(4)) {
      case 0 -> assertThat(Pages.all(find, size)).isEqualTo(found);
      case 1 -> assertThat(Pages.allGoingBack(find, size)).isEqualTo(found);
      case 2 -> assertThat(Published.all(find.publisher(), size)).isEqualTo(found);
      default -> assertThat(find.count()).isEqualTo(found.size());
    }
    return found;
  }

  private Place some(Predicate<Place> test) {
    return Stream.generate(() -> Criterion.pick(places, random))
        .filter(test)
        .findFirst()
        .orElseThrow();
  }

  private static Condition inCountryOf(Place some) {
    return where("country").is(some.country());
  }

  private static Predicate<Place> sharesCountry(Place some) {
    return place -> place.country().equals(some.country());
  }
}
