package io.widerow.maintenance;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.google.common.collect.Lists;
import io.widerow.index.IndexState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is stored about one entity, decoded. Values are JSON text, and versions are
 * microseconds since the epoch. The parts are read in turn, so a write may come between them. It
 * holds the table's data, so keep it out of logs.
 *
 * @param key the entity's primary key
 * @param row its columns; null if there is no such entity
 * @param indexes its part in each index
 */
public record Inspection(
    @JsonRawValue String key, @JsonRawValue @Nullable String row, List<InIndex> indexes) {

  /**
   * The entity's part in one index: its ledger and its rows.
   *
   * @param name the index's name
   * @param state the index's state
   * @param floor the timestamp below which the ledger takes writes to be overwritten; null if it
   *     has none
   * @param intents the timestamps of writes that may still land
   * @param records the ledger's records, oldest first
   * @param rows one for each key that the entity has or its ledger names
   */
  public record InIndex(
      String name,
      IndexState state,
      @Nullable Long floor,
      List<Long> intents,
      List<Entry> records,
      List<Row> rows) {}

  /**
   * A record of the ledger: rows with these keys may exist at this version.
   *
   * @param version the write timestamp of the rows
   * @param keys their index keys
   */
  public record Entry(long version, List<String> keys) {}

  /**
   * An index row.
   *
   * @param key its index key
   * @param version its write timestamp; null if the row is absent
   * @param ttl in seconds; 0 for none
   * @param confirmed the covered values, if queries may use them without reading the entity; else
   *     null
   * @param problem what this one reading suggests is wrong with it, or null
   */
  public record Row(
      @JsonRawValue String key,
      @Nullable Long version,
      int ttl,
      @JsonRawValue @Nullable String confirmed,
      Finding.@Nullable Kind problem) {}

  @Override
  public String toString() {
    List<String> lines =
        Lists.newArrayList("entity " + key, "  " + (row == null ? "no such row" : row));
    for (InIndex index : indexes) {
      lines.add("index " + index.name + " (" + ReportText.name(index.state) + ")");
      if (index.floor != null) {
        lines.add("  ledger floor  " + ReportText.time(index.floor));
      }
      index.intents.forEach(intent -> lines.add("  ledger intent " + ReportText.time(intent)));
      index.records.forEach(
          entry ->
              lines.add(
                  "  ledger record "
                      + ReportText.time(entry.version)
                      + " "
                      + (entry.keys.isEmpty()
                          ? "no keys"
                          : ReportText.shortened(String.join(" ", entry.keys)))));
      index.rows.forEach(stored -> lines.add("  index row     " + line(stored)));
    }
    return String.join("\n", lines);
  }

  private static String line(Row row) {
    return (row.version == null ? "absent" : ReportText.time(row.version))
        + " "
        + ReportText.shortened(row.key)
        + (row.ttl == 0 ? "" : ", expires in " + row.ttl + " s")
        + (row.confirmed == null ? "" : ", confirmed " + ReportText.shortened(row.confirmed))
        + (row.problem == null ? "" : " <- " + ReportText.name(row.problem));
  }
}
