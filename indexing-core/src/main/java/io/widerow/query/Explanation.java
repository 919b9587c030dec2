package io.widerow.query;

import java.util.List;

/**
 * How a query will be answered. It holds no value of the query, so it is safe to log.
 *
 * @param indexes those that are scanned, and then those that may narrow the scan or take it over
 * @param partitions index partitions to read, at one request each unless some share their replicas
 * @param readsBuckets whether a directory is read first, and then {@code partitions} for each
 *     bucket
 * @param indexOnly whether confirmed index rows need no read of their entity
 * @param filters the columns of conditions that are tested row by row
 */
public record Explanation(
    List<String> indexes,
    int partitions,
    boolean readsBuckets,
    boolean indexOnly,
    List<String> filters) {
  /**
   * Copies the lists.
   *
   * @param indexes those that are scanned, and then those that may narrow the scan or take it over
   * @param partitions index partitions to read, at one request each unless some share their
   *     replicas
   * @param readsBuckets whether a directory is read first, and then {@code partitions} for each
   *     bucket
   * @param indexOnly whether confirmed index rows need no read of their entity
   * @param filters the columns of conditions that are tested row by row
   */
  public Explanation {
    indexes = List.copyOf(indexes);
    filters = List.copyOf(filters);
  }

  @Override
  public String toString() {
    return String.join(", ", indexes)
        + ": "
        + (readsBuckets ? "1 directory read, then for each bucket " : "")
        + (partitions == 1 ? "1 index read" : "up to " + partitions + " index reads")
        + (indexOnly ? ", no entity reads" : ", up to 1 entity read for each row")
        + (filters.isEmpty() ? "" : "; filters on " + String.join(", ", filters));
  }
}
