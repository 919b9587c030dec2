package io.widerow.examples.bench;

import static com.google.common.base.Preconditions.checkState;

import io.widerow.query.Find;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;

/** One operation by the blocking API, by its asynchronous twin, and by the least CQL. */
record Feature(
    LongConsumer blocking,
    LongFunction<CompletionStage<?>> async,
    LongFunction<CompletionStage<?>> plain) {
  static final int PAGE = 50;

  /** The first page of each of {@code variants} queries in turn, once both sides agree on it. */
  static <T> Feature ofQueries(
      int variants,
      IntFunction<Find<T>> ours,
      IntFunction<CompletionStage<List<T>>> plain,
      IntFunction<List<T>> matches) {
    for (int i = 0; i < variants; i++) {
      Set<T> all = Set.copyOf(matches.apply(i));
      for (List<T> answer :
          List.of(ours.apply(i).limit(PAGE).list(), plain.apply(i).toCompletableFuture().join())) {
        checkState(
            Set.copyOf(answer).size() == Math.min(PAGE, all.size()) && all.containsAll(answer),
            "A wrong answer to variant %s",
            i);
      }
    }
    return new Feature(
        turn -> ours.apply((int) (turn % variants)).limit(PAGE).list(),
        turn -> ours.apply((int) (turn % variants)).limit(PAGE).listAsync(),
        turn -> plain.apply((int) (turn % variants)));
  }
}
