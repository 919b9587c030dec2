package io.widerow.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.widerow.examples.cli.Main;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** A JVM that a test starts. Closing it kills it. */
public final class ChildProcess implements AutoCloseable {
  private final Path stdout = Files.createTempFile("widerow-", ".out");
  private final Path stderr = Files.createTempFile("widerow-", ".err");
  private final Process process;

  /** How a process ended. Its output is read as UTF-8. */
  public record Result(int exitCode, String stdout, String stderr) {}

  private ChildProcess(ProcessBuilder builder) throws IOException {
    process = builder.redirectOutput(stdout.toFile()).redirectError(stderr.toFile()).start();
  }

  /** The examples jar, as a user runs it. */
  public static Launch examples(String... arguments) {
    URI classes =
        URI.create(Main.class.getProtectionDomain().getCodeSource().getLocation().toString());
    Path jar = Path.of(classes).resolveSibling("widerow-examples.jar");
    return new Launch(List.of("-jar", jar.toString()), arguments);
  }

  /** A main class on the tests' class path. */
  public static Launch mainClass(Class<?> main, String... arguments) {
    return new Launch(
        List.of("-cp", System.getProperty("java.class.path"), main.getName()), arguments);
  }

  public long pid() {
    return process.pid();
  }

  public ProcessHandle handle() {
    return process.toHandle();
  }

  /** What it has printed so far. */
  public String stdout() {
    return read(stdout);
  }

  public String stderr() {
    return read(stderr);
  }

  /** Waits for a whole line of standard output, and fails if the process ends without it. */
  public String awaitLine(Predicate<String> wanted) {
    return Eventually.get(
        "a line of output",
        () -> {
          boolean ended = !process.isAlive();
          String text = stdout();
          var line =
              text.substring(0, text.lastIndexOf('\n') + 1).lines().filter(wanted).findFirst();
          if (ended && line.isEmpty()) {
            throw new AssertionError("Ended without the line: " + await());
          }
          return line;
        });
  }

  /** Writes its whole standard input. */
  public void input(String text) {
    try (var stdin = process.outputWriter(UTF_8)) {
      stdin.write(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Result await() {
    process
        .onExit()
        .completeOnTimeout(process, Eventually.PATIENCE.toSeconds(), TimeUnit.SECONDS)
        .join();
    if (process.isAlive()) {
      throw new AssertionError("Still running after " + Eventually.PATIENCE + ": " + stderr());
    }
    return new Result(process.exitValue(), stdout(), stderr());
  }

  /** Sends SIGTERM and waits. */
  public Result terminate() {
    process.destroy();
    return await();
  }

  /** Sends SIGKILL and waits. */
  public Result kill() {
    process.destroyForcibly();
    return await();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    stdout.toFile().delete();
    stderr.toFile().delete();
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A command line that has not been started yet. */
  public static final class Launch {
    private final ProcessBuilder builder = new ProcessBuilder();
    private final List<String> command = new ArrayList<>();
    private final List<String> program = new ArrayList<>();

    private Launch(List<String> code, String[] arguments) {
      command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
      command.add("-XX:TieredStopAtLevel=" + (TestClusters.SOAK ? 4 : 1));
      program.addAll(code);
      program.addAll(List.of(arguments));
    }

    public Launch jvmOptions(String... options) {
      command.addAll(List.of(options));
      return this;
    }

    public Launch environment(Map<String, String> variables) {
      builder.environment().putAll(variables);
      return this;
    }

    public ChildProcess start() {
      builder.command(new ArrayList<>(command)).command().addAll(program);
      try {
        return new ChildProcess(builder);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    /** Runs it to its end, with an empty standard input. */
    public Result run() {
      try (ChildProcess child = start()) {
        child.input("");
        return child.await();
      }
    }
  }
}
