package io.widerow.examples.demo;

import com.datastax.oss.driver.api.core.CqlSession;
import java.io.PrintStream;

/** What {@code demo NAME} runs. */
public record Example(String name, String summary, Body body) {
  /** Creates its own tables in {@code keyspace}, which is the session's, and prints its answers. */
  @FunctionalInterface
  public interface Body {
    void run(CqlSession session, String keyspace, PrintStream out);
  }
}
