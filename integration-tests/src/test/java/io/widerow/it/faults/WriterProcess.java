package io.widerow.it.faults;

import com.datastax.oss.driver.api.core.CqlSession;
import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.config.Options;
import io.widerow.error.WriteFailedException;
import io.widerow.it.support.TestClusters;
import io.widerow.testkit.Addresses;
import io.widerow.testkit.Cluster;
import io.widerow.testkit.ExistingCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;

/** Writes at random until its standard input ends, or it is killed. */
public final class WriterProcess {
  /** Short enough that a request to a paused node is given up and retried. */
  static final String SETTINGS = "basic.request.timeout = 5 seconds";

  /** Tiny ranges and short leases, so that the writers keep moving ranges and die in mid-move. */
  static final Options MOVING =
      Options.builder().maxPartitionRows(100).lease(Duration.ofSeconds(1)).build();

  /** While a file of this name is beside its journal, a writer only trickles. */
  static final String TRICKLE = "trickle";

  private static final int CONCURRENCY = TestClusters.SOAK ? 96 : 24;

  private WriterProcess() {}

  /** Takes the contact points, the keyspace, the writer's number and its journal. */
  public static void main(String[] arguments) throws IOException {
    Cluster cluster =
        ExistingCluster.at(
            Splitter.on(',').splitToStream(arguments[0]).map(Addresses::parse).toList());
    Journal journal = new Journal(Path.of(arguments[3]));
    try (CqlSession session = cluster.sessionBuilder(SETTINGS).build();
        IndexedTable<Write.Thing> table =
            Widerow.on(session, MOVING)
                .table(arguments[1], Write.TABLE, Write.Thing.class)
                .open()) {
      System.out.println("writing");
      writeUntil(
          CompletableFuture.runAsync(WriterProcess::drainInput),
          table,
          Integer.parseInt(arguments[2]),
          journal,
          Path.of(arguments[3]).resolveSibling(TRICKLE));
    }
  }

  private static void writeUntil(
      CompletableFuture<Void> stop,
      IndexedTable<Write.Thing> table,
      int writer,
      Journal journal,
      Path trickle) {
    Random random = new Random();
    Semaphore slots = new Semaphore(CONCURRENCY);
    long previous = 0;
    while (!stop.isDone()) {
      if (Files.exists(trickle)) {
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(500));
      }
      slots.acquireUninterruptibly();
      Write write = Write.after(previous, writer, random);
      previous = write.timestamp();
      if (write.isDelete()) {
        journal.add(Journal.Outcome.SENT, write);
      }
      var unused =
          write
              .sendTo(table)
              .whenComplete(
                  (applied, failure) -> {
                    journal.add(outcome(applied, failure), write);
                    slots.release();
                  });
    }
    slots.acquireUninterruptibly(CONCURRENCY);
  }

  private static Journal.Outcome outcome(Boolean applied, Throwable failure) {
    if (failure == null) {
      return applied ? Journal.Outcome.ACKNOWLEDGED : Journal.Outcome.NOT_APPLIED;
    }
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    if (cause instanceof WriteFailedException failed) {
      return failed.mayHaveApplied()
          ? Journal.Outcome.MAY_HAVE_APPLIED
          : Journal.Outcome.NOT_APPLIED;
    }
    System.out.println("unexpected: " + Throwables.getStackTraceAsString(cause));
    return Journal.Outcome.MAY_HAVE_APPLIED;
  }

  private static void drainInput() {
    try {
      var unused = System.in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
