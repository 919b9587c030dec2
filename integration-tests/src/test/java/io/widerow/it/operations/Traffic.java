package io.widerow.it.operations;

import com.datastax.oss.driver.api.core.CqlSession;
import com.google.common.base.Splitter;
import com.google.common.util.concurrent.Uninterruptibles;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.config.Options;
import io.widerow.it.operations.People.Person;
import io.widerow.it.support.Parallel;
import io.widerow.it.support.TestClusters;
import io.widerow.testkit.Addresses;
import io.widerow.testkit.Cluster;
import io.widerow.testkit.ExistingCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** Saves, updates and deletes people at random until it is closed, in a thread or as a process. */
final class Traffic implements AutoCloseable {
  private final AtomicLong writes = new AtomicLong();
  private final CompletableFuture<Void> running;
  private volatile boolean stopping;

  Traffic(IndexedTable<Person> table, int people, long seed, Duration pause) {
    Random random = new Random(seed);
    running =
        CompletableFuture.runAsync(
            () -> {
              while (!stopping) {
                write(table, random.nextInt(people), random);
                writes.incrementAndGet();
                Uninterruptibles.sleepUninterruptibly(pause);
              }
              table.flush();
            },
            Parallel.THREADS);
  }

  private static void write(IndexedTable<Person> table, int id, Random random) {
    String city = People.CITIES.get(random.nextInt(People.CITIES.size()));
    switch (random.nextInt(5)) {
      case 0 -> table.delete(id);
      case 1 -> table.update(id).set("city", city).execute();
      case 2 -> table.update(id).set("age", random.nextInt(80)).execute();
      case 3 -> table.update(id).set("name", "other" + random.nextInt(100)).execute();
      default -> table.save(new Person(id, "new" + random.nextInt(100), city, random.nextInt(80)));
    }
  }

  long writes() {
    return writes.get();
  }

  /** Throws if any write failed. */
  @Override
  public void close() {
    stopping = true;
    running.join();
  }

  /**
   * Takes contact points, keyspace, table, people and seed. Declares no index; ends with its input.
   */
  public static void main(String[] args) throws IOException {
    Cluster cluster =
        ExistingCluster.at(Splitter.on(',').splitToStream(args[0]).map(Addresses::parse).toList());
    Options options =
        TestClusters.SOAK
            ? Options.defaults()
            : Options.builder().lease(Duration.ofSeconds(2)).build();
    try (CqlSession session = cluster.connect();
        IndexedTable<Person> table =
            Widerow.on(session, options).table(args[1], args[2], Person.class).open();
        Traffic traffic =
            new Traffic(
                table, Integer.parseInt(args[3]), Long.parseLong(args[4]), Duration.ofMillis(20))) {
      System.out.println("writing");
      System.in.transferTo(java.io.OutputStream.nullOutputStream());
      System.out.println(traffic.writes());
    }
  }
}
