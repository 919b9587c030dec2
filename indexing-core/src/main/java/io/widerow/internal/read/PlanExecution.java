package io.widerow.internal.read;

import io.widerow.internal.async.Futures;
import io.widerow.internal.key.Bytes;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A plan's rows, and what checks them. */
record PlanExecution(Plan plan, Merge merge, Checker checker) {
  // How much rarer a rival must be, since it may have to read an entity for each row.
  private static final int HANDICAP = 8;

  /** A route, and the rows that it has read. */
  record Lead(PlanExecution route, List<List<Hit>> rows) {
    private @Nullable Bytes reach() {
      return route.merge.isExhausted() ? null : rows.get(rows.size() - 1).get(0).position();
    }
  }

  static PlanExecution of(Finder finder, Plan plan, @Nullable Bytes position) {
    return new PlanExecution(
        plan,
        new Merge(finder.store(), plan.sources(), plan.isReversed(), position),
        new Checker(finder, plan));
  }

  CompletableFuture<Lead> take(int count, boolean peeks) {
    return merge.take(count, peeks).thenApply(rows -> new Lead(this, rows));
  }

  /**
   * Reads {@code count} rows, and a few of each rival's from the same {@code position}, and gives
   * the one that got furthest. No statistics tell which value of an AND is the rarest, but this
   * does.
   */
  CompletableFuture<Lead> race(Finder finder, @Nullable Bytes position, int count, boolean peeks) {
    List<CompletableFuture<Lead>> leads =
        Stream.concat(
                Stream.of(take(count, peeks)),
                plan.rivals()
                    .map(rival -> of(finder, rival, position).take(1 + count / HANDICAP, peeks)))
            .toList();
    Comparator<Bytes> onwards =
        plan.isReversed() ? Comparator.reverseOrder() : Comparator.naturalOrder();
    Comparator<Lead> better =
        Comparator.comparing(Lead::reach, Comparator.nullsLast(onwards))
            .thenComparing(lead -> lead.route.plan.isIndexOnly())
            .thenComparing(lead -> -lead.rows.size());
    return Futures.all(leads)
        .thenApply(
            done -> Collections.max(leads.stream().map(CompletableFuture::join).toList(), better));
  }
}
