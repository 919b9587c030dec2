package io.widerow.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A small process that kills a cluster's nodes and wipes its directory once its standard input
 * ends. The operating system ends that input however the owner dies, {@code kill -9} included. The
 * nodes cannot do this themselves: they may be paused or dead. Uses nothing but the JDK.
 */
final class Reaper implements AutoCloseable {
  private final Process process;

  Reaper(Path directory) throws IOException {
    process =
        new ProcessBuilder(
                ServerJdk.launcher(Path.of(System.getProperty("java.home"))),
                "-Xmx32m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                ServerJars.ownCode().toString(),
                Reaper.class.getName(),
                directory.toString())
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.DISCARD)
            .start();
  }

  synchronized void watch(Process node) throws IOException {
    process.getOutputStream().write((node.pid() + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  /** Returns once the nodes are dead and the directory is gone. */
  @Override
  public synchronized void close() {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    process.onExit().join();
  }

  public static void main(String[] args) throws IOException {
    // Ctrl-C reaches the whole process group, and must not end this process before its work.
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    Runtime.getRuntime().addShutdownHook(new Thread(done::join));
    try {
      // A handle remembers its process's start time, so a reused process id is never killed.
      List<ProcessHandle> nodes =
          new BufferedReader(new InputStreamReader(System.in, UTF_8))
              .lines()
              .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
              .toList();
      nodes.forEach(ProcessHandle::destroyForcibly);
      for (ProcessHandle node : nodes) {
        // Where nothing collects orphans, a dead node looks alive for ever.
        node.onExit().completeOnTimeout(node, 2, TimeUnit.SECONDS).join();
      }
      wipe(Path.of(args[0]));
    } finally {
      done.complete(true);
    }
  }

  private static void wipe(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(file);
      }
    }
  }
}
