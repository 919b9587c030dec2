package io.widerow.maintenance;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Counts findings from any thread, and keeps a few of each kind. */
final class Findings {
  private final Map<Finding.Kind, Long> counts = new EnumMap<>(Finding.Kind.class);
  private final Map<Finding.Kind, List<Finding>> examples = new EnumMap<>(Finding.Kind.class);

  synchronized void add(Finding finding) {
    counts.merge(finding.kind(), 1L, Long::sum);
    keep(finding);
  }

  synchronized void add(Report report) {
    report.counts().forEach((kind, count) -> counts.merge(kind, count, Long::sum));
    report.examples().forEach(this::keep);
  }

  private void keep(Finding finding) {
    List<Finding> kept = examples.computeIfAbsent(finding.kind(), kind -> new ArrayList<>());
    if (kept.size() < Report.MAX_EXAMPLES) {
      kept.add(finding);
    }
  }

  synchronized Report report(long entities, long indexRows) {
    return new Report(
        entities, indexRows, counts, examples.values().stream().flatMap(List::stream).toList());
  }
}
