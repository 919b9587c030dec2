package io.widerow.it.operations;

import static org.assertj.core.api.Assertions.assertThat;

import io.widerow.IndexedTable;
import io.widerow.index.IndexState;
import io.widerow.it.operations.People.Person;
import io.widerow.it.support.ChildProcess;
import io.widerow.it.support.ChildProcess.Launch;
import io.widerow.it.support.ChildProcess.Result;
import io.widerow.it.support.Eventually;
import io.widerow.it.support.TestClusters;
import io.widerow.it.support.TestKeyspace;
import io.widerow.maintenance.IndexInfo;
import io.widerow.maintenance.Maintenance;
import io.widerow.maintenance.Report;
import java.util.List;
import java.util.stream.Stream;

/** Adds an index from the command line beside two writer processes, killing the first build. */
final class LiveAdd {
  private LiveAdd() {}

  static void check(TestKeyspace keyspace, People people, int rows) {
    people.fill(rows).close();
    try (ChildProcess first = writer(keyspace, people, rows, 1);
        ChildProcess second = writer(keyspace, people, rows, 2)) {
      first.awaitLine("writing"::equals);
      second.awaitLine("writing"::equals);
      Maintenance watcher = people.open().maintenance();

      try (ChildProcess build =
          index(
                  keyspace,
                  people,
                  "add",
                  "by_city",
                  "--partition-by=city",
                  "--order-by=age",
                  "--covering-all",
                  "--rate=" + rows / 8)
              .start()) {
        Eventually.holds(
            "part of the build",
            () ->
                !build.handle().isAlive()
                    || watcher.list().stream().anyMatch(index -> index.built() > 0.2));
        assertThat(build.kill().stderr()).doesNotContain("error");
      }
      assertThat(watcher.list())
          .extracting(IndexInfo::state)
          .containsExactly(IndexState.WRITE_ONLY);

      Result resumed = index(keyspace, people, "add", "by_city").run();

      assertThat(resumed.exitCode()).as(resumed.toString()).isZero();
      assertThat(resumed.stdout()).contains("by_city: ready");
      assertThat(Long.parseLong(resumed.stdout().substring(0, resumed.stdout().indexOf(' '))))
          .as("entities scanned on resuming")
          .isLessThan(rows * 9L / 10);
      for (ChildProcess writer : List.of(first, second)) {
        writer.input("");
        Result ended = writer.await();
        assertThat(ended.exitCode()).as(ended.stderr()).isZero();
        assertThat(Long.parseLong(ended.stdout().lines().toList().get(1)))
            .as("writes")
            .isPositive();
      }
    }
    IndexedTable<Person> table = people.open();
    Report report = table.maintenance().verify();
    assertThat(report.examples()).isEmpty();
    assertThat(report.entities()).isGreaterThan(rows / 2);
    people.assertByCityEqualsScan(table);
  }

  private static ChildProcess writer(TestKeyspace keyspace, People people, int rows, int seed) {
    return ChildProcess.mainClass(
            Traffic.class,
            keyspace.contactPoint(),
            keyspace.name(),
            people.name,
            "" + rows,
            "" + seed)
        .jvmOptions("-Xmx128m", "-Dwiderow.soak=" + TestClusters.SOAK)
        .start();
  }

  static Launch index(TestKeyspace keyspace, People people, String command, String... arguments) {
    return ChildProcess.examples(
            Stream.concat(
                    Stream.of(
                        "index",
                        command,
                        people.qualified(),
                        "--contact-point=" + keyspace.contactPoint()),
                    Stream.of(arguments))
                .toArray(String[]::new))
        .jvmOptions("-Xmx256m");
  }
}
