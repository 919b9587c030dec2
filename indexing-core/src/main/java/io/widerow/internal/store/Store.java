package io.widerow.internal.store;

import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.Precondition;
import io.widerow.internal.entity.WriteResult;
import io.widerow.internal.key.Bytes;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The interface between the protocols and Cassandra, for one entity table and its helper tables.
 * Every read sees every acknowledged write, but is not a snapshot. Failures are {@link
 * io.widerow.error.RequestFailedException}.
 */
public interface Store {
  /** The size that one read, and one batch of a query, should stay within. */
  int READ_BYTES = 4 << 20;

  /**
   * Completes when all are acknowledged, or when all have ended and one has failed. They land in
   * any order, except that those on one entity and its ledger land on a replica together.
   */
  CompletableFuture<Void> write(List<Mutation> mutations);

  /** A logged batch: if one of the writes lands, all will. */
  CompletableFuture<Void> writeAtomically(List<Change> changes, long timestamp);

  /** A conditional write, which takes its timestamp from the server. It is sent once. */
  CompletableFuture<WriteResult> writeIf(Change change, Precondition condition);

  CompletableFuture<Ledger> readLedger(EntityKey entity);

  /** The levels of a read that must see more than every acknowledged write. */
  enum Level {
    /** Completes or cancels any conditional write whose coordinator has given up on it. */
    SERIAL,
    /** Sees a write that has reached any replica. */
    ALL
  }

  /** Reads at least {@code columns}, without their times. */
  CompletableFuture<EntityState> readEntityAt(Level level, EntityKey entity, Set<Column> columns);

  /** Reads at least {@code columns}; if {@code timed}, with the write times and TTLs of them. */
  CompletableFuture<EntityState> readEntity(EntityKey entity, Set<Column> columns, boolean timed);

  /** One result for each slice. They are asked for together so that some can share a request. */
  List<CompletableFuture<List<IndexRow>>> readSlices(List<Slice> slices);

  /** How many rows of an index table are expected to fit in {@link #READ_BYTES}; at least one. */
  default int rowsPerRead(String table, Slice.Content content) {
    return Integer.MAX_VALUE;
  }

  /** How many entities are expected to fit in {@link #READ_BYTES}; at least one. */
  default int entitiesPerRead(Set<Column> columns) {
    return Integer.MAX_VALUE;
  }

  /**
   * Replaces a claim by a conditional write, if it has the token and state of {@code expected}.
   * Null stands for no claim. Gives what was there before, whether it was replaced or not.
   */
  CompletableFuture<Optional<Claim>> swapClaim(
      Bytes value, @Nullable Claim expected, @Nullable Claim replacement);

  /** A serial read. */
  CompletableFuture<Optional<Claim>> readClaim(Bytes value);
}
