package io.widerow.internal.cql;

import io.widerow.internal.key.Bytes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * Packs items into batches, each within a limit on its distinct partitions and on its total size.
 * An item that is too large by itself gets a batch of its own.
 */
final class Packer<T> {
  private final int maxPartitions;
  private final long maxSize;
  private final Function<T, Bytes> partitionOf;
  private final ToLongFunction<T> sizeOf;

  Packer(
      int maxPartitions, long maxSize, Function<T, Bytes> partitionOf, ToLongFunction<T> sizeOf) {
    this.maxPartitions = maxPartitions;
    this.maxSize = maxSize;
    this.partitionOf = partitionOf;
    this.sizeOf = sizeOf;
  }

  /** For as much as several batches hold. */
  Packer<T> times(int batches) {
    return new Packer<>(maxPartitions * batches, maxSize * batches, partitionOf, sizeOf);
  }

  /** A batch that is being filled. */
  final class Batch {
    final List<T> items = new ArrayList<>();
    private final Set<Bytes> partitions = new HashSet<>();
    private long size;

    /** Adds the item if it fits, which the first always does. */
    boolean offer(T item) {
      Bytes partition = partitionOf.apply(item);
      long total = size + sizeOf.applyAsLong(item);
      boolean fits =
          items.isEmpty()
              || (total <= maxSize
                  && (partitions.size() < maxPartitions || partitions.contains(partition)));
      if (fits) {
        items.add(item);
        partitions.add(partition);
        size = total;
      }
      return fits;
    }
  }

  Batch newBatch() {
    return new Batch();
  }

  /** Fills one batch after another. An item that is too large does not end the current one. */
  List<List<T>> pack(Iterable<T> items) {
    List<List<T>> batches = new ArrayList<>();
    Batch open = null;
    for (T item : items) {
      if (sizeOf.applyAsLong(item) > maxSize) {
        batches.add(List.of(item));
      } else if (open == null || !open.offer(item)) {
        open = new Batch();
        open.offer(item);
        batches.add(open.items);
      }
    }
    return batches;
  }
}
