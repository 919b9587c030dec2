package io.widerow.internal.index;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import io.widerow.index.Index;
import io.widerow.index.Layout;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import io.widerow.internal.key.KeyReader;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Layout} bound to an index: which partition holds a key, and which ones a range. A
 * partition key is the index's id, a tag, what the layout takes from the key, and the shard.
 */
public final class Placement {
  private static final int ROWS = 0;
  private static final int DIRECTORY = 1;
  static final int RANGED = 2;
  static final int MOVED = 3;
  private static final Bytes HIGH_BYTES = Bytes.wrap(Longs.toByteArray(-1));

  private final Bytes id;
  private final Layout layout;
  private final List<Field> leading;
  private final @Nullable Buckets buckets;

  Placement(long indexId, Index definition, List<Field> fields) {
    id = Bytes.wrap(Longs.toByteArray(indexId));
    layout = definition.layout();
    int count = layout.kind() == Layout.Kind.HASHED ? 1 : definition.leadingParts();
    // A document's index has a partition for each path, which is how its last part starts.
    leading = fields.get(fields.size() - 1).isDocument() ? fields : fields.subList(0, count);
    buckets = layout.isBucketed() ? new Buckets(layout, fields.get(count)) : null;
  }

  public Bytes partitionOf(Bytes key, Bytes entity) {
    return partition(
        body(key), layout.shards() == 1 ? 0 : Math.floorMod(entity.fingerprint(), layout.shards()));
  }

  /** Whether a scan of {@code range} has to learn its partitions from the directory. */
  public boolean needsDirectory(KeyRange range, int fixedParts) {
    return buckets != null && fixedParts <= leading.size() && !isInOneBucket(range);
  }

  /** The range's start may be too short to name a bucket; then more bytes would change its name. */
  private boolean isInOneBucket(KeyRange range) {
    Bytes bucket = bucketOf(range.from());
    return bucket.equals(bucketOf(range.from().concat(HIGH_BYTES)))
        && rangeOf(bucket).encloses(range);
  }

  /** The partitions that hold the keys from {@code start} on, which share {@code fixedParts}. */
  public List<Bytes> partitionsOf(Bytes start, int fixedParts) {
    if (layout.kind() != Layout.Kind.HASHED || fixedParts > 0) {
      return shardsOf(body(start));
    }
    return LongStream.range(0, layout.size())
        .mapToObj(Placement::number)
        .flatMap(hash -> shardsOf(hash).stream())
        .toList();
  }

  /** How many partitions {@link #partitionsOf} gives; with a directory, for each bucket. */
  public int fanOut(int fixedParts) {
    return layout.shards()
        * (layout.kind() == Layout.Kind.HASHED && fixedParts == 0 ? (int) layout.size() : 1);
  }

  /** The partitions of one bucket. */
  public List<Bytes> shardsOf(Bytes body) {
    List<Bytes> partitions = new ArrayList<>(layout.shards());
    for (int shard = 0; shard < layout.shards(); shard++) {
      partitions.add(partition(body, shard));
    }
    return partitions;
  }

  /** Whether {@code range} is all that its partitions can hold. */
  public boolean isWholePartition(KeyRange range) {
    return (layout.kind() == Layout.Kind.BY_VALUE || (isRanged() && !leading.isEmpty()))
        && range.equals(KeyRange.ALL.under(range.from()))
        && leadingLength(range.from()) == range.from().length();
  }

  /** Whether its partitions are {@link LogicalPartition}s, which may be cut into ranges. */
  public boolean isRanged() {
    return layout.kind() == Layout.Kind.RANGES;
  }

  /** The logical partitions of an index with ranges and no leading parts; otherwise none. */
  public List<LogicalPartition> fixedPartitions() {
    return isRanged() && leading.isEmpty()
        ? shardsOf(Bytes.EMPTY).stream().map(LogicalPartition::new).toList()
        : List.of();
  }

  public boolean isBucketed() {
    return buckets != null;
  }

  /** The partition that lists the buckets of the keys with the leading parts of {@code key}. */
  public Bytes directoryOf(Bytes key) {
    return id.concat(Bytes.of(DIRECTORY)).concat(key.slice(0, leadingLength(key)));
  }

  public static boolean isDirectory(Bytes partition) {
    return partition.length() > Long.BYTES && partition.at(Long.BYTES) == DIRECTORY;
  }

  /** Whether a partition of an index table belongs to this index. */
  public boolean owns(Bytes partition) {
    return KeyRange.startingWith(id).contains(partition);
  }

  public Bytes bucketOf(Bytes key) {
    return requireNonNull(buckets).of(key, leadingLength(key));
  }

  public KeyRange rangeOf(Bytes bucket) {
    return requireNonNull(buckets).range(bucket, leadingLength(bucket));
  }

  private Bytes body(Bytes key) {
    if (buckets != null) {
      return bucketOf(key);
    }
    Bytes head = key.slice(0, leadingLength(key));
    return layout.kind() == Layout.Kind.HASHED
        ? number(Math.floorMod(head.fingerprint(), layout.size()))
        : head;
  }

  private int leadingLength(Bytes key) {
    KeyReader in = new KeyReader(key);
    leading.forEach(field -> field.skip(in));
    return in.offset();
  }

  private Bytes partition(Bytes body, int shard) {
    return id.concat(Bytes.of(isRanged() ? RANGED : ROWS)).concat(body).concat(number(shard));
  }

  private static Bytes number(long value) {
    return Bytes.of((int) value >> 8, (int) value);
  }
}
