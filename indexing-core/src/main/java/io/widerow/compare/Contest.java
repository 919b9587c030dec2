package io.widerow.compare;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.widerow.compare.Report.Result;
import io.widerow.compare.Report.Status;
import io.widerow.compare.Report.Trial;
import io.widerow.compare.internal.AnswerCheck;
import io.widerow.compare.internal.Arena;
import io.widerow.compare.internal.Entrant;
import io.widerow.compare.internal.Rounds;
import io.widerow.compare.internal.Scratch;
import io.widerow.compare.internal.Search;
import io.widerow.compare.internal.Unsupported;
import io.widerow.compare.internal.Workload;
import io.widerow.compare.internal.WrongAnswer;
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
final class Contest {
  private final Comparison plan;
  private final Scratch scratch;
  private final Sample sample;
  private final Arena<Map<String, Object>> arena;
  private final Map<Contender, Entrant<Map<String, Object>>> entrants =
      new EnumMap<>(Contender.class);
  private final Map<Contender, String> absent = new EnumMap<>(Contender.class);

  /** What one contender does in a trial. */
  private record Entry(LongFunction<CompletionStage<?>> operation, String note) {}

  Contest(Comparison plan, Scratch scratch, Sample sample) {
    this.plan = plan;
    this.scratch = scratch;
    this.sample = sample;
    arena = new Arena<>(scratch, sample.model(), plan.indexes);
  }

  Report run() {
    List<List<Search>> searches =
        plan.questions.stream()
            .map(question -> arena.searches(question.variants().apply(sample), question.limit()))
            .toList();
    try {
      plan.contenders.forEach(
          contender -> enter(contender, Lists.transform(searches, variants -> variants.get(0))));
      Map<Contender, Long> bytes = flushAndMeasure();
      List<Trial> queries =
          IntStream.range(0, searches.size())
              .mapToObj(i -> query(plan.questions.get(i).name(), searches.get(i)))
              .toList();
      Rewrites rewrites = new Rewrites(sample, plan.indexes);
      // Before the timed writes, whose own races would be counted too.
      plan.progress.accept("Racing writers");
      List<Report.Race> races = rewrites.race(arena, entrants);
      List<Trial> writes = writes(rewrites);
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
      entrants.values().forEach(Entrant::close);
    }
  }

  private void enter(Contender contender, List<Search> searches) {
    plan.progress.accept("Loading " + contender);
    try {
      Entrant<Map<String, Object>> entrant = arena.enter(contender, tableOf(contender), searches);
      entrants.put(contender, entrant);
      entrant.load(sample.rows());
    } catch (Unsupported | QueryValidationException e) {
      if (contender == Contender.WIDEROW) {
        throw e;
      }
      entrants.remove(contender);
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
      Sets.difference(entrants.keySet(), Set.of(Contender.SASI))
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
    AnswerCheck<Map<String, Object>> check = arena.check(sample.rows(), variants);
    return trial(
        name,
        entrant -> {
          List<Entrant.Reading<Map<String, Object>>> readings = check.verified(entrant);
          return new Entry(Entrant.Reading.inTurn(readings), readings.get(0).note());
        });
  }

  private List<Trial> writes(Rewrites rewrites) {
    List<Trial> trials = new ArrayList<>();
    String column = rewrites.column();
    if (column != null) {
      trials.add(
          trial(
              "update " + column,
              entrant ->
                  new Entry(turn -> entrant.update(rewrites.row(turn, 0), List.of(column)), "")));
    }
    trials.add(
        trial(
            "save a whole row",
            entrant -> new Entry(turn -> entrant.save(rewrites.row(turn, 1)), "")));
    return trials;
  }

  private Trial trial(String name, Function<Entrant<Map<String, Object>>, Entry> entries) {
    plan.progress.accept("Timing " + name);
    Map<Contender, Result> results = new EnumMap<>(Contender.class);
    absent.forEach(
        (contender, why) ->
            results.put(contender, new Result(contender, Status.UNSUPPORTED, why, null, null)));
    Map<Contender, Entry> ready = new EnumMap<>(Contender.class);
    Map<Contender, Workload> workloads = new EnumMap<>(Contender.class);
    entrants.forEach(
        (contender, entrant) -> {
          try {
            Entry entry = entries.apply(entrant);
            ready.put(contender, entry);
            workloads.put(
                contender,
                Workload.async(entrant.cql(), plan.pace.concurrency(), entry.operation())
                    .drainedBy(entrant::drain));
          } catch (Unsupported | WrongAnswer | DriverException | WiderowException e) {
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
        why instanceof Unsupported
            || why instanceof QueryValidationException
            || why instanceof NoIndexException;
    Status status =
        refused
            ? Status.UNSUPPORTED
            : why instanceof WrongAnswer ? Status.WRONG_ANSWER : Status.FAILED;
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
