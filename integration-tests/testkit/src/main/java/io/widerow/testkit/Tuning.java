package io.widerow.testkit;

import java.util.List;

/** What the JVMs of a throw-away cluster are tuned for. */
public enum Tuning {
  /**
   * The fastest start and DDL, for tests and demos. The schema is not flushed when it changes, so a
   * killed node cannot be restarted.
   */
  QUICK,

  /** A fast start, and nodes that come back with their data after a kill. */
  RESTARTABLE,

  /** The optimizing compiler and a larger heap, for benchmarks and long runs. Restartable too. */
  THROUGHPUT;

  List<String> jvmFlags() {
    return switch (this) {
      case QUICK -> List.of("-XX:TieredStopAtLevel=1", "-Dcassandra.unsafesystem=true");
      case RESTARTABLE -> List.of("-XX:TieredStopAtLevel=1");
      // On a few busy cores the compiler otherwise starves for minutes. Only root gets the
      // priority.
      case THROUGHPUT -> List.of("-XX:ThreadPriorityPolicy=1", "-XX:CompilerThreadPriority=-15");
    };
  }
}
