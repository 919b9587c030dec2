package io.widerow.it.operations;

import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.google.common.collect.Sets;
import io.widerow.IndexedTable;
import io.widerow.TableBuilder;
import io.widerow.Widerow;
import io.widerow.config.Options;
import io.widerow.index.Index;
import io.widerow.it.support.Parallel;
import io.widerow.it.support.TestKeyspace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** A table of people for one test, with the indexes and the plain CQL that the tests share. */
final class People implements AutoCloseable {
  /** Blind. */
  static final Index BY_NAME = Index.named("by_name").on("name").build();

  /** Announced and covering. */
  static final Index BY_CITY =
      Index.named("by_city").partitionBy("city").orderBy("age").coveringAll().build();

  static final List<String> CITIES = List.of("Oslo", "Rome", "Lima", "Pune", "Kyiv");
  static final Options SHORT_LEASE = Options.builder().lease(Duration.ofSeconds(1)).build();

  private static final AtomicInteger TABLES = new AtomicInteger();

  record Person(int id, String name, String city, Integer age) {
    static Person numbered(int id) {
      return new Person(id, "name" + id, CITIES.get(id % CITIES.size()), id % 80);
    }
  }

  final String name = "people" + TABLES.incrementAndGet();
  private final TestKeyspace keyspace;
  private final List<IndexedTable<Person>> opened = new ArrayList<>();

  People(TestKeyspace keyspace) {
    this.keyspace = keyspace;
    create();
  }

  void create() {
    keyspace.ddl("CREATE TABLE " + name + " (id int PRIMARY KEY, name text, city text, age int)");
  }

  String qualified() {
    return keyspace.name() + "." + name;
  }

  TableBuilder<Person> builder(CqlSession session, Options options) {
    return Widerow.on(session, options).table(keyspace.name(), name, Person.class);
  }

  IndexedTable<Person> open(Index... indexes) {
    return open(SHORT_LEASE, indexes);
  }

  IndexedTable<Person> open(Options options, Index... indexes) {
    IndexedTable<Person> table = builder(keyspace.session(), options).indexes(indexes).open();
    opened.add(table);
    return table;
  }

  /** Opens the table and fills it with people numbered from 0. */
  IndexedTable<Person> fill(int count, Index... indexes) {
    IndexedTable<Person> table = open(indexes);
    table.saveAll(IntStream.range(0, count).mapToObj(Person::numbered));
    table.flush();
    return table;
  }

  /** Plain CQL, in which {@code $t} is the table's name and so starts those of its helpers. */
  List<Row> cql(String statement, Object... values) {
    return keyspace
        .session()
        .execute(
            SimpleStatement.newInstance(statement.replace("$t", name), values)
                .setConsistencyLevel(ConsistencyLevel.LOCAL_QUORUM)
                .setPageSize(200))
        .all();
  }

  /** The names of this table and its helpers. */
  List<String> tables() {
    return cql(
            "SELECT table_name FROM system_schema.tables WHERE keyspace_name = ?", keyspace.name())
        .stream()
        .map(row -> row.getString(0))
        .filter(table -> table.equals(name) || table.startsWith(name + "_"))
        .toList();
  }

  List<Person> scan() {
    return cql("SELECT id, name, city, age FROM $t").stream()
        .map(
            row ->
                new Person(
                    row.getInt(0), row.getString(1), row.getString(2), row.get(3, Integer.class)))
        .toList();
  }

  void assertByNameEqualsScan(IndexedTable<Person> table) {
    assertSame(
        table.find(where("name").isNotNull()).list(),
        scan().stream().filter(person -> person.name() != null).toList());
  }

  void assertByCityEqualsScan(IndexedTable<Person> table) {
    List<Person> all = scan();
    for (String city : CITIES) {
      assertSame(
          table.find(where("city").is(city)).list(),
          all.stream().filter(person -> city.equals(person.city())).toList());
    }
  }

  private static void assertSame(List<Person> found, List<Person> scanned) {
    assertThat(Sets.symmetricDifference(Set.copyOf(found), Set.copyOf(scanned))).isEmpty();
    assertThat(found.size()).isEqualTo(scanned.size());
  }

  @Override
  public void close() {
    opened.forEach(IndexedTable::close);
    // Every later change of the schema would be slower for each table left.
    Parallel.await(
        tables().stream()
            .map(
                table ->
                    keyspace.session().executeAsync("DROP TABLE " + table).toCompletableFuture())
            .toList());
  }
}
