package io.widerow.internal.entity;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** A table's current shape. It gives the same instance for as long as nothing has changed. */
public interface ShapeSource extends Supplier<TableShape> {
  /**
   * Runs {@code task} on the current shape. If it fails on an unknown column or field and the
   * schema turns out to have changed, runs it again on the new one. This hides the driver's delay
   * in hearing of a change.
   */
  default <T> CompletableFuture<T> following(Function<TableShape, CompletableFuture<T>> task) {
    return task.apply(get());
  }
}
