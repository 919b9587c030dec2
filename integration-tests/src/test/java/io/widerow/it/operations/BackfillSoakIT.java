package io.widerow.it.operations;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.google.common.base.Stopwatch;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.index.Index;
import io.widerow.it.operations.People.Person;
import io.widerow.it.support.ChildProcess;
import io.widerow.it.support.TestKeyspace;
import io.widerow.maintenance.Report;
import io.widerow.testkit.Addresses;
import io.widerow.testkit.ExistingCluster;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Prints its times and asserts none: only the counts, and that the heap is enough. */
@Tag("soak")
class BackfillSoakIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  @Test
  void aMillionRowsAreBackfilledAndVerifiedInASmallHeap() {
    int rows = Integer.getInteger("widerow.rows", 1_000_000);
    try (ChildProcess child =
        ChildProcess.mainClass(
                BackfillSoakIT.class, keyspace.contactPoint(), keyspace.name(), "" + rows)
            .jvmOptions("-Xmx256m", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError")
            .start()) {
      ChildProcess.Result result = child.await();
      System.out.print(result.stdout());
      assertThat(result.exitCode()).as(result.stderr()).isZero();
    }
  }

  /** Takes a contact point, a keyspace and the larger number of rows. */
  public static void main(String[] args) {
    int most = Integer.parseInt(args[2]);
    try (CqlSession session = ExistingCluster.at(List.of(Addresses.parse(args[0]))).connect()) {
      measure(session, args[1], most / 20, " (warm-up)");
      double small = measure(session, args[1], most / 10, "");
      System.out.printf(
          "Ten times the rows took %.1f times as long to backfill and verify%n",
          measure(session, args[1], most, "") / small);
    }
  }

  @CanIgnoreReturnValue
  private static double measure(CqlSession session, String space, int rows, String remark) {
    String name = "people" + rows;
    session.execute(
        "CREATE TABLE "
            + space
            + "."
            + name
            + " (id int PRIMARY KEY, name text, city text, age int)");
    try (IndexedTable<Person> table =
        Widerow.on(session).table(space, name, Person.class).indexes(People.BY_NAME).open()) {
      double saved =
          seconds(
              () -> {
                table.saveAll(IntStream.range(0, rows).mapToObj(Person::numbered));
                table.flush();
              });
      // A second index of the same form, so that both figures are for one blind index.
      table.maintenance().declare(Index.named("again").on("name").build());
      double built =
          seconds(
              () ->
                  assertThat(table.maintenance().build("again"))
                      .isEqualTo(new Report(rows, 0, Map.of(), List.of())));
      double verified =
          seconds(
              () ->
                  assertThat(table.maintenance().verify("again"))
                      .isEqualTo(new Report(rows, rows, Map.of(), List.of())));
      System.out.printf(
          "%,d rows%s: saveAll %.1f s, backfill %.1f s, verify %.1f s%n",
          rows, remark, saved, built, verified);
      return built + verified;
    }
  }

  private static double seconds(Runnable work) {
    Stopwatch watch = Stopwatch.createStarted();
    work.run();
    return watch.elapsed().toMillis() / 1000.0;
  }
}
