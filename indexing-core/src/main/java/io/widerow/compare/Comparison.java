package io.widerow.compare;

import static com.google.common.base.Preconditions.checkArgument;
import static io.widerow.query.Condition.where;
import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.google.common.collect.Lists;
import io.widerow.Widerow;
import io.widerow.compare.internal.Scratch;
import io.widerow.entity.EntityRow;
import io.widerow.index.Index;
import io.widerow.index.KeyPart;
import io.widerow.internal.cql.Shapes;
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
  public static final int MAX_SAMPLE = 1_000_000;

  private static final int LOOKED_UP_VALUES = 1000;

  /** A named query, whose variants may depend on the sample. */
  record Question(String name, int limit, Function<Sample, List<Query>> variants) {}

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

  /** The session's user must be allowed to read the table and to create a keyspace. */
  public static Comparison of(CqlSession session, String keyspace, String table) {
    return new Comparison(session, keyspace, table);
  }

  /** Widerow's indexes. Each other contender gets the nearest thing that it can have. */
  public Comparison indexes(Index... definitions) {
    indexes.addAll(List.of(definitions));
    return this;
  }

  public Comparison query(String name, Query query, int limit) {
    return query(name, List.of(query), limit);
  }

  /** One query with several sets of values, asked in turn so that no single partition stays hot. */
  public Comparison query(String name, List<Query> variants, int limit) {
    checkArgument(!variants.isEmpty(), "Query %s has no variant", name);
    List<Query> copy = List.copyOf(variants);
    return ask(new Question(name, limit, sample -> copy));
  }

  /** Equality on a column, with the values of random rows of the sample. */
  public Comparison lookups(String column, int limit, KeyPart... order) {
    return ask(
        new Question(
            "by " + column,
            limit,
            sample ->
                Lists.transform(
                    sample.someValues(column, LOOKED_UP_VALUES),
                    value -> Query.of(where(column).is(value)).orderBy(order))));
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

  /** Widerow's opponents; by default, all. */
  public Comparison against(Contender... opponents) {
    contenders = EnumSet.of(Contender.WIDEROW, opponents);
    return this;
  }

  /** The first rows in token order, which are held in memory; by default 20,000. */
  public Comparison sample(int rows) {
    checkArgument(
        rows >= 1 && rows <= MAX_SAMPLE,
        "A sample has from 1 to %s rows, not %s",
        MAX_SAMPLE,
        rows);
    sampleSize = rows;
    return this;
  }

  public Comparison pace(Pace chosen) {
    pace = requireNonNull(chosen);
    return this;
  }

  /** Without it nothing is flushed and no size is known, and the report says so. */
  public Comparison storage(Storage servers) {
    storage = requireNonNull(servers);
    return this;
  }

  /** Hears each step as it starts. */
  public Comparison progress(Consumer<String> listener) {
    progress = requireNonNull(listener);
    return this;
  }

  /**
   * Blocks for the load, and then for a warm-up and the rounds of each contender in each trial.
   *
   * @throws io.widerow.error.WiderowException if the table is missing or empty, or an index or a
   *     query does not fit it
   */
  public Report run() {
    checkArgument(
        !indexes.isEmpty() && !questions.isEmpty(), "A comparison needs an index and a query");
    TableMetadata source = Shapes.find(session, keyspace, table);
    // Refuses what does not fit before anything is created.
    Widerow.on(session).table(keyspace, table, EntityRow.class).indexes(indexes).schemaCql();
    try (Scratch scratch = Scratch.like(session, source)) {
      progress.accept("Sampling into the scratch keyspace " + scratch.keyspace());
      return new Contest(this, scratch, Sample.read(scratch, source, sampleSize)).run();
    }
  }
}
