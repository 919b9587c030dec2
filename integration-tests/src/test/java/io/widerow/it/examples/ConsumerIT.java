package io.widerow.it.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.widerow.it.support.TestKeyspace;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Builds, runs and tests a user's project, outside the checkout. */
class ConsumerIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  private static final String VERSION = System.getProperty("widerow.version");
  private static final Path MAVEN_BIN = Path.of(System.getProperty("maven.home"), "bin");

  @TempDir Path project;
  @TempDir Path repository;

  @BeforeEach
  void createProject() throws IOException {
    for (String file :
        List.of(
            "pom.xml",
            "src/main/java/QuickStart.java",
            "src/main/java/ExistingApplication.java",
            "src/test/java/UsersTest.java",
            "src/test/java/FreshKeyspaceTest.java")) {
      copy(Path.of("consumer", file), project.resolve(file));
    }
    installLibrary();
  }

  @Test
  void theTestKitFetchesAndStartsItsOwnServerAndKeepsItOffTheClassPath(@TempDir Path cache)
      throws Exception {
    maven("-Dwiderow.docker=false", "-Dwiderow.cache=" + cache, "test");

    assertThat(project.resolve("target/surefire-reports/UsersTest.txt"))
        .content()
        .contains("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0");
    assertThat(project.resolve("target/surefire-reports"))
        .isDirectoryContaining("glob:**/TEST-FreshKeyspaceTest*");
    assertThat(cache).isDirectoryRecursivelyContaining("glob:**/cassandra-all-*.jar");
    assertThat(jars())
        .contains("indexing-testkit-" + VERSION + ".jar")
        .noneMatch(
            jar ->
                jar.matches(
                    "(cassandra-|picocli|logback|log4j|slf4j-(?!api)|indexing-examples).*"));
  }

  @Test
  void theLibraryAloneRunsTheReadmesExamplesAndBringsNoServerOrTestJars() throws Exception {
    maven("-DincludeScope=runtime", "compile");

    assertThat(runMain("ExistingApplication"))
        .contains("[Order[id=2, status=paid, total=90], Order[id=1, status=paid, total=20]]");
    assertThat(runMain("QuickStart"))
        .containsSequence(
            "[User[id=1, email=ana@example.com, city=Recife, age=31]]",
            "[User[id=2, email=bob@example.com, city=Recife, age=45]]",
            "[User[id=1, email=ana@example.com, city=Recife, age=31]]");
    assertThat(jars())
        .contains("indexing-core-" + VERSION + ".jar")
        .anyMatch(jar -> jar.startsWith("java-driver-core-4."))
        .noneMatch(
            jar ->
                jar.matches("(cassandra-all|cassandra-driver|testcontainers|junit|micrometer).*"));
  }

  private List<String> runMain(String name) throws IOException, InterruptedException {
    String classPath = Files.readString(project.resolve("classpath"));
    return run(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:TieredStopAtLevel=1",
        "-Ddatastax-java-driver.basic.contact-points.0=" + keyspace.contactPoint(),
        "-Ddatastax-java-driver.basic.load-balancing-policy.local-datacenter="
            + keyspace.cluster().localDatacenter(),
        "-Ddatastax-java-driver.basic.request.timeout=30s",
        "-cp",
        "target/classes" + File.pathSeparator + classPath,
        name);
  }

  /** Runs a build, and writes its class path to a file. */
  private void maven(String... arguments) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                MAVEN_BIN.resolve("mvn").toString(),
                "-B",
                "-q",
                "-Dmaven.repo.local=" + repository,
                "-Dwiderow.version=" + VERSION,
                "-Dmdep.outputFile=classpath"));
    command.addAll(List.of(arguments));
    command.add("dependency:build-classpath");
    run(command.toArray(String[]::new));
  }

  private List<String> jars() throws IOException {
    return Splitter.on(File.pathSeparator)
        .splitToStream(Files.readString(project.resolve("classpath")))
        .map(jar -> Path.of(jar).getFileName().toString())
        .toList();
  }

  @AfterEach
  void cleanUp() throws IOException {
    try (Stream<Path> entries = Files.walk(repository, 2)) {
      for (Path link : entries.filter(Files::isSymbolicLink).toList()) {
        Files.delete(link);
      }
    }
    keyspace.ddl("DROP KEYSPACE IF EXISTS quickstart", "DROP KEYSPACE IF EXISTS shop");
  }

  /**
   * Into a repository that links to the user's own for all but io.widerow, which stays untouched.
   */
  private void installLibrary() throws IOException {
    Path own = Path.of(System.getProperty("widerow.localRepository"));
    linkAllBut("io", own, repository);
    linkAllBut("widerow", own.resolve("io"), Files.createDirectory(repository.resolve("io")));
    install("../pom.xml", "widerow-parent", "pom");
    install("../indexing-core/pom.xml", "indexing-core", "pom");
    install("../indexing-core/target/indexing-core-" + VERSION + ".jar", "indexing-core", "jar");
    install("testkit/pom.xml", "indexing-testkit", "pom");
    install("testkit/target/indexing-testkit-" + VERSION + ".jar", "indexing-testkit", "jar");
  }

  private void install(String file, String artifact, String type) throws IOException {
    copy(
        Path.of(file),
        repository.resolve(
            Path.of("io", "widerow", artifact, VERSION, artifact + "-" + VERSION + "." + type)));
  }

  private static void linkAllBut(String name, Path from, Path to) throws IOException {
    try (Stream<Path> entries = Files.list(from)) {
      for (Path entry : entries.filter(each -> !each.endsWith(name)).toList()) {
        Files.createSymbolicLink(to.resolve(entry.getFileName()), entry);
      }
    }
  }

  private static void copy(Path from, Path to) throws IOException {
    Files.createDirectories(to.getParent());
    Files.copy(from, to);
  }

  private List<String> run(String... command) throws IOException, InterruptedException {
    Path log = project.resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(project.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().merge("MAVEN_OPTS", " -XX:TieredStopAtLevel=1", String::concat);
    builder
        .environment()
        .merge("PATH", MAVEN_BIN.toString(), (path, maven) -> maven + File.pathSeparator + path);
    builder
        .environment()
        .keySet()
        .removeAll(List.of("WIDEROW_CASSANDRA_JARS", "WIDEROW_CONTACT_POINT"));
    Process process = builder.start();
    try {
      assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("%s ended", command[0]).isTrue();
      assertThat(process.exitValue()).as("%s", Files.readString(log)).isZero();
      return Files.readAllLines(log);
    } finally {
      process.destroyForcibly();
    }
  }
}
