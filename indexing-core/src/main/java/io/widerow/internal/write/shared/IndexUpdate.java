package io.widerow.internal.write.shared;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.widerow.internal.store.Mutation;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One protocol's part in the write of one entity: a method for each step, in order. A step starts
 * only when every statement of the one before has been acknowledged.
 */
public interface IndexUpdate {
  /** What became of the entity write. */
  enum Outcome {
    /** It has landed. A conditional write may also have ended without a known result. */
    LANDED,
    /**
     * It has landed, with a TTL, after a copy was not acknowledged. That copy may land too, and
     * with its later expiry win a tie that the other has lost.
     */
    MAY_LAND_AGAIN,
    /** It has not changed the entity, and never will. */
    NOT_APPLIED,
    /** It was sent and never acknowledged, so it may land at any time. */
    MAY_LAND;

    public boolean hasLanded() {
      return this == LANDED || this == MAY_LAND_AGAIN;
    }
  }

  /** Step 1: the statements that need no read. */
  void announce(List<Mutation> out);

  /** Step 2. Gives false if the write should back off from its rivals and start again. */
  default CompletableFuture<Boolean> read() {
    return completedFuture(true);
  }

  /** Step 3: the statements that follow from the reads. */
  default void putRows(List<Mutation> out) {}

  /** Whether the rows that were put still serve for an entity write that is sent now. */
  default boolean isCurrent() {
    return true;
  }

  /** Step 4: the records that are sent with the entity write. */
  default void record(List<Mutation> out) {}

  /** The clean-up, which follows a failure at any step too. */
  CompletableFuture<Void> finish(Outcome outcome);
}
