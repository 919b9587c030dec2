package io.widerow.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Has the user's Maven copy the server's jars to a cache directory, once for each version. As a
 * dependency they would be on the tests' class path, where their Guava, Netty and logger clash with
 * the application's. Maven, unlike a download of our own, knows the user's mirrors and proxies.
 */
final class ServerDownload {
  private static final String POM =
      """
      <project>
        <modelVersion>4.0.0</modelVersion>
        <groupId>io.widerow</groupId>
        <artifactId>cassandra-download</artifactId>
        <version>1</version>
        <dependencies>
          <dependency>
            <groupId>org.apache.cassandra</groupId>
            <artifactId>cassandra-all</artifactId>
            <version>%s</version>
          </dependency>
        </dependencies>
      </project>
      """;

  private ServerDownload() {}

  static Path directory(String version) {
    Path cache =
        Overrides.CACHE
            .value()
            .map(Path::of)
            .orElseGet(() -> Path.of(System.getProperty("user.home"), ".cache", "widerow"))
            .toAbsolutePath();
    Path jars = cache.resolve("cassandra-" + version);
    try {
      if (!Files.isDirectory(jars)) {
        System.err.println("Fetching Cassandra " + version + " with Maven, once, into " + jars);
        download(
            version, Files.createTempDirectory(Files.createDirectories(cache), "partial-"), jars);
      }
      return jars;
    } catch (IOException e) {
      throw new ClusterException(failure(version, e.toString()), e);
    }
  }

  private static void download(String version, Path work, Path jars) throws IOException {
    try {
      Path pom = Files.writeString(work.resolve("pom.xml"), POM.formatted(version));
      Process maven = new ProcessBuilder(command(pom)).redirectErrorStream(true).start();
      String output = new String(maven.getInputStream().readAllBytes(), UTF_8);
      if (maven.onExit().join().exitValue() != 0) {
        throw new ClusterException(failure(version, firstError(output)));
      }
      // The rename is atomic, so nobody sees half the jars. It fails if another JVM was first.
      if (!work.resolve("target/dependency").toFile().renameTo(jars.toFile())
          && !Files.isDirectory(jars)) {
        throw new IOException("Cannot create " + jars);
      }
    } finally {
      MoreFiles.deleteRecursively(work, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static List<String> command(Path pom) {
    List<String> command = new ArrayList<>(List.of(maven(), "-B", "-q", "-f", pom.toString()));
    // Surefire and Failsafe tell a test which local repository the build uses.
    Optional.ofNullable(System.getProperty("localRepository"))
        .ifPresent(repository -> command.add("-Dmaven.repo.local=" + repository));
    command.add("-DincludeScope=runtime");
    command.add("org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies");
    return command;
  }

  /** The Maven wrapper of the project under test or of a parent, or else the Maven on the PATH. */
  private static String maven() {
    String suffix = File.separatorChar == '\\' ? ".cmd" : "";
    return Stream.iterate(
            Path.of("").toAbsolutePath(),
            project -> project != null && Files.exists(project.resolve("pom.xml")),
            Path::getParent)
        .map(project -> project.resolve("mvnw" + suffix))
        .filter(Files::isExecutable)
        .map(Path::toString)
        .findFirst()
        .orElse("mvn" + suffix);
  }

  private static String firstError(String output) {
    return output
        .lines()
        .filter(line -> line.contains("[ERROR] "))
        .map(line -> line.replaceFirst(".*?\\[ERROR] ", ""))
        .findFirst()
        .orElse(output.strip());
  }

  private static String failure(String version, String cause) {
    return "Cannot fetch Cassandra %s with Maven (to do without, start Docker or set %s to the directory of the server's jars): %s"
        .formatted(version, Overrides.JARS.variable(), cause);
  }
}
