package io.widerow.internal.read;

import io.widerow.internal.key.Bytes;
import org.jspecify.annotations.Nullable;

/** A plan being run: the index rows that it reads, and the checker that judges them. */
record PlanExecution(Plan plan, Rows rows, Checker checker) {
  /** Starts just beyond {@code position}, if there is one. */
  static PlanExecution of(Finder finder, Plan plan, boolean reversed, @Nullable Bytes position) {
    RowReader reader = RowReader.of(finder, plan);
    AccessPath nearest = plan.nearest();
    Rows rows;
    if (nearest != null) {
      rows = new NearestRows(nearest, plan.sources(), reader, reversed, position);
    } else if (!plan.intersected().isEmpty()) {
      rows = new IndexIntersection(plan, reader, reversed, position);
    } else {
      rows = reader.merge(plan.sources(), reversed, position);
    }
    return new PlanExecution(plan, rows, new Checker(finder, plan));
  }

  /** Whether results come from entities or wide rows, whose size has no limit and is not known. */
  boolean readsUnboundedValues() {
    for (Source source : plan.sources()) {
      if (!plan.needsOnlyKeys(source)
          && (source.index().isWideRows()
              || source.index().isTable()
              || !plan.isIndexOnly(source))) {
        return true;
      }
    }
    return false;
  }

  boolean isExhausted() {
    return rows.isExhausted() && !checker.hasMore();
  }
}
