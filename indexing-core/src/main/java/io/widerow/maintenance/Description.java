package io.widerow.maintenance;

import java.util.ArrayList;
import java.util.List;

/**
 * A table's indexes and their sizes. Its {@code toString()} lays them out for a terminal, and
 * quotes index keys.
 *
 * @param indexes every version of every index, oldest first
 * @param cql the statements that create the helper tables
 */
public record Description(List<Sized> indexes, List<String> cql) {

  /**
   * An index and its size.
   *
   * @param index the index
   * @param rows how many rows it has, stale ones included
   * @param partitions how many partitions hold them
   * @param largest up to five partitions with the most rows, largest first
   * @param oversized how many partitions are above {@code Options.maxPartitionRows}
   * @param ranges how many ranges moves have made; 0 if none was needed, or the layout has none
   * @param isMoving whether a move is under way
   */
  public record Sized(
      IndexInfo index,
      long rows,
      long partitions,
      List<Partition> largest,
      long oversized,
      int ranges,
      boolean isMoving) {
    /**
     * The size of an index that has no ranges and no oversized partition.
     *
     * @param index the index
     * @param rows how many rows it has
     * @param partitions how many partitions hold them
     * @param largest those with the most rows
     */
    public Sized(IndexInfo index, long rows, long partitions, List<Partition> largest) {
      this(index, rows, partitions, largest, 0, 0, false);
    }
  }

  /**
   * A partition of an index table.
   *
   * @param firstKey the index key of its first row, as JSON
   * @param rows how many rows it has
   * @param bytes the size of its keys and covered values, before compression
   */
  public record Partition(String firstKey, long rows, long bytes) {}

  @Override
  public String toString() {
    List<String> lines = new ArrayList<>();
    for (Sized sized : indexes) {
      lines.add(sized.index.toString());
      lines.add("  " + sized.index.definition().toJson());
      lines.add(
          "  "
              + sized.rows
              + " rows in "
              + sized.partitions
              + " partitions"
              + (sized.ranges == 0 ? "" : ", " + sized.ranges + " ranges")
              + (sized.isMoving ? ", moving" : "")
              + (sized.oversized == 0 ? "" : ", " + sized.oversized + " OVERSIZED")
              + (sized.largest.isEmpty() ? "" : "; the largest:"));
      sized.largest.forEach(
          partition ->
              lines.add(
                  "    "
                      + partition.rows
                      + " rows, "
                      + partition.bytes
                      + " bytes, from "
                      + ReportText.shortened(partition.firstKey)));
    }
    lines.addAll(cql);
    return String.join("\n", lines);
  }
}
