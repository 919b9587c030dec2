package io.widerow.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.widerow.it.support.ChildProcess;
import io.widerow.it.support.Eventually;
import io.widerow.it.support.TestClusters;
import io.widerow.it.support.TestKeyspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The writer processes of a run, and the journals of the living and the dead. */
final class Writers implements AutoCloseable {
  private static final int COUNT = 3;

  private final TestKeyspace keyspace;
  private final Path directory;
  private final List<Path> journals = new ArrayList<>();
  private final List<ChildProcess> running = new ArrayList<>();

  Writers(TestKeyspace keyspace, Path directory) throws IOException {
    this.keyspace = keyspace;
    this.directory = directory;
    trickle();
    IntStream.range(0, COUNT).forEach(writer -> running.add(start(writer)));
  }

  private ChildProcess start(int writer) {
    Path journal = directory.resolve("journal" + journals.size());
    journals.add(journal);
    return ChildProcess.mainClass(
            WriterProcess.class,
            keyspace.contactPoint(),
            keyspace.name(),
            Integer.toString(writer),
            journal.toString())
        // They live too briefly to gain from the optimizing compiler.
        .jvmOptions(
            "-Xmx256m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-Dwiderow.soak=" + TestClusters.SOAK)
        .start();
  }

  /** Waits until all are writing, and the journals have grown by about this many writes. */
  void awaitMore(int writes) throws IOException {
    long wanted = journalBytes() + (long) writes * Journal.ENTRY_BYTES;
    running.forEach(writer -> writer.awaitLine("writing"::equals));
    Files.deleteIfExists(directory.resolve(WriterProcess.TRICKLE));
    Eventually.holds(writes + " more writes", () -> journalBytes() >= wanted);
  }

  /** Until the next {@link #awaitMore}. At full speed they would starve a process that starts. */
  void trickle() throws IOException {
    Files.write(directory.resolve(WriterProcess.TRICKLE), new byte[0]);
  }

  private long journalBytes() {
    return journals.stream().mapToLong(journal -> journal.toFile().length()).sum();
  }

  /** Kills the writer whose turn it is, in the middle of its writes, and starts another. */
  void replaceOne() throws IOException {
    int writer = journals.size() % COUNT;
    try (ChildProcess killed = running.get(writer)) {
      assertThat(killed.kill().stdout()).doesNotContain("unexpected");
    }
    trickle();
    running.set(writer, start(writer));
  }

  /** Lets each finish its writes, and gives all journals. */
  List<Journal.Entry> stop() throws IOException {
    running.forEach(writer -> writer.input(""));
    for (ChildProcess writer : running) {
      ChildProcess.Result result = writer.await();
      assertThat(result.stdout()).doesNotContain("unexpected");
      assertThat(result.exitCode()).as(result.stderr()).isZero();
    }
    List<Journal.Entry> entries = new ArrayList<>();
    for (Path journal : journals) {
      entries.addAll(Journal.read(journal));
    }
    return entries;
  }

  @Override
  public void close() {
    running.forEach(ChildProcess::close);
  }
}
