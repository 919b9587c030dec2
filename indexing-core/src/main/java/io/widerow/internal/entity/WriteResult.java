package io.widerow.internal.entity;

import org.jspecify.annotations.Nullable;

/**
 * How a write ended. Only a conditional one can fail to apply.
 *
 * @param current if it did not apply and the entity exists, the entity's key and the columns that
 *     Cassandra returned: all of them for {@link Precondition#ABSENT}, else those that were tested
 */
public record WriteResult(boolean applied, @Nullable Cells current) {
  public static final WriteResult APPLIED = new WriteResult(true, null);
}
