package io.widerow.it.contract;

import static io.widerow.index.KeyPart.asc;
import static io.widerow.index.KeyPart.elements;
import static io.widerow.index.KeyPart.entries;
import static io.widerow.index.KeyPart.keys;
import static io.widerow.index.KeyPart.text;
import static io.widerow.index.KeyPart.words;

import com.datastax.oss.driver.api.core.data.UdtValue;
import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Ordering;
import io.widerow.index.KeyPart;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Something that queries compare, with its meaning in plain Java. It shares no code with the
 * engine's keys.
 *
 * @param reader the values of a row, as the driver gives that row
 * @param samples few enough that queries match, with some that no entity has
 */
record Subject(KeyPart part, Function<Map<String, Object>, Collection<?>> reader, List<?> samples) {
  static final List<String> NAMES =
      List.of(
          "", "a", "Al", "al", "ALI", "ali\0", "alice", "Bo", "bob", "Éva", "éva", "z", "😀x",
          "\uffeex");
  static final List<String> CITIES = List.of("Oslo", "Osaka", "Os", "Rome", "São Paulo", "oslo");
  static final List<Integer> AGES =
      List.of(Integer.MIN_VALUE, -1, 0, 30, 31, 256, Integer.MAX_VALUE);
  static final List<Instant> TIMES =
      Stream.of(
              -86_400_001L,
              -1L,
              0L,
              86_399_999L,
              86_400_000L,
              1_700_000_000_000L,
              1_700_000_000_001L)
          .map(Instant::ofEpochMilli)
          .toList();
  static final List<String> STATES = List.of("open", "done", "held");
  static final List<String> LABELS = List.of("a", "ab", "abc", "b", "red");
  static final List<Integer> SMALL = List.of(-1, 0, 1, 2);
  static final List<String> VOCABULARY = List.of("red", "Red", "reed", "fox", "Foxes", "den");

  static final Subject ID = column("id", IntStream.range(-2, 12).boxed().toList());
  static final Subject ORG = column("org", List.of("acme", "ace", "zeta"));
  static final Subject NAME = column("name", NAMES).with(text("name").ignoreCase());
  static final Subject CITY = column("city", CITIES);
  static final Subject AGE = column("age", AGES);
  static final Subject JOINED = column("joined", TIMES);
  static final Subject STATUS = column("status", STATES);
  static final Subject ZIP =
      of(asc("address.zip"), SMALL, (UdtValue udt) -> present(udt.getObject("zip")));
  static final Subject TAG = of(elements("tags"), LABELS, (Set<?> tags) -> tags);
  static final Subject MARK = of(elements("marks"), SMALL, (List<?> marks) -> marks);
  static final Subject SCORE = of(elements("scores"), SMALL, (Map<?, ?> map) -> map.values());
  static final Subject SCORE_KEY = of(keys("scores"), LABELS, (Map<?, ?> map) -> map.keySet());
  static final Subject SCORE_ENTRY =
      of(
          entries("scores"),
          Lists.<Object>cartesianProduct(LABELS, SMALL),
          (Map<?, ?> map) ->
              map.entrySet().stream().map(e -> List.of(e.getKey(), e.getValue())).toList());
  static final Subject WORD =
      of(
          words("bio"),
          VOCABULARY,
          (String bio) -> Splitter.on(", ").omitEmptyStrings().splitToList(bio));

  static final List<Subject> ALL =
      List.of(
          ID,
          ORG,
          NAME,
          CITY,
          AGE,
          JOINED,
          STATUS,
          ZIP,
          TAG,
          MARK,
          SCORE,
          SCORE_KEY,
          SCORE_ENTRY,
          WORD);

  private static Subject column(String name, List<?> samples) {
    return of(asc(name), samples, Subject::present);
  }

  @SuppressWarnings("unchecked") // Each caller knows its column's type.
  private static <C> Subject of(KeyPart part, List<?> samples, Function<C, Collection<?>> values) {
    String column = Splitter.on('.').splitToList(part.path()).get(0);
    return new Subject(
        part,
        row -> row.get(column) == null ? List.of() : values.apply((C) row.get(column)),
        samples);
  }

  private static Collection<?> present(Object value) {
    return Stream.ofNullable(value).toList();
  }

  private Subject with(KeyPart other) {
    return new Subject(other, reader, samples);
  }

  Subject flipped() {
    return with(
        new KeyPart(
            part.path(), part.selector(), part.ignoresCase(), false, !part.isDescending(), null));
  }

  boolean isSingle() {
    return part.selector() == KeyPart.Selector.VALUE;
  }

  boolean holds(Class<?> type) {
    return type.isInstance(samples.get(0));
  }

  boolean anyValue(Map<String, Object> row, Predicate<Object> test) {
    return reader.apply(row).stream().anyMatch(test);
  }

  String folded(Object text) {
    return part.ignoresCase() ? text.toString().toLowerCase(Locale.ROOT) : text.toString();
  }

  /** Ascending, with text by code point. */
  @SuppressWarnings("unchecked") // Both are values of this subject.
  int compare(Object one, Object other) {
    if (one instanceof String) {
      return Arrays.compare(
          folded(one).codePoints().toArray(), folded(other).codePoints().toArray());
    } else if (one instanceof List<?> entry) {
      return Comparators.lexicographical(this::compare)
          .compare(List.copyOf(entry), List.copyOf((List<?>) other));
    }
    return ((Comparable<Object>) one).compareTo(other);
  }

  /** The order of rows by some single-valued subjects, each in its own direction. */
  static Comparator<Map<String, Object>> order(List<Subject> subjects) {
    return Ordering.compound(Lists.transform(subjects, Subject::order));
  }

  private Comparator<Map<String, Object>> order() {
    Comparator<Map<String, Object>> ascending =
        Comparator.comparing(
            row -> Iterables.<Object>getOnlyElement(reader.apply(row), null),
            Comparator.nullsFirst(this::compare));
    return part.isDescending() ? ascending.reversed() : ascending;
  }
}
