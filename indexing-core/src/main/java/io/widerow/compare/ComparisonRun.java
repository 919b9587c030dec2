package io.widerow.compare;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.widerow.compare.Report.Result;
import io.widerow.compare.Report.Status;
import io.widerow.compare.Report.Trial;
import io.widerow.error.NoIndexException;
import io.widerow.error.WiderowException;
import io.widerow.index.Index;
import io.widerow.index.KeyPart;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/** One run of a comparison: set up, load, check, time the reads, time the writes, race. */
final class ComparisonRun {
  private final Comparison plan;
  private final ScratchKeyspace scratch;
  private final Sample sample;
  private final StrategyFactory<Map<String, Object>> factory;
  private final Map<Contender, IndexStrategy<Map<String, Object>>> strategies =
      new EnumMap<>(Contender.class);
  private final Map<Contender, String> absent = new EnumMap<>(Contender.class);

  /** What one contender does in a trial. */
  private record Entry(LongFunction<CompletionStage<?>> operation, String note) {}

  ComparisonRun(Comparison plan, ScratchKeyspace scratch, Sample sample) {
    this.plan = plan;
    this.scratch = scratch;
    this.sample = sample;
    factory = new StrategyFactory<>(scratch, sample.model(), plan.indexes);
  }

  Report run() {
    List<List<Search>> searches =
        plan.questions.stream()
            .map(
                question ->
                    factory.searches(
                        question.variants().apply(sample), question.limit(), question.totalled()))
            .toList();
    try {
      plan.contenders.forEach(
          contender -> load(contender, Lists.transform(searches, variants -> variants.get(0))));
      Map<Contender, Long> bytes = flushAndMeasure();
      List<Trial> queries =
          IntStream.range(0, searches.size())
              .mapToObj(i -> query(plan.questions.get(i).name(), searches.get(i)))
              .toList();
      SampleWrites sampleWrites = new SampleWrites(sample, plan.indexes);
      // Before the timed writes, whose own races would be counted too.
      plan.progress.accept("Racing writers");
      List<Report.Race> races = sampleWrites.race(factory, strategies);
      List<Trial> writes = writes(sampleWrites);
      return new Report(
          plan.keyspace + "." + plan.table,
          sample.rows().size(),
          scratch.localNodes(),
          scratch.consistency().name(),
          plan.pace,
          queries,
          writes,
          distinctValues(),
          bytes,
          races);
    } finally {
      strategies.values().forEach(IndexStrategy::close);
    }
  }

  private void load(Contender contender, List<Search> searches) {
    plan.progress.accept("Loading " + contender);
    try {
      IndexStrategy<Map<String, Object>> strategy =
          factory.create(contender, tableOf(contender), searches);
      strategies.put(contender, strategy);
      strategy.load(sample.rows());
    } catch (UnsupportedByContenderException | QueryValidationException e) {
      if (contender == Contender.WIDEROW) {
        throw e;
      }
      strategies.remove(contender);
      absent.put(contender, String.valueOf(e.getMessage()));
    }
  }

  /** No name starts with another, so each contender's helper tables can be told apart. */
  private static String tableOf(Contender contender) {
    return "by_" + contender.name().toLowerCase(Locale.ROOT);
  }

  private void flush() {
    if (plan.storage != null) {
      plan.storage.flush(scratch.keyspace());
    }
  }

  private Map<Contender, Long> flushAndMeasure() {
    Map<Contender, Long> bytes = new EnumMap<>(Contender.class);
    Storage storage = plan.storage;
    if (storage != null) {
      flush();
      // Cassandra leaves SASI's files out of a table's size.
      Sets.difference(strategies.keySet(), Set.of(Contender.SASI))
          .forEach(
              contender ->
                  bytes.put(
                      contender,
                      scratch
                          .tablesStartingWith(tableOf(contender))
                          .mapToLong(table -> storage.bytes(scratch.keyspace(), table))
                          .sum()));
    }
    return bytes;
  }

  private Trial query(String name, List<Search> variants) {
    AnswerCheck<Map<String, Object>> check = factory.check(sample.rows(), variants);
    return trial(
        name,
        strategy -> {
          List<? extends IndexStrategy.PreparedQuery<?>> queries = check.verified(strategy);
          return new Entry(IndexStrategy.PreparedQuery.inTurn(queries), queries.get(0).note());
        });
  }

  private List<Trial> writes(SampleWrites sampleWrites) {
    List<Trial> trials = new ArrayList<>();
    String column = sampleWrites.column();
    if (column != null) {
      trials.add(
          trial(
              "update " + column,
              strategy ->
                  new Entry(
                      turn -> strategy.update(sampleWrites.row(turn, 0), List.of(column)), "")));
    }
    trials.add(
        trial(
            "save a whole row",
            strategy -> new Entry(turn -> strategy.save(sampleWrites.row(turn, 1)), "")));
    return trials;
  }

  private Trial trial(String name, Function<IndexStrategy<Map<String, Object>>, Entry> entries) {
    plan.progress.accept("Timing " + name);
    Map<Contender, Result> results = new EnumMap<>(Contender.class);
    absent.forEach(
        (contender, why) ->
            results.put(contender, new Result(contender, Status.UNSUPPORTED, why, null, null)));
    Map<Contender, Entry> ready = new EnumMap<>(Contender.class);
    Map<Contender, Workload> workloads = new EnumMap<>(Contender.class);
    strategies.forEach(
        (contender, strategy) -> {
          try {
            Entry entry = entries.apply(strategy);
            ready.put(contender, entry);
            workloads.put(
                contender,
                Workload.async(strategy.cql(), plan.pace.concurrency(), entry.operation())
                    .drainedBy(strategy::drain));
          } catch (UnsupportedByContenderException
              | WrongAnswerException
              | DriverException
              | WiderowException e) {
            results.put(contender, untimed(contender, e));
          }
        });
    Rounds.run(
            workloads,
            plan.pace,
            this::flush,
            (contender, failure) -> results.put(contender, untimed(contender, failure)))
        .forEach(
            (contender, timing) ->
                results.put(
                    contender,
                    new Result(
                        contender,
                        Status.TIMED,
                        requireNonNull(ready.get(contender)).note(),
                        timing,
                        requireNonNull(workloads.get(contender)).nodesContacted())));
    return new Trial(name, List.copyOf(results.values()));
  }

  private static Result untimed(Contender contender, RuntimeException why) {
    boolean refused =
        why instanceof UnsupportedByContenderException
            || why instanceof QueryValidationException
            || why instanceof NoIndexException;
    Status status =
        refused
            ? Status.UNSUPPORTED
            : why instanceof WrongAnswerException ? Status.WRONG_ANSWER : Status.FAILED;
    return new Result(contender, status, String.valueOf(why.getMessage()), null, null);
  }

  private Map<String, Integer> distinctValues() {
    Map<String, Integer> counts = new LinkedHashMap<>();
    for (Index index : plan.indexes) {
      KeyPart first = index.parts().get(0);
      counts.putIfAbsent(first.path(), (int) sample.values(first).distinct().count());
    }
    return counts;
  }
}
