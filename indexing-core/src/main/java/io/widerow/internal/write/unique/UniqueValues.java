package io.widerow.internal.write.unique;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import io.widerow.error.InvalidInputException;
import io.widerow.error.UniqueViolationException;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.write.shared.Write;
import java.util.Collections;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * The values that a write sets in unique indexes.
 *
 * @param byHash by the hash that names each one's claim, so that no key of a claim holds a value
 */
public record UniqueValues(NavigableMap<Bytes, Value> byHash) {
  // Each takes two conditional writes, one after another.
  private static final int MAX_VALUES = 100;
  private static final UniqueValues NONE = new UniqueValues(Collections.emptyNavigableMap());

  /** One key of a unique index, and the entity that is to hold it. */
  public record Value(BoundIndex index, Bytes key, EntityKey entity) {}

  /** Refuses a write whose values could not be kept unique. */
  public static UniqueValues of(IndexSet view, Write write) {
    if (!Iterables.any(view.all(), index -> index.definition().isUnique())) {
      return NONE;
    }
    NavigableMap<Bytes, Value> values = new TreeMap<>();
    for (Change change : write.changes()) {
      view.checkWritable(change);
      EntityState alone = change.alone(view.shape());
      for (BoundIndex index : Iterables.filter(view.all(), some -> some.isTouchedBy(change))) {
        // Before any claim, since a committed write must be one that can be replayed.
        Set<Bytes> keys = index.keys(alone, Lanes.ALL);
        index.checkStorable(keys, change.key());
        for (Bytes key : Iterables.filter(keys, index::isUniqueKey)) {
          Value other = values.put(hash(index, key), new Value(index, key, change.key()));
          if (other != null && !other.entity.equals(change.key())) {
            throw new UniqueViolationException(index.name());
          }
        }
      }
    }
    if (values.size() > MAX_VALUES) {
      throw new InvalidInputException(
          "The write sets " + values.size() + " unique values; the limit is " + MAX_VALUES);
    } else if (!values.isEmpty()
        && write.isReplayable()
        && !write.changes().stream().allMatch(Change::isIdempotent)) {
      throw new InvalidInputException(
          "A write of a unique value may be replayed, so it cannot append to a list. Append in a write of its own, or make the write conditional");
    }
    return new UniqueValues(values);
  }

  /** By the index's name, so that two versions of an index share their claims. */
  private static Bytes hash(BoundIndex index, Bytes key) {
    return Bytes.wrap(
        Hashing.sha256()
            .newHasher()
            .putString(index.name(), UTF_8)
            .putBytes(key.buffer())
            .hash()
            .asBytes());
  }

  public boolean isEmpty() {
    return byHash.isEmpty();
  }

  boolean containsAll(UniqueValues others) {
    return byHash.keySet().containsAll(others.byHash.keySet());
  }
}
