package io.widerow.maintenance;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a build, verify or repair found. Reports of different ranges add up with {@link #plus}.
 *
 * @param entities how many entities were scanned
 * @param indexRows how many index rows were scanned
 * @param counts how many findings there were of each kind that had any
 * @param examples the first {@link #MAX_EXAMPLES} of each kind; they hold the table's data
 */
public record Report(
    long entities, long indexRows, Map<Finding.Kind, Long> counts, List<Finding> examples)
    implements Serializable {
  /** The most examples that a report keeps of each kind. */
  public static final int MAX_EXAMPLES = 20;

  /** The report of no work, from which a sum can start. */
  public static final Report EMPTY = new Report(0, 0, Map.of(), List.of());

  /**
   * Copies the counts and the examples.
   *
   * @param entities how many entities were scanned
   * @param indexRows how many index rows were scanned
   * @param counts the number of findings of each kind
   * @param examples some of the findings
   */
  public Report {
    counts = Maps.immutableEnumMap(counts);
    examples = List.copyOf(examples);
  }

  /**
   * Counts the findings of one kind.
   *
   * @param kind the kind
   * @return the exact number, which may exceed that of the examples
   */
  public long count(Finding.Kind kind) {
    return counts.getOrDefault(kind, 0L);
  }

  /** {@return whether there is no finding, apart from {@link Finding.Kind#PENDING} ones} */
  public boolean isClean() {
    return counts.keySet().stream().allMatch(kind -> kind == Finding.Kind.PENDING);
  }

  /**
   * Adds up two reports.
   *
   * @param other the report of another range or index
   * @return the sums, with this report's examples first in each kind
   */
  public Report plus(Report other) {
    Map<Finding.Kind, Long> sums = new HashMap<>(counts);
    other.counts.forEach((kind, count) -> sums.merge(kind, count, Long::sum));
    List<Finding> kept =
        Stream.of(Finding.Kind.values())
            .flatMap(
                kind ->
                    Stream.concat(examples.stream(), other.examples.stream())
                        .filter(example -> example.kind() == kind)
                        .limit(MAX_EXAMPLES))
            .toList();
    return new Report(entities + other.entities, indexRows + other.indexRows, sums, kept);
  }

  /** The numbers alone, which are safe to log. */
  @Override
  public String toString() {
    return entities
        + " entities, "
        + (indexRows == 0 ? "" : indexRows + " index rows, ")
        + (counts.isEmpty()
            ? "nothing amiss"
            : counts.entrySet().stream()
                .map(count -> count.getValue() + " " + ReportText.name(count.getKey()))
                .collect(joining(", ")));
  }
}
