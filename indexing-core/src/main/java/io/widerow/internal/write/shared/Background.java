package io.widerow.internal.write.shared;

import io.widerow.config.WiderowListener;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.TableShape;
import java.util.concurrent.CompletableFuture;

/**
 * Work that goes on after the answer. If it fails, queries stay right and only read more stale
 * rows.
 */
public final class Background {
  private Background() {}

  /** Completes when {@code work} does, and gives its failure to the listener alone. */
  public static CompletableFuture<Void> reporting(
      WiderowListener listener, TableShape shape, CompletableFuture<Void> work) {
    return work.exceptionally(
        failure -> {
          listener.onBackgroundFailure(shape.toString(), Futures.cause(failure));
          return null;
        });
  }
}
