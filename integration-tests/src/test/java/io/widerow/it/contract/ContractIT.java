package io.widerow.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.config.Options;
import io.widerow.entity.EntityRow;
import io.widerow.it.support.BorrowedSession;
import io.widerow.it.support.Pages;
import io.widerow.it.support.Published;
import io.widerow.it.support.TestKeyspace;
import io.widerow.it.support.ThreeTables;
import io.widerow.query.Explanation;
import io.widerow.query.Find;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random writes and queries on every layout and kind of index, against a plain scan. */
class ContractIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  private static final long SEED = Long.getLong("widerow.seed", 1);
  private static final int ROUNDS = 2;
  private static final int WRITES = 60;
  private static final int QUERIES_PER_INDEX = Integer.getInteger("widerow.queries", 4);

  private final Set<String> indexesUsed = new HashSet<>();
  private int matches;
  private Fixture fixture;
  private Random random;

  @BeforeAll
  static void createType() {
    keyspace.ddl(Fixture.ADDRESS);
  }

  static Stream<Fixture> fixtures() {
    return Stream.of(Fixture.values());
  }

  /** The session that the table is opened on. Closing it must leave the shared one open. */
  CqlSession session(Options options) {
    return new BorrowedSession(keyspace.session());
  }

  Writes writes(CqlSession session, Fixture fixture, IndexedTable<Map<String, Object>> table) {
    return new Writes.Direct(table);
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  @SuppressWarnings("unchecked") // A class literal has no type arguments.
  void everyQueryAgreesWithAPlainScan(Fixture chosen) {
    fixture = chosen;
    random = new Random(SEED * 100 + chosen.table().hashCode());
    keyspace.ddl(fixture.createCql());
    List<Fixture.Target> targets = fixture.targets();
    Options options = Options.builder().scanBudget(7).build();
    try (CqlSession session = session(options);
        IndexedTable<Map<String, Object>> table =
            Widerow.on(session, options)
                .table(
                    keyspace.name(),
                    fixture.table(),
                    (Class<Map<String, Object>>) (Class<?>) Map.class)
                .indexes(Lists.transform(targets, Fixture.Target::index))
                .open()) {
      RandomWrites writes =
          new RandomWrites(keyspace, fixture, writes(session, fixture, table), random);
      for (int round = 0; round < ROUNDS; round++) {
        Stream.generate(writes::next).limit(WRITES).toList().forEach(CompletableFuture::join);
        List<Map<String, Object>> rows = scan();
        assertThat(rows).containsExactlyInAnyOrderElementsOf(writes.expected());
        for (int i = 0; i < QUERIES_PER_INDEX * targets.size(); i++) {
          check(table, RandomQuery.of(fixture, targets.get(i % targets.size()), random), rows);
        }
        // The planner may have served all of an index's queries from others.
        for (Fixture.Target target : targets) {
          for (int i = 0; i < 20 && !indexesUsed.contains(target.index().name()); i++) {
            check(table, RandomQuery.of(fixture, target, random), rows);
          }
        }
      }
    }
    assertThat(indexesUsed).hasSameSizeAs(targets);
    assertThat(matches).isGreaterThan(QUERIES_PER_INDEX * targets.size());
    ThreeTables.assertAgree(keyspace, fixture.table());
  }

  private List<Map<String, Object>> scan() {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (Row row : keyspace.session().execute("SELECT * FROM " + fixture.table())) {
      Map<String, Object> columns = new HashMap<>();
      row.getColumnDefinitions()
          .forEach(
              column ->
                  columns.put(column.getName().asInternal(), row.getObject(column.getName())));
      rows.add(RandomWrites.withoutEmpty(columns));
    }
    return rows;
  }

  private void check(
      IndexedTable<Map<String, Object>> table, RandomQuery query, List<Map<String, Object>> rows) {
    try {
      boolean reversed = random.nextBoolean();
      Find<Map<String, Object>> find =
          table.find(reversed ? query.query().reversed() : query.query());
      List<Map<String, Object>> expected = rows.stream().filter(query.criterion().test()).toList();
      List<Map<String, Object>> found = find.list();
      matches += expected.size();
      assertThat(Lists.transform(found, RandomWrites::withoutEmpty))
          .containsExactlyInAnyOrderElementsOf(expected);
      assertThat(reversed ? Lists.reverse(found) : found)
          .isSortedAccordingTo(orderOf(query, find.explain()));
      checkOtherWaysToRead(find, found);
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("With -Dwiderow.seed=" + SEED + ", " + query, e);
    }
  }

  /** As far as it does not depend on which of an entity's several keys was met first. */
  private Comparator<Map<String, Object>> orderOf(RandomQuery query, Explanation plan) {
    indexesUsed.addAll(plan.indexes());
    indexesUsed.remove("primary_key");
    List<Subject> order = new ArrayList<>(query.order());
    if (order.isEmpty() && !query.isUnion() && plan.indexes().contains("primary_key")) {
      order.addAll(fixture.primaryKey());
    } else if (order.isEmpty() && !query.isUnion()) {
      order.addAll(
          Iterables.find(
                  fixture.targets(), target -> target.index().name().equals(plan.indexes().get(0)))
              .parts());
      order.addAll(fixture.primaryKey());
    }
    return Subject.order(order.stream().takeWhile(Subject::isSingle).toList());
  }

  private void checkOtherWaysToRead(
      Find<Map<String, Object>> find, List<Map<String, Object>> found) {
    int size = 1 + random.nextInt(found.size() / 2 + 1);
    assertThat(Pages.all(find, size)).as("in pages of %d", size).isEqualTo(found);
    assertThat(Pages.allGoingBack(find, size)).as("back in pages of %d", size).isEqualTo(found);
    assertThat(Published.all(find.publisher(), size)).isEqualTo(found);
    assertThat(find.count()).isEqualTo(found.size());
    if (random.nextBoolean()) {
      assertThat(find.limit(size).stream().toList()).isEqualTo(found.stream().limit(size).toList());
      assertThat(find.limit(size).count()).isEqualTo(Math.min(size, found.size()));
    } else {
      List<String> columns =
          List.of("id", Criterion.pick(List.of("status", "age", "tags", "note"), random));
      assertThat(find.select(columns.toArray(String[]::new)).stream().map(EntityRow::toMap))
          .containsExactlyInAnyOrderElementsOf(
              Lists.transform(found, row -> Maps.filterKeys(row, columns::contains)));
    }
  }
}
