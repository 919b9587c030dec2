package io.widerow.compare;

import static com.google.common.base.Preconditions.checkArgument;
import static io.widerow.query.Condition.where;
import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.google.common.collect.Lists;
import com.google.common.geometry.S2LatLng;
import io.widerow.Widerow;
import io.widerow.entity.EntityRow;
import io.widerow.index.Index;
import io.widerow.index.KeyPart;
import io.widerow.internal.cql.Shapes;
import io.widerow.query.Condition;
import io.widerow.query.Query;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Answers "this library or a native index?" for a table, on its own cluster. The table is only
 * read: a sample is copied into a scratch keyspace, which is dropped afterwards, also on failure.
 * Not thread-safe. It loads the cluster as hard as {@link Pace} says, so keep it from busy hours.
 */
public final class Comparison {
  /** The most rows that a sample may have. */
  public static final int MAX_SAMPLE = 1_000_000;

  private static final int LOOKED_UP_METRES = 1000;
  private static final int LOOKED_UP_VALUES = 1000;

  /** A named query, whose variants may depend on the sample. */
  record Question(
      String name, int limit, @Nullable String totalled, Function<Sample, List<Query>> variants) {}

  final CqlSession session;
  final String keyspace;
  final String table;
  final List<Index> indexes = new ArrayList<>();
  final List<Question> questions = new ArrayList<>();
  Set<Contender> contenders = EnumSet.allOf(Contender.class);
  int sampleSize = 20_000;
  Pace pace = Pace.DEFAULT;
  @Nullable Storage storage;
  Consumer<String> progress = step -> {};

  private Comparison(CqlSession session, String keyspace, String table) {
    this.session = requireNonNull(session, "session");
    this.keyspace = keyspace;
    this.table = table;
  }

  /**
   * Starts a comparison. Nothing is sent to the cluster before {@link #run}.
   *
   * @param session its user must be allowed to read the table and to create a keyspace
   * @param keyspace the table's keyspace
   * @param table the table to sample
   * @return a comparison with no index and no query yet
   */
  public static Comparison of(CqlSession session, String keyspace, String table) {
    return new Comparison(session, keyspace, table);
  }

  /**
   * Adds indexes for Widerow. Each other contender gets the nearest thing that it can have.
   *
   * @param definitions the indexes
   * @return this comparison
   */
  public Comparison indexes(Index... definitions) {
    indexes.addAll(List.of(definitions));
    return this;
  }

  /**
   * Adds a query. With one set of values it keeps one partition hot, so prefer several variants.
   *
   * @param name what the report calls it
   * @param query the query
   * @param limit the most rows in an answer, from 1 to {@link #MAX_SAMPLE}
   * @return this comparison
   * @throws IllegalArgumentException if the limit is out of range
   */
  public Comparison query(String name, Query query, int limit) {
    return query(name, List.of(query), limit);
  }

  /**
   * Adds a query with several sets of values, asked in turn so that no single partition stays hot.
   *
   * @param name what the report calls it
   * @param variants at least one
   * @param limit the most rows in an answer, from 1 to {@link #MAX_SAMPLE}
   * @return this comparison
   * @throws IllegalArgumentException if there is no variant, or the limit is out of range
   */
  public Comparison query(String name, List<Query> variants, int limit) {
    return ask(new Question(name, limit, null, given(name, variants)));
  }

  /**
   * Adds a query for equality on a column, with the values of random rows of the sample.
   *
   * @param column a column, or a dotted path into a UDT
   * @param limit the most rows in an answer, from 1 to {@link #MAX_SAMPLE}
   * @param order the order of each answer, if any
   * @return this comparison
   * @throws IllegalArgumentException if the limit is out of range
   */
  public Comparison lookups(String column, int limit, KeyPart... order) {
    return lookups(KeyPart.asc(column), limit, order);
  }

  /**
   * Adds a query for equality on a key part, such as a text that ignores case, or an element of a
   * collection. The values are those of random rows of the sample. Substrings are searched for a
   * whole text, and points within a kilometre.
   *
   * @param part what to look up
   * @param limit the most rows in an answer, from 1 to {@link #MAX_SAMPLE}
   * @param order the order of each answer, if any
   * @return this comparison
   * @throws IllegalArgumentException if the limit is out of range
   */
  public Comparison lookups(KeyPart part, int limit, KeyPart... order) {
    return ask(
        new Question(
            "by " + part.path(),
            limit,
            null,
            sample ->
                Lists.transform(
                    sample.someValues(part, LOOKED_UP_VALUES),
                    value -> Query.of(equalTo(part, value)).orderBy(order))));
  }

