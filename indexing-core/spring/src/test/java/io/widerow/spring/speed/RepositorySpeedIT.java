package io.widerow.spring.speed;

import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.spring.Applications;
import io.widerow.spring.WiderowIndex;
import io.widerow.testkit.CassandraExtension;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.data.annotation.Id;
import org.springframework.data.cassandra.core.CassandraOperations;
import org.springframework.data.cassandra.core.CassandraTemplate;
import org.springframework.data.cassandra.core.cql.PrimaryKeyType;
import org.springframework.data.cassandra.core.mapping.PrimaryKeyColumn;
import org.springframework.data.cassandra.core.mapping.Table;
import org.springframework.data.cassandra.repository.CassandraRepository;
import org.springframework.data.cassandra.repository.MapIdCassandraRepository;
import org.springframework.data.cassandra.repository.config.EnableCassandraRepositories;

/**
 * Prints the speed of repository calls as ratios to the same work done in other ways. It checks
 * that the ways agree, and asserts no time.
 */
@Tag("soak")
class RepositorySpeedIT {
  @RegisterExtension static final CassandraExtension cassandra = new CassandraExtension();

  private static final int ROUNDS = Integer.getInteger("rounds", 7);
  private static final int CALLS = Integer.getInteger("calls", 2000);
  private static final int THREADS = 16;
  private static final int SHELVES = 50;
  private static final int ITEMS = 2000;

  @EnableAutoConfiguration
  @EnableCassandraRepositories(considerNestedRepositories = true)
  static class Application {}

  @Table("items")
  @WiderowIndex(name = "by_shelf", partitionBy = "shelf", orderBy = "price", coveringAll = true)
  record Item(@Id int id, int shelf, int price, String name) {}

  /** The table that an application would keep by hand for the same query. */
  @Table("shelved")
  record Shelved(
      @PrimaryKeyColumn(type = PrimaryKeyType.PARTITIONED) int shelf,
      @PrimaryKeyColumn(ordinal = 1) int price,
      @PrimaryKeyColumn(ordinal = 2) int id,
      String name) {}

  interface Items extends CassandraRepository<Item, Integer> {
    List<Item> findTop20ByShelfOrderByPrice(int shelf);
  }

  interface Shelves extends MapIdCassandraRepository<Shelved> {
    List<Shelved> findTop20ByShelfOrderByPrice(int shelf);
  }

  @Test
  void comparesARepositoryWithIndexedTableAndPlainSpringData() throws Exception {
    try (var application =
            Applications.start(
                cassandra,
                List.of(Application.class),
                "spring.cassandra.request.consistency=quorum");
        IndexedTable<Item> table =
            Widerow.on(application.getBean(CqlSession.class))
                .table(cassandra.keyspace(), "items", Item.class)
                .open()) {
      Items items = application.getBean(Items.class);
      Shelves shelves = application.getBean(Shelves.class);
      CassandraOperations wrapped = application.getBean(CassandraOperations.class);
      CassandraOperations plain =
          new CassandraTemplate(cassandra.session(), wrapped.getConverter());
      table.saveAll(IntStream.range(0, ITEMS).mapToObj(RepositorySpeedIT::item));
      IntStream.range(0, ITEMS).forEach(n -> shelves.save(shelved(n)));
      table.flush();

      assertThat(items.findTop20ByShelfOrderByPrice(1))
          .hasSize(20)
          .isEqualTo(cheapest(table, 1))
          .map(Item::id)
          .isEqualTo(shelves.findTop20ByShelfOrderByPrice(1).stream().map(Shelved::id).toList());

      IntConsumer query = n -> items.findTop20ByShelfOrderByPrice(n % SHELVES);
      compare("query of 20 / IndexedTable", query, n -> cheapest(table, n % SHELVES), table);
      compare(
          "query of 20 / plain Spring Data on a table kept by hand",
          query,
          n -> shelves.findTop20ByShelfOrderByPrice(n % SHELVES),
          table);
      AtomicInteger saves = new AtomicInteger(ITEMS);
      IntConsumer save = n -> items.save(item(saves.getAndIncrement()));
      compare("save / IndexedTable", save, n -> table.save(item(saves.getAndIncrement())), table);
      compare("save / plain Spring Data with no index", save, n -> plain.insert(shelved(n)), table);
      compare(
          "save to a table with no index / plain Spring Data",
          n -> wrapped.insert(shelved(n)),
          n -> plain.insert(shelved(n)),
          table);

      assertThat(table.maintenance().verify().isClean()).isTrue();
    }
  }

  private static List<Item> cheapest(IndexedTable<Item> table, int shelf) {
    return table.find(where("shelf").is(shelf)).orderBy("price").limit(20).list();
  }

  /** Each pass over the ids gives every item another key. */
  private static Item item(int n) {
    return new Item(n % ITEMS, (n + n / ITEMS) % SHELVES, n, "item " + n);
  }

  private static Shelved shelved(int n) {
    Item item = item(n % ITEMS);
    return new Shelved(item.shelf(), item.price(), item.id(), item.name());
  }

  /** The two take turns to go first, after two rounds that warm them up. */
  private static void compare(
      String name, IntConsumer ours, IntConsumer other, IndexedTable<?> table) throws Exception {
    List<Double> ratios = new ArrayList<>();
    for (int round = -2; round < ROUNDS; round++) {
      boolean oursFirst = round % 2 == 0;
      double first = nanos(oursFirst ? ours : other, table);
      double second = nanos(oursFirst ? other : ours, table);
      if (round >= 0) {
        ratios.add(oursFirst ? second / first : first / second);
      }
    }
    Collections.sort(ratios);
    System.out.printf(
        "speed: %-58s %.2f (%.2f to %.2f)%n",
        name, ratios.get(ROUNDS / 2), ratios.get(0), ratios.get(ROUNDS - 1));
  }

  private static long nanos(IntConsumer call, IndexedTable<?> table) throws Exception {
    List<Callable<Object>> calls =
        IntStream.range(0, CALLS).mapToObj(n -> Executors.callable(() -> call.accept(n))).toList();
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      long start = System.nanoTime();
      for (Future<Object> result : threads.invokeAll(calls)) {
        result.get();
      }
      table.flush();
      return System.nanoTime() - start;
    } finally {
      threads.shutdownNow();
    }
  }
}
