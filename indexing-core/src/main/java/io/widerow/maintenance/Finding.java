package io.widerow.maintenance;

import io.widerow.error.InvalidInputException;
import io.widerow.error.WiderowException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.key.Bytes;
import java.io.Serializable;
import java.util.concurrent.CompletionException;

/**
 * Something amiss with one index row or entity. It holds the table's data, so keep it out of logs.
 *
 * @param entity the primary key as JSON; empty for a row that cannot be decoded
 * @param detail the index key as JSON, or what is wrong in words
 */
public record Finding(Kind kind, String index, String entity, String detail)
    implements Serializable {

  /** Repair mends the first four. */
  public enum Kind {
    /** A row that an entity needs is absent, or will expire too soon: queries miss the entity. */
    MISSING,
    /** The row of a key that the entity no longer has. It costs queries a read. */
    STALE,
    /** A row that vouches for values that the entity does not have: queries return them. */
    WRONGLY_CONFIRMED,
    /** A row that no ledger names, too old for any write to claim. It costs queries a read. */
    ORPHANED,
    /** An entity whose keys are too big or cannot be computed. It is not in the index. */
    UNINDEXABLE,
    /** An entity that shares its value of a unique index with another. */
    DUPLICATE,
    /** Not damage: a difference that a write under way, or its clean-up, may explain. */
    PENDING
  }

  static Finding ofKey(Kind kind, BoundIndex index, EntityKey entity, Bytes key) {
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
        Kind.UNINDEXABLE,
        index.name(),
        Display.entity(index.shape(), entity),
        String.valueOf(cause.getMessage()));
  }

  @Override
  public String toString() {
    return Display.name(kind)
        + " in "
        + index
        + ": "
        + Display.shortened(entity)
        + " "
        + Display.shortened(detail);
  }
}