  /**
   * Adds a query that asks only for the number of its matches.
   *
   * @param name what the report calls it
   * @param variants the query with several sets of values, which are asked in turn; at least one
   * @return this comparison
   */
  public Comparison count(String name, List<Query> variants) {
    questions.add(new Question(name, Search.COUNT, null, given(name, variants)));
    return this;
  }

  /**
   * Adds a query that asks only for the count, sum, least and greatest of a column.
   *
   * @param name what the report calls it
   * @param variants the query with several sets of values, which are asked in turn; at least one
   * @param column a numeric column
   * @return this comparison
   */
  public Comparison totals(String name, List<Query> variants, String column) {
    questions.add(
        new Question(name, Search.COUNT, requireNonNull(column, "column"), given(name, variants)));
    return this;
  }

  private static Function<Sample, List<Query>> given(String name, List<Query> variants) {
    checkArgument(!variants.isEmpty(), "Query %s has no variant", name);
    List<Query> copy = List.copyOf(variants);
    return sample -> copy;
  }

  /** A plain column is named as such, so that its index decides whether case matters. */
  private static Condition equalTo(KeyPart part, Object value) {
    if (value instanceof S2LatLng place) {
      return where(part).within(place.latDegrees(), place.lngDegrees(), LOOKED_UP_METRES);
    } else if (part.selector() == KeyPart.Selector.SUBSTRINGS) {
      return where(part).containsText((String) value);
    }
    return (part.equals(KeyPart.asc(part.path())) ? where(part.path()) : where(part)).is(value);
  }

  private Comparison ask(Question question) {
    checkArgument(
        question.limit() >= 1 && question.limit() <= MAX_SAMPLE,
        "The limit of %s must be from 1 to %s, not %s",
        question.name(),
        MAX_SAMPLE,
        question.limit());
    questions.add(question);
    return this;
  }

  /**
   * Chooses whom Widerow is compared with; by default, every contender.
   *
   * @param opponents the other contenders
   * @return this comparison
   */
  public Comparison against(Contender... opponents) {
    contenders = EnumSet.of(Contender.WIDEROW, opponents);
    return this;
  }

  /**
   * Sets how many rows are copied; by default 20,000. They are the first in token order, and are
   * held in memory.
   *
   * @param rows from 1 to {@link #MAX_SAMPLE}
   * @return this comparison
   * @throws IllegalArgumentException for any other number
   */
  public Comparison sample(int rows) {
    checkArgument(
        rows >= 1 && rows <= MAX_SAMPLE,
        "A sample has from 1 to %s rows, not %s",
        MAX_SAMPLE,
        rows);
    sampleSize = rows;
    return this;
  }

  /**
   * Sets the concurrency and the rounds; by default {@link Pace#DEFAULT}.
   *
   * @param chosen the pace
   * @return this comparison
   */
  public Comparison pace(Pace chosen) {
    pace = requireNonNull(chosen);
    return this;
  }

  /**
   * Lets the comparison flush and measure tables. Without it no size is known, and the report says
   * so.
   *
   * @param servers access to the servers' files
   * @return this comparison
   */
  public Comparison storage(Storage servers) {
    storage = requireNonNull(servers);
    return this;
  }

  /**
   * Reports each step as it starts.
   *
   * @param listener called on the thread of {@link #run}
   * @return this comparison
   */
  public Comparison progress(Consumer<String> listener) {
    progress = requireNonNull(listener);
    return this;
  }

  /**
   * Runs the comparison. Blocks for the load, and then for a warm-up and the rounds of each
   * contender in each trial.
   *
   * @return the results
   * @throws IllegalArgumentException if no index or no query was added
   * @throws io.widerow.error.WiderowException if the table is missing or empty, or an index or a
   *     query does not fit it
   */
  public Report run() {
    checkArgument(
        !indexes.isEmpty() && !questions.isEmpty(), "A comparison needs an index and a query");
    TableMetadata source = Shapes.find(session, keyspace, table);
    // Refuses what does not fit before anything is created.
    Widerow.on(session).table(keyspace, table, EntityRow.class).indexes(indexes).schemaCql();
    try (ScratchKeyspace scratch = ScratchKeyspace.like(session, source)) {
      progress.accept("Sampling into the scratch keyspace " + scratch.keyspace());
      return new ComparisonRun(this, scratch, Sample.read(scratch, source, sampleSize)).run();
    }
  }
}
