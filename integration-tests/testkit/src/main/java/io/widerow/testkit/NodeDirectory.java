package io.widerow.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The files of one child JVM: its configuration, its log and its data. */
record NodeDirectory(Path path) {

  /** Writes the configuration, and returns the flags that lead the server here. */
  List<String> prepare(String yaml, String datacenter) throws IOException {
    Files.createDirectories(path.resolve("triggers"));
    Path config = Files.writeString(path.resolve("cassandra.yaml"), yaml);
    Path location =
        Files.writeString(
            path.resolve("cassandra-rackdc.properties"), "dc=" + datacenter + "\nrack=rack1\n");
    Path logging =
        Files.write(
            path.resolve("logback.xml"),
            Resources.toByteArray(Resources.getResource(NodeDirectory.class, "logback.xml")));
    return List.of(
        "-Dcassandra.config=" + config.toUri(),
        "-Dcassandra-rackdc.properties=" + location.toUri(),
        "-Dlogback.configurationFile=" + logging,
        "-Dcassandra.storagedir=" + path,
        "-Dcassandra.triggers_dir=" + path.resolve("triggers"),
        // A killed JVM leaves its unpacked native libraries behind.
        "-Djava.io.tmpdir=" + path);
  }

  Path log() {
    return path.resolve("server.log");
  }

  /** The line of the log that best says why the node ended. */
  String lastError() {
    try {
      List<String> lines = new String(Files.readAllBytes(log()), UTF_8).lines().toList();
      return Stream.of("Exception (", "ERROR", "Error", "")
          .flatMap(start -> lines.stream().filter(line -> line.startsWith(start)))
          .findFirst()
          .orElse("it logged nothing");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The size of a table's files, with those of its native indexes. */
  long tableBytes(String keyspace, String table) {
    File[] directories =
        path.resolve("data")
            .resolve(keyspace)
            .toFile()
            .listFiles((parent, name) -> name.startsWith(table + "-"));
    if (directories == null || directories.length == 0) {
      throw new ClusterException("There is no table " + keyspace + "." + table + " on disk");
    }
    return bytes(directories);
  }

  // java.io.File, unlike a walk, takes a file that compaction has just removed as empty.
  private static long bytes(File[] files) {
    long total = 0;
    for (File file : files) {
      File[] children = file.listFiles();
      total += children == null ? file.length() : bytes(children);
    }
    return total;
  }
}
