package io.widerow.it.faults;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares the table, once all writers have stopped, with what they were told. */
final class LostUpdates {
  private LostUpdates() {}

  static List<String> find(Map<Integer, Stored> table, List<Journal.Entry> journal) {
    List<String> violations = new ArrayList<>();
    Map<Integer, List<Journal.Entry>> byEntity =
        journal.stream().collect(Collectors.groupingBy(entry -> entry.write().id()));
    table.forEach(
        (id, stored) -> {
          for (String column : Write.COLUMNS) {
            Stored.Cell cell = stored.cells().get(column);
            if (!isExplained(id, column, stored, byEntity.getOrDefault(id, List.of()))) {
              violations.add(column + " of entity " + id + " is " + cell);
            }
          }
        });
    return violations;
  }

  private static boolean isExplained(
      int id, String column, Stored stored, List<Journal.Entry> entries) {
    Stored.Cell cell = stored.cells().get(column);
    Write acknowledged =
        writes(entries, Journal.Outcome.ACKNOWLEDGED)
            .filter(write -> write.isDelete() || write.sets(column))
            .max(Comparator.comparingLong(Write::timestamp))
            .orElse(new Write(id, 0));
    Set<Write> refused = writes(entries, Journal.Outcome.NOT_APPLIED).collect(toSet());
    if (cell == null) {
      return acknowledged.timestamp() == 0
          || writes(entries, Journal.Outcome.SENT)
              .anyMatch(
                  delete ->
                      delete.timestamp() >= acknowledged.timestamp() && !refused.contains(delete));
    }
    Write author =
        new Write(id, acknowledged.isConditional() ? stored.value("stamp") : cell.writtenAt());
    return author.timestamp() >= acknowledged.timestamp()
        && author.sets(column)
        && author.value(column) == cell.value()
        && !refused.contains(author);
  }

  private static Stream<Write> writes(List<Journal.Entry> entries, Journal.Outcome outcome) {
    return entries.stream().filter(entry -> entry.outcome() == outcome).map(Journal.Entry::write);
  }
}
