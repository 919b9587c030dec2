package io.widerow.compare;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Comparison} found. It holds no value from the table.
 *
 * @param rows the size of the sample
 * @param nodes those in the local data centre
 * @param distinctValues in the sample, for the first part of each index
 * @param bytes on disk after the load, table and indexes together; empty without a {@link Storage}
 */
public record Report(
    String table,
    int rows,
    int nodes,
    String consistency,
    Pace pace,
    List<Trial> queries,
    List<Trial> writes,
    Map<String, Integer> distinctValues,
    Map<Contender, Long> bytes,
    List<Race> races) {

  /** One query or write, tried by every contender. */
  public record Trial(String name, List<Result> results) {
    public Result of(Contender contender) {
      return results.stream()
          .filter(result -> result.contender() == contender)
          .findFirst()
          .orElseThrow(() -> new IllegalArgumentException(contender + " was not compared"));
    }
  }

  /** Only a contender that gave the right answers is timed. */
  public enum Status {
    TIMED,
    UNSUPPORTED,
    WRONG_ANSWER,
    FAILED
  }

  /**
   * One contender in one trial.
   *
   * @param note why it was not timed, or else what is special about how it works
   * @param nodes those that took part in one traced operation; null if no trace could be had
   */
  public record Result(
      Contender contender,
      Status status,
      String note,
      @Nullable Timing timing,
      @Nullable Integer nodes) {}

  /** After writers raced to update {@code entities} rows: rows wrongly found, or missed. */
  public record Race(Contender contender, int entities, int wrongAnswers) {}

  /** The verdict first, and then what was weighed. */
  @com.fasterxml.jackson.annotation.JsonProperty
  public List<String> recommendation() {
    return new Recommendation(this).lines();
  }

  /** Tables for a terminal. */
  public String toText() {
    return TextReport.of(this);
  }

  public String toJson() {
    return new ObjectMapper().valueToTree(this).toPrettyString();
  }

  /** One page with charts, which loads nothing and runs no script. */
  public String toHtml() {
    return HtmlReport.of(this);
  }
}
