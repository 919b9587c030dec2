package io.widerow.examples.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One run of the job's jar on loopback, started as the {@code spark-submit} script does it. */
final class SparkSubmit implements AutoCloseable {
  private static final Path JARS = Path.of(System.getProperty("spark.jars"));
  private static final String QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  private final Path output;
  private final Path log;
  private final Process process;

  SparkSubmit(Path directory, String master, List<String> arguments) throws IOException {
    output = Files.createTempFile(directory, "output", ".txt");
    log = Files.createTempFile(directory, "log", ".txt");
    List<String> launcher =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                JARS + "/*",
                "org.apache.spark.launcher.Main",
                "org.apache.spark.deploy.SparkSubmit",
                "--master=" + master,
                "--driver-java-options=" + QUICK_START,
                "--conf=spark.executor.extraJavaOptions=" + QUICK_START,
                "--conf=spark.executor.memory=512m",
                "--conf=spark.scheduler.minRegisteredResourcesRatio=1",
                "--conf=spark.scheduler.maxRegisteredResourcesWaitingTime=4m",
                "--conf=spark.ui.enabled=false",
                "target/widerow-spark.jar"));
    launcher.addAll(arguments);
    // The launcher prints a line that holds a NUL, and then the command with a NUL after each word.
    String printed =
        new String(command(directory, launcher).start().getInputStream().readAllBytes(), UTF_8);
    List<String> words =
        Splitter.on('\0')
            .omitEmptyStrings()
            .splitToList(printed.substring(printed.indexOf("\0\n") + 2));
    process =
        command(directory, words)
            .redirectOutput(output.toFile())
            .redirectError(log.toFile())
            .start();
  }

  private static ProcessBuilder command(Path directory, List<String> words) {
    ProcessBuilder builder = new ProcessBuilder(words);
    builder
        .environment()
        .putAll(
            Map.of(
                "JAVA_HOME", System.getProperty("java.home"),
                "SPARK_HOME", JARS.getParent().toString(),
                "SPARK_SCALA_VERSION", "2.13",
                "SPARK_LOCAL_IP", "127.0.0.1",
                "SPARK_LOCAL_DIRS", directory.toString()));
    return builder;
  }

  List<ProcessHandle> executors() {
    return process
        .children()
        .filter(child -> child.info().commandLine().orElse("").contains("ExecutorBackend"))
        .toList();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  /** Waits for the end, checks the exit status, and gives the standard output. */
  String expect(int status) throws IOException, InterruptedException {
    assertThat(process.waitFor(8, MINUTES)).as("ended: %s", log()).isTrue();
    assertThat(process.exitValue()).as("exit status: %s", log()).isEqualTo(status);
    return Files.readString(output).strip();
  }

  String log() throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }
}
