package io.widerow.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;

/** What the library logs. The tests' logger writes to standard error. */
public final class Logs {
  private Logs() {}

  /** The warnings that any thread logs while {@code action} runs. */
  public static List<String> warningsDuring(Runnable action) {
    PrintStream original = System.err;
    ByteArrayOutputStream captured = new ByteArrayOutputStream();
    System.setErr(new PrintStream(captured, true, UTF_8));
    try {
      action.run();
    } finally {
      System.setErr(original);
    }
    return captured.toString(UTF_8).lines().filter(line -> line.contains("WARN")).toList();
  }
}
