package io.widerow.examples.bench;

/** One line of the benchmark's output. */
public interface Result {
  /** The names of the columns of {@link #toText}. */
  String heading();

  String toText();

  String toJson();
}
