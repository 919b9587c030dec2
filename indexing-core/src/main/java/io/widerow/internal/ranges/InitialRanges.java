package io.widerow.internal.ranges;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import io.widerow.error.WiderowException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.TokenScan;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.index.LogicalPartition;
import io.widerow.internal.index.RangeMap;
import io.widerow.internal.index.RowId;
import io.widerow.internal.index.Transfer;
import io.widerow.internal.key.Bytes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;

/**
 * Cuts an index into ranges before it is backfilled, so that the build copies little. The entities
 * at the start of the token ring are a random sample, and their share of the ring gives the scale.
 */
public final class InitialRanges {
  private static final int SAMPLES_PER_RANGE = 128;
  private static final int SAMPLES_PER_SEGMENT = 8;
  private static final int MIN_ENTITIES = 1000;
  private static final long MAX_SAMPLE_BYTES = 16 << 20;
  private static final int SAMPLE_OVERHEAD = 64;
  private static final int PAGE_SIZE = 500;

  private record Sample(Bytes key, long weight) {}

  private final BoundIndex index;
  private final RangeLimits limits;
  private final ListMultimap<Bytes, Sample> samples =
      MultimapBuilder.hashKeys().arrayListValues().build();
  private long entities;
  private long weight;
  private long bytes;
  private double scale = 1;

  private InitialRanges(BoundIndex index, RangeLimits limits) {
    this.index = index;
    this.limits = limits;
  }

  /** Does nothing if the index has been moved before, or needs no ranges yet. Blocks. */
  public static void create(RangeBalancer balancer, BoundIndex index, TokenScan<EntityState> scan) {
    if (index.placement().isRanged() && index.ranges().map().starts().isEmpty()) {
      InitialRanges ranges = new InitialRanges(index, balancer.limits());
      ranges.sample(scan);
      List<Transfer> transfers =
          ranges.plan(
              new MovePlanner(balancer.limits(), balancer.pager().environment()::randomLong));
      if (!transfers.isEmpty()) {
        balancer.move(index, transfers);
      }
    }
  }

  private void sample(TokenScan<EntityState> scan) {
    try {
      Futures.await(() -> scan.run(Long.MIN_VALUE, Long.MAX_VALUE, PAGE_SIZE, this::add));
      scale = 1;
    } catch (CancellationException enough) {
      // The scale is that of the last page.
    }
  }

  private CompletableFuture<Void> add(TokenScan.Page<EntityState> page) {
    page.rows().forEach(this::add);
    entities += page.rows().size();
    // One large partition says nothing about how densely the ring is filled.
    scale =
        page.firstToken() == page.lastToken()
            ? 1
            : 0x1p64 / ((double) page.lastToken() - (double) Long.MIN_VALUE + 1);
    double wanted = SAMPLES_PER_RANGE * scale * weight / limits.piece();
    if (bytes > MAX_SAMPLE_BYTES || (entities >= MIN_ENTITIES && samples.size() >= wanted)) {
      throw new CancellationException();
    }
    return Futures.done();
  }

  private void add(EntityState entity) {
    try {
      int covered = index.isCovering() ? index.pack(entity.cells()).remaining() : 0;
      for (Bytes key : index.keys(entity, Lanes.ALL)) {
        RowId row = index.row(key, entity.cells().key(index.shape()));
        Sample sample =
            new Sample(row.key(), RangeLimits.weigh((long) row.key().length() + covered));
        samples.put(row.partition(), sample);
        weight += sample.weight;
        bytes += SAMPLE_OVERHEAD + row.key().length();
      }
    } catch (WiderowException unindexable) {
      // It gets no rows, and the backfill reports it.
    }
  }

  private List<Transfer> plan(MovePlanner planner) {
    List<Transfer> transfers = new ArrayList<>();
    long segment =
        Math.max(limits.segment(), (long) (SAMPLES_PER_SEGMENT * scale * RangeLimits.ROW));
    for (Bytes name : samples.keySet()) {
      LogicalPartition partition = new LogicalPartition(name);
      Survey.Builder survey =
          new Survey.Builder(
              new RangeMap.Range(partition.keys(), LogicalPartition.FIRST_RANGE), segment);
      samples.get(name).stream()
          .sorted(Comparator.comparing(Sample::key))
          .forEach(sample -> survey.add(sample.key, 0, 0, (long) (sample.weight * scale)));
      if (survey.weight() > limits.splitAt()) {
        transfers.addAll(planner.plan(partition, List.of(survey.build())));
      }
    }
    return transfers;
  }
}
