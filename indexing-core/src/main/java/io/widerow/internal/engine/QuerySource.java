package io.widerow.internal.engine;

import io.widerow.internal.entity.TableShape;
import io.widerow.internal.read.Finder;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Something that can be queried: an entity table, or a table of wide rows. */
public interface QuerySource {
  TableShape shape();

  /** The index rows that one page may discard. */
  int scanBudget();

  /** Runs one step of a query, when there is room for it. */
  <T> CompletableFuture<T> query(Function<Finder, CompletableFuture<T>> step);
}
