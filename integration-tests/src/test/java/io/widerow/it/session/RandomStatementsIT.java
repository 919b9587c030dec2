package io.widerow.it.session;

import static io.widerow.query.Condition.where;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.data.UdtValue;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.widerow.IndexedTable;
import io.widerow.TableBuilder;
import io.widerow.Widerow;
import io.widerow.entity.EntityRow;
import io.widerow.index.Index;
import io.widerow.index.KeyPart;
import io.widerow.it.support.BorrowedSession;
import io.widerow.it.support.TestClusters;
import io.widerow.it.support.TestKeyspace;
import io.widerow.it.support.ThreeTables;
import io.widerow.query.Condition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Sends random statements through the wrapper, and straight to a twin table. Both must end the same
 * way and leave the same rows. The indexes are queried as soon as Cassandra has acknowledged the
 * statement, before any clean-up could put a row that the wrapper failed to foresee.
 */
class RandomStatementsIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  private static final long SEED = Long.getLong("widerow.seed", 1);
  private static final int STATEMENTS =
      Integer.getInteger("widerow.statements", TestClusters.SOAK ? 20_000 : 300);
  private static final List<String> SCALARS =
      List.of(
          "text",
          "ascii",
          "tinyint",
          "smallint",
          "int",
          "bigint",
          "varint",
          "decimal",
          "float",
          "double",
          "boolean",
          "uuid",
          "timeuuid",
          "blob",
          "inet",
          "date",
          "time",
          "timestamp");
  private static final String OTHERS =
      """
      "Quoted Name" text, pair tuple<int, text>, sorted frozen<set<text>>, nested frozen<map<text, list<int>>>,
      home frozen<place>, work place, tags set<text>, marks list<int>, scores map<text, int>,
      times set<timestamp>, shared int static, note text, spare set<int>, key map<int, frozen<place>>""";

  private final List<Index> indexes = new ArrayList<>();
  private final Map<String, Function<Row, Stream<Condition>>> conditions = new LinkedHashMap<>();
  private IndexedTable<EntityRow> reader;
  private Map<List<Object>, Row> rows = Map.of();
  private int queries;

  @Test
  void randomStatementsDoWhatTheyDoWithoutTheWrapperAndAreFoundAtOnce() {
    createTables();
    TableMetadata table =
        keyspace
            .session()
            .getMetadata()
            .getKeyspace(keyspace.name())
            .orElseThrow()
            .getTable("twin")
            .orElseThrow();
    Random random = new Random(SEED);
    BorrowedSession borrowed = new BorrowedSession(keyspace.session());
    borrowed.sendThrough(this::sendAndQuery);
    int accepted = 0;
    try (CqlSession wrapper = Widerow.on(borrowed).session(keyspace.name())) {
      for (int i = 0; i < STATEMENTS; i++) {
        long now = System.currentTimeMillis() * 1000;
        RandomStatement statement = new RandomStatement(random, table, now);
        try {
          String expected = outcome(keyspace.session(), statement, "twin", now);
          assertThat(outcome(wrapper, statement, "indexed", now)).isEqualTo(expected);
          assertThat(contents("indexed")).isEqualTo(contents("twin"));
          accepted += expected.startsWith("applied") ? 1 : 0;
        } catch (AssertionError | RuntimeException e) {
          throw new AssertionError(
              "With -Dwiderow.seed=" + SEED + ", statement " + i + ": " + statement, e);
        }
      }
    } finally {
      reader.close();
    }
    assertThat(accepted).isGreaterThan(STATEMENTS * 3 / 4);
    assertThat(queries).isGreaterThan(STATEMENTS);
    ThreeTables.assertAgree(keyspace, "indexed");
  }

  private void createTables() {
    String columns =
        SCALARS.stream().map(type -> "c_" + type + " " + type).collect(joining(", "))
            + ", "
            + OTHERS;
    keyspace.ddl("CREATE TYPE place (city text, \"Zip\" int, since date)");
    for (String name : List.of("indexed", "twin")) {
      keyspace.ddl(
          "CREATE TABLE "
              + name
              + " (p int, c int, d int, "
              + columns
              + ", PRIMARY KEY (p, c, d)) WITH CLUSTERING ORDER BY (c ASC, d DESC)");
    }
    Stream.concat(
            SCALARS.stream().map(type -> "c_" + type),
            Stream.of("Quoted Name", "pair", "sorted", "nested", "home"))
        .forEach(
            column ->
                index(KeyPart.asc(column), (Object value) -> Stream.of(where(column).is(value))));
    for (String column : List.of("tags", "marks", "times")) {
      index(
          KeyPart.elements(column),
          (Collection<?> elements) -> elements.stream().map(where(column)::contains));
    }
    index(
        KeyPart.entries("scores"),
        (Map<?, ?> map) ->
            map.entrySet().stream()
                .map(entry -> where("scores").containsEntry(entry.getKey(), entry.getValue())));
    index(
        KeyPart.asc("work.city"),
        (UdtValue place) -> Stream.ofNullable(place.getString(0)).map(where("work.city")::is));
    indexes.add(
        Index.named("covering").dynamic().on("d", "c_int").covering("note", "spare").build());
    TableBuilder<EntityRow> builder =
        Widerow.on(keyspace.session()).table(keyspace.name(), "indexed", EntityRow.class);
    builder.indexes(indexes).open().close();
    reader =
        Widerow.on(keyspace.session())
            .table(keyspace.name(), "indexed", EntityRow.class)
            .openReadOnly();
  }

  @SuppressWarnings("unchecked") // Each caller knows its column's type.
  private <V> void index(KeyPart part, Function<V, Stream<Condition>> matching) {
    String column = Splitter.on('.').splitToList(part.path()).get(0);
    indexes.add(Index.named("i" + indexes.size()).dynamic().on(part).build());
    conditions.put(
        column,
        row ->
            row.isNull(CqlIdentifier.fromInternal(column))
                ? Stream.of()
                : matching.apply((V) row.getObject(CqlIdentifier.fromInternal(column))));
  }

  private static String outcome(
      CqlSession session, RandomStatement statement, String table, long timestamp) {
    try {
      ResultSet result = session.execute(statement.on(table, session, timestamp));
      return "applied "
          + result.wasApplied()
          + Lists.transform(result.all(), Row::getFormattedContents);
    } catch (QueryValidationException e) {
      return e.getClass().getSimpleName();
    }
  }

  /** The library sets no timestamp on its own statements, so one that has it is the test's. */
  private CompletionStage<AsyncResultSet> sendAndQuery(Statement<?> statement) {
    CompletionStage<AsyncResultSet> sent = keyspace.session().executeAsync(statement);
    return statement.getQueryTimestamp() == Statement.NO_DEFAULT_TIMESTAMP
        ? sent
        : sent.thenApplyAsync(
            result -> {
              queryChangedValues();
              return result;
            });
  }

  private void queryChangedValues() {
    Map<List<Object>, Row> before = rows;
    rows =
        Maps.uniqueIndex(
            keyspace.session().execute("SELECT * FROM indexed").all().stream()
                .filter(row -> !row.isNull("d"))
                .toList(),
            row -> List.of(row.getInt("p"), row.getInt("c"), row.getInt("d")));
    rows.forEach(
        (key, row) ->
            conditions.forEach(
                (column, matching) -> {
                  CqlIdentifier name = CqlIdentifier.fromInternal(column);
                  if (!before.containsKey(key)
                      || !Objects.equals(
                          before.get(key).getBytesUnsafe(name), row.getBytesUnsafe(name))) {
                    matching.apply(row).forEach(condition -> assertFinds(condition, key));
                  }
                }));
    assertThat(
            reader.find(where("d").atLeast(0)).select("p", "c", "d", "note", "spare").stream()
                .map(row -> row.toMap().values().toString()))
        .containsExactlyInAnyOrderElementsOf(
            rows.values().stream()
                .map(
                    row ->
                        Stream.of("p", "c", "d", "note", "spare")
                            .map(row::getObject)
                            .toList()
                            .toString())
                .toList());
  }

  private void assertFinds(Condition condition, List<Object> key) {
    queries++;
    assertThat(
            reader.find(condition).select("p", "c", "d").stream()
                .map(row -> List.copyOf(row.toMap().values())))
        .as("%s", condition)
        .contains(key);
  }

  private static List<String> contents(String table) {
    return Lists.transform(
        keyspace.session().execute("SELECT JSON * FROM " + table).all(), row -> row.getString(0));
  }
}
