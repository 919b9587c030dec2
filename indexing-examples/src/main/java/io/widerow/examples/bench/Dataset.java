package io.widerow.examples.bench;

import static com.google.common.base.Preconditions.checkArgument;
import static io.widerow.query.Condition.where;
import static java.util.stream.Collectors.joining;

import io.widerow.examples.cities.CitiesFile;
import io.widerow.examples.cities.City;
import io.widerow.query.Condition;
import io.widerow.query.Query;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The rows that are read, and a tenth as many again that are written. Those have ids and values of
 * their own, so no write changes a query's answer, and loaded tables can be used again.
 */
public final class Dataset {
  private static final int LETTERS = 20;
  private static final int WORDS = 200;
  private static final int SCORES = 1_000_000_000;
  private static final int VARIANTS = 2000;

  private final String name;
  private final List<Member> members;
  private final int rewrites;
  private final int categories;
  private final long[] scores;

  private Dataset(String name, List<Member> members, int rewrites) {
    checkArgument(!members.isEmpty(), "There are no rows to load");
    this.name = name;
    this.members = members;
    this.rewrites = rewrites;
    categories = (int) members.stream().map(Member::category).distinct().count();
    scores = members.stream().mapToLong(Member::score).sorted().toArray();
  }

  /** Always the same rows. If skewed, the n-th category is about 1/n as common as the first. */
  public static Dataset generated(int rows, int categories, boolean skewed) {
    RandomGenerator random = new SplittableRandom(1);
    return new Dataset(
        (skewed ? "skewed_" : "uniform_") + categories + "_" + rows,
        LongStream.range(0, rows)
            .mapToObj(
                id ->
                    new Member(
                        id,
                        "c"
                            + (skewed
                                ? (int) Math.pow(categories + 1, random.nextDouble()) - 1
                                : random.nextInt(categories)),
                        letters('a', random) + id,
                        note(random),
                        random.nextInt(SCORES)))
            .toList(),
        0);
  }

  /** The country is the category and the population the score. */
  public static Dataset ofCities(Path file, int most) {
    try (Stream<City> cities = CitiesFile.read(file)) {
      List<Member> members =
          cities
              .filter(city -> city.id() >= 0)
              .limit(most)
              .map(
                  city ->
                      new Member(
                          city.id(),
                          "c" + city.country(),
                          city.name() + " #" + city.id(),
                          city.kind() + " " + city.admin() + " " + city.location(),
                          Math.max(0, Objects.requireNonNullElse(city.population(), 0L))))
              .collect(
                  Collectors.toMap(
                      Member::id, member -> member, (earlier, later) -> later, LinkedHashMap::new))
              .values()
              .stream()
              .toList();
      return new Dataset("cities_%08x".formatted(members.hashCode()), members, 0);
    }
  }

  /**
   * The same rows, which get their values only after this many rewrites of every indexed column.
   */
  public Dataset afterRewrites(int times) {
    return times == 0 ? this : new Dataset(name + "_r" + times, members, times);
  }

  int rewrites() {
    return rewrites;
  }

  /** The same for the same rows, and fit for a keyspace's name. */
  String name() {
    return name;
  }

  List<Member> members() {
    return members;
  }

  /**
   * The shops after a number of rewrites. They are a third as many as the members, since each has
   * about three times as many index rows.
   */
  List<Shop> shops(int pass) {
    return Shop.generated(Math.max(1, members.size() / 3), pass);
  }

  /** Every n-th row, so the values are spread as before. */
  Dataset thinned(int factor) {
    return new Dataset(
        name + "_" + factor,
        IntStream.range(0, members.size())
            .filter(i -> i % factor == 0)
            .mapToObj(members::get)
            .toList(),
        rewrites);
  }

  /**
   * The table after so many of its {@link #rewrites}. Until the last, rows borrow others' values.
   */
  List<Member> everyRow(int rewritten) {
    RandomGenerator random = new SplittableRandom(2 + 1000L * rewritten);
    return Stream.concat(
            members.stream()
                .map(member -> rewritten == rewrites ? member : earlier(member, random)),
            LongStream.range(0, writable()).mapToObj(i -> written(-1 - i, random)))
        .toList();
  }

  /** A loaded row with new values. Turns go round the rows, so that writers do not race. */
  Member rewritten(long turn) {
    return written(-1 - turn % writable(), ThreadLocalRandom.current());
  }

  Member fresh() {
    RandomGenerator random = ThreadLocalRandom.current();
    return written(random.nextLong(Long.MIN_VALUE, Integer.MIN_VALUE), random);
  }

  /** Queries for the values of random rows, so common values are asked for more often. */
  List<Query> queries(BiFunction<Member, RandomGenerator, Query> query) {
    RandomGenerator random = new SplittableRandom(3);
    return Stream.generate(() -> query.apply(members.get(random.nextInt(members.size())), random))
        .limit(VARIANTS)
        .toList();
  }

  /** A random range that holds this share of the rows. */
  Condition scoreRange(double share, RandomGenerator random) {
    int width = (int) (scores.length * share);
    int start = random.nextInt(scores.length - width);
    return where("score").betweenInclusive(scores[start], scores[start + width]);
  }

  private Member earlier(Member member, RandomGenerator random) {
    Member other = members.get(random.nextInt(members.size()));
    return new Member(
        member.id(),
        other.category(),
        other.name() + "~" + member.id(),
        other.note(),
        other.score());
  }

  private int writable() {
    return Math.max(1000, members.size() / 10);
  }

  private Member written(long id, RandomGenerator random) {
    return new Member(
        id,
        "w" + random.nextInt(categories),
        letters('α', random) + id,
        members.get(random.nextInt(members.size())).note(),
        -1L - random.nextInt(SCORES));
  }

  private static String letters(char first, RandomGenerator random) {
    return new String(random.ints(8, first, first + LETTERS).toArray(), 0, 8);
  }

  private static String note(RandomGenerator random) {
    return random.ints(8, 0, WORDS).mapToObj(word -> "word" + word).collect(joining(" "));
  }
}
