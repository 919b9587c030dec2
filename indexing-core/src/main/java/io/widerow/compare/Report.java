package io.widerow.compare;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Comparison} found. It holds no value from the table.
 *
 * @param table the keyspace and name of the sampled table
 * @param rows the size of the sample
 * @param nodes the nodes in the local data centre
 * @param consistency the level of all reads and writes
 * @param pace how contenders were timed
 * @param queries a trial for each query
 * @param writes a trial for each kind of write
 * @param distinctValues in the sample, for the first part of each index
 * @param bytes on disk after the load, table and indexes together; empty without a {@link Storage}
 * @param races the results of racing writers, for the contenders that clients maintain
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

  /**
   * One query or write, tried by every contender.
   *
   * @param name the name of the query or write
   * @param results one for each contender
   */
  public record Trial(String name, List<Result> results) {
    /**
     * Picks one contender's result.
     *
     * @param contender the contender
     * @return its result
     * @throws IllegalArgumentException if it was not compared
     */
    public Result of(Contender contender) {
      return results.stream()
          .filter(result -> result.contender() == contender)
          .findFirst()
          .orElseThrow(() -> new IllegalArgumentException(contender + " was not compared"));
    }
  }

  /** Only a contender that gave the right answers is timed. */
  public enum Status {
    /** Its answers were right, and it was timed. */
    TIMED,
    /** It cannot express the query, or the cluster has it switched off. */
    UNSUPPORTED,
    /** An answer differed from a scan of the sample. */
    WRONG_ANSWER,
    /** A request failed. */
    FAILED
  }

  /**
   * One contender in one trial.
   *
   * @param contender the contender
   * @param status whether it was timed
   * @param note why it was not timed, or else what is special about how it works
   * @param timing null unless it was timed
   * @param nodes those that took part in one traced operation; null if no trace could be had
   */
  public record Result(
      Contender contender,
      Status status,
      String note,
      @Nullable Timing timing,
      @Nullable Integer nodes) {}

  /**
   * The damage that racing writers did.
   *
   * @param contender the contender
   * @param entities the rows that the writers raced to update
   * @param wrongAnswers the rows that queries then wrongly found or missed
   */
  public record Race(Contender contender, int entities, int wrongAnswers) {}

  /**
   * Says whether to use Widerow or a native index.
   *
   * @return lines of text: the verdict first, and then what was weighed
   */
  @com.fasterxml.jackson.annotation.JsonProperty
  public List<String> recommendation() {
    return new Recommendation(this).lines();
  }

  /**
   * Formats the report for a terminal.
   *
   * @return aligned tables
   */
  public String toText() {
    return TextReport.of(this);
  }

  /**
   * Formats the report for a program.
   *
   * @return an object with this record's components and the recommendation
   */
  public String toJson() {
    return new ObjectMapper().valueToTree(this).toPrettyString();
  }

  /**
   * Formats the report for a browser.
   *
   * @return one page with charts, which loads nothing and runs no script
   */
  public String toHtml() {
    return HtmlReport.of(this);
  }
}
