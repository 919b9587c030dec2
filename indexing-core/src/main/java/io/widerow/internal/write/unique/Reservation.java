package io.widerow.internal.write.unique;

import com.google.common.collect.Iterables;
import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Claim;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.shared.Write;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The claims of one attempt at a {@link UniqueWrite}. The first of them decides for all. */
final class Reservation {
  /** Another write's claim that is in the way. */
  record Obstacle(Bytes value, Claim claim) {}

  private final Store store;
  private final Claim reserved;
  // Those that may be this attempt's, including one whose request failed.
  private final List<Bytes> values = new ArrayList<>();
  private Claim first;
  private @Nullable Obstacle obstacle;

  Reservation(Store store, Environment environment, Bytes firstValue) {
    this.store = store;
    reserved =
        new Claim(new UUID(environment.randomLong(), environment.randomLong()), firstValue, null);
    first = reserved;
  }

  /** Reserves the values in order, and gives false at the first that another write has claimed. */
  CompletableFuture<Boolean> reserve(Collection<Bytes> wanted) {
    return Futures.inTurn(wanted, value -> obstacle == null ? reserveOne(value) : Futures.done())
        .thenApply(done -> obstacle == null);
  }

  private CompletableFuture<Void> reserveOne(Bytes value) {
    values.add(value);
    return store
        .swapClaim(value, null, reserved)
        .thenAccept(
            found ->
                found.ifPresent(
                    other -> {
                      values.remove(value);
                      obstacle = new Obstacle(value, other);
                    }));
  }

  @Nullable Obstacle obstacle() {
    return obstacle;
  }

  /** Stores the write in the first claim. Gives false if another writer has removed that. */
  CompletableFuture<Boolean> commit(Write write) {
    Claim committed = new Claim(reserved.token(), reserved.first(), StoredWrite.encode(write));
    return store
        .swapClaim(reserved.first(), reserved, committed)
        .thenApply(
            found -> {
              first = Claim.matches(reserved, found) ? committed : first;
              return first.isCommitted();
            });
  }

  /**
   * Deletes the claims. If a commit that timed out has gone through after all, they stay, unless
   * its write is one that nobody would {@code replay}.
   */
  CompletableFuture<Void> release(boolean replay) {
    if (values.isEmpty()) {
      return Futures.done();
    }
    return store
        .swapClaim(first.first(), first, null)
        .thenCompose(
            found -> {
              if (!Claim.matches(first, found)
                  && found.isPresent()
                  && found.get().token().equals(first.token())) {
                first = found.get();
                return replay ? Futures.done() : release(false);
              }
              return Futures.inTurn(
                  Iterables.skip(values, 1), value -> store.swapClaim(value, reserved, null));
            });
  }
}
