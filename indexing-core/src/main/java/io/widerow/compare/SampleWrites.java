package io.widerow.compare;

import static io.widerow.query.Condition.where;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.widerow.error.NoIndexException;
import io.widerow.index.Index;
import io.widerow.index.KeyPart;
import io.widerow.internal.async.Futures;
import io.widerow.internal.async.Window;
import io.widerow.query.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The writes of a comparison: sample rows, with an indexed column given another row's value. */
final class SampleWrites {
  private static final int RACED_ROWS = 100;
  private static final int RACED_VALUES = 4;
  private static final int RACES_AT_ONCE = 8;

  private final Sample sample;
  private final @Nullable String column;
  private final List<Object> values;

  SampleWrites(Sample sample, List<Index> indexes) {
    this.sample = sample;
    Schema schema = sample.schema();
    // A borrowed value would break a unique index.
    Set<String> unique =
        indexes.stream()
            .filter(Index::isUnique)
            .flatMap(index -> index.parts().stream())
            .map(part -> ResolvedPart.of(schema, part).column())
            .collect(Collectors.toSet());
    column =
        indexes.stream()
            .map(index -> ResolvedPart.of(schema, index.parts().get(0)))
            .filter(
                subject ->
                    subject.isWholeColumn()
                        && sample.values(subject.part()).distinct().limit(2).count() == 2)
            .map(ResolvedPart::column)
            .filter(name -> !unique.contains(name) && !schema.primaryKey().contains(name))
            .findFirst()
            .orElse(null);
    values = column == null ? List.of() : sample.someValues(KeyPart.asc(column), Integer.MAX_VALUE);
  }

  /** The column that changes; null if no indexed one can. */
  @Nullable String column() {
    return column;
  }

  /** Each series, and each pass over the sample, gives a row a different neighbour's value. */
  Map<String, Object> row(long turn, int series) {
    int size = sample.rows().size();
    int row = (int) (turn % size);
    long donor = row + 1 + 2 * (turn / size) + series;
    return column == null
        ? sample.rows().get(row)
        : sample.changed(row, column, values.get((int) (donor % values.size())));
  }

  /** Only the two contenders that are kept by clients can be hurt by a race. */
  List<Report.Race> race(
      StrategyFactory<Map<String, Object>> factory,
      Map<Contender, IndexStrategy<Map<String, Object>>> strategies) {
    List<Report.Race> races = new ArrayList<>();
    String raced = column;
    strategies.forEach(
        (contender, strategy) -> {
          if (raced != null && !contender.isNative()) {
            try (IndexStrategy<Map<String, Object>> second =
                factory.create(contender, strategy.table(), List.of())) {
              int rows = Math.min(RACED_ROWS, sample.rows().size());
              races.add(
                  new Report.Race(
                      contender, rows, race(factory, List.of(strategy, second), raced, rows)));
            } catch (UnsupportedByContenderException | NoIndexException cannotLookUp) {
              // Without a query on the column alone, there is no answer to judge.
            }
          }
        });
    return races;
  }

  private int race(
      StrategyFactory<Map<String, Object>> factory,
      List<IndexStrategy<Map<String, Object>>> clients,
      String raced,
      int rows) {
    List<Object> rivals = values.stream().distinct().limit(RACED_VALUES).toList();
    Window.forEach(
        IntStream.range(0, rows).iterator(),
        RACES_AT_ONCE,
        row ->
            Futures.all(
                IntStream.range(0, rivals.size())
                    .mapToObj(
                        writer ->
                            clients
                                .get(writer % clients.size())
                                .update(
                                    sample.changed(
                                        row, raced, rivals.get((row + writer) % rivals.size())),
                                    List.of(raced))
                                .toCompletableFuture())
                    .toList()));
    // No drain: answers must be right as soon as the writers have been answered.
    IndexStrategy<Map<String, Object>> reader = clients.get(0);
    List<Search> searches =
        factory.searches(
            Lists.transform(rivals, value -> Query.of(where(raced).is(value))),
            Comparison.MAX_SAMPLE);
    List<List<Map<String, Object>>> answers =
        searches.stream().map(search -> Futures.await(reader.prepare(search).answer())).toList();
    List<Map<String, Object>> stored = reader.scan();
    int wrong = 0;
    for (int i = 0; i < searches.size(); i++) {
      Search search = searches.get(i);
      wrong +=
          Sets.symmetricDifference(
                  keys(answers.get(i).stream()),
                  keys(stored.stream().filter(row -> search.matches(row::get))))
              .size();
    }
    return wrong;
  }

  private Set<List<Object>> keys(Stream<Map<String, Object>> rows) {
    return rows.map(row -> sample.model().values(row, sample.schema().primaryKey()))
        .collect(Collectors.toSet());
  }
}
