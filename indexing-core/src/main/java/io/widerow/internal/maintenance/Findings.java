package io.widerow.internal.maintenance;

import io.widerow.error.InvalidInputException;
import io.widerow.error.WiderowException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.key.Bytes;
import io.widerow.maintenance.Finding;
import io.widerow.maintenance.Report;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;

/** Counts findings from any thread, and keeps a few of each kind. */
final class Findings {
  private final Map<Finding.Kind, Long> counts = new EnumMap<>(Finding.Kind.class);
  private final Map<Finding.Kind, List<Finding>> examples = new EnumMap<>(Finding.Kind.class);

  static Finding ofKey(Finding.Kind kind, BoundIndex index, EntityKey entity, Bytes key) {
    return new Finding(
        kind, index.name(), Display.entity(index.shape(), entity), Display.key(index, key));
  }

  /** Rethrows a failure that is not the fault of the entity's values. */
  static Finding unindexable(BoundIndex index, EntityKey entity, Throwable failure) {
    Throwable cause = Futures.cause(failure);
    if (!(cause instanceof InvalidInputException) && cause.getClass() != WiderowException.class) {
      throw new CompletionException(cause);
    }
    return new Finding(
        Finding.Kind.UNINDEXABLE,
        index.name(),
        Display.entity(index.shape(), entity),
        String.valueOf(cause.getMessage()));
  }

  synchronized void add(Finding finding) {
    counts.merge(finding.kind(), 1L, Long::sum);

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
