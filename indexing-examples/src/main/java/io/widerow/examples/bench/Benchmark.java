package io.widerow.examples.bench;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlSession;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.widerow.compare.MeteredSession;
import io.widerow.compare.Pace;
import io.widerow.compare.Rounds;
import io.widerow.compare.ScratchKeyspace;
import io.widerow.compare.Storage;
import io.widerow.compare.Timing;
import io.widerow.compare.Workload;
import io.widerow.compare.WrongAnswerException;
import io.widerow.testkit.Cluster;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs cases on a cluster, with the contenders and the timing of a comparison. */
public final class Benchmark {
  private static final int GROWTH = 10;
  private static final List<Integer> RING_SIZES = List.of(3, 12, 50);

  /** Time may grow by half, so throughput may fall to two thirds. */
  private static final double GROWTH_TARGET = 0.67;

  private final Cluster cluster;
  private final CqlSession session;
  private final @Nullable Storage storage;
  private final Pace pace;
  private final boolean keep;
  private final Consumer<Result> output;

  /** With {@code keep}, loaded tables stay for later runs, and those of earlier ones are used. */
  public Benchmark(
      Cluster cluster,
      CqlSession session,
      @Nullable Storage storage,
      Pace pace,
      boolean keep,
      Consumer<Result> output) {
    this.cluster = cluster;
    this.session = session;
    this.storage = storage;
    this.pace = pace;
    this.keep = keep;
    this.output = output;
  }

  public void run(Mode mode, Collection<String> names, Dataset data) {
    List<Case> cases = mode.cases().stream().filter(each -> names.contains(each.name())).toList();
    switch (mode) {
      case TARGETS, LOSSES -> againstRivals(cases, names.contains(SessionCase.NAME), data);
      case REQUESTS -> countRequests(cases, data);
      case GROWTH -> againstSmaller(cases, data);
      case FEATURES -> {
        againstPlainCql(names, "small", data.thinned(GROWTH));
        againstPlainCql(names, "large", data);
      }
    }
  }

  private void againstRivals(List<Case> cases, boolean withSession, Dataset data) {
    try (Tables tables = tables(data)) {
      tables.load(
          Stream.concat(
                  sides(cases).stream(), withSession ? SessionCase.SIDES.stream() : Stream.of())
              .toList(),
          this::flush);
      for (Case each : cases) {
        time(
            each.name(),
            each.target(),
            each.rival().contender.toString(),
            data,
            tables.keyspace(),
            workload(each, tables, each.ours()),
            workload(each, tables, each.rival()));
      }
      if (withSession) {
        againstNoWrapper(tables);
      }
    }
  }

  private void againstNoWrapper(Tables tables) {
    try (SessionCase wrapped = new SessionCase(tables, pace.concurrency())) {
      for (SessionCase.Pair pair : wrapped.pairs()) {
        time(
            pair.name(),
            pair.target(),
            pair.against(),
            tables.data(),
            tables.keyspace(),
            pair.ours(),
            pair.theirs());
      }
    }
  }

  private void countRequests(List<Case> cases, Dataset data) {
    try (Tables loaded = tables(data)) {
      loaded.load(sides(cases), this::flush);
      for (int nodes : RING_SIZES) {
        SimulatedRing ring = new SimulatedRing(session, nodes);
        try (Tables tables = new Tables(new ScratchKeyspace(ring, loaded.keyspace(), true), data)) {
          tables.load(sides(cases), keyspace -> {});
          for (Case each : cases) {
            output.accept(
                new RequestCounts(
                    each.name(),
                    nodes,
                    each.rival().contender.toString(),
                    RequestCounts.Cost.of(ring, workload(each, tables, each.ours())),
                    RequestCounts.Cost.of(ring, workload(each, tables, each.rival()))));
          }
        }
      }
    }
  }

  private static List<Side> sides(List<Case> cases) {
    return cases.stream().flatMap(each -> Stream.of(each.ours(), each.rival())).toList();
  }

  private void againstSmaller(List<Case> cases, Dataset data) {
    try (Tables large = tables(data);
        Tables small = tables(data.thinned(GROWTH))) {
      for (Tables tables : List.of(large, small)) {
        tables.load(Lists.transform(cases, Case::ours), this::flush);
      }
      for (Case each : cases) {
        time(
            "growth/" + each.name(),
            GROWTH_TARGET,
            "a tenth of the rows",
            data,
            large.keyspace(),
            workload(each, large, each.ours()),
            workload(each, small, each.ours()));
      }
    }
  }

  private void againstPlainCql(Collection<String> names, String size, Dataset data) {
    try (ScratchKeyspace scratch = keyspace(ScratchKeyspace.randomName("bench"), false);
        Features features = new Features(scratch, data)) {
      System.err.printf("Loading %,d rows for each feature%n", data.members().size());
      Map<String, Feature> loaded =
          Maps.toMap(Iterables.filter(Features.names(), names::contains), features::load);
      flush(scratch.keyspace());
      MeteredSession cql = features.cql();
      loaded.forEach(
          (name, feature) -> {
            time(
                name + "/" + size + "/blocking",
                null,
                "plain CQL",
                data,
                scratch.keyspace(),
                Workload.blocking(cql, feature.blocking()).drainedBy(features::drain),
                Workload.blocking(
                    cql, turn -> feature.plain().apply(turn).toCompletableFuture().join()));
            time(
                name + "/" + size + "/async",
                null,
                "plain CQL",
                data,
                scratch.keyspace(),
                Workload.async(cql, pace.concurrency(), feature.async()).drainedBy(features::drain),
                Workload.async(cql, pace.concurrency(), feature.plain()));
          });
    }
  }

  private Workload workload(Case each, Tables tables, Side side) {
    try {
      return each.work().on(tables, side, pace.concurrency());
    } catch (WrongAnswerException e) {
      throw new IllegalStateException(
          side.contender + " answers " + each.name() + " wrongly: " + e.getMessage(), e);
    }
  }

  private void time(
      String name,
      @Nullable Double target,
      String against,
      Dataset data,
      String keyspace,
      Workload ours,
      Workload theirs) {
    Map<Workload, Timing> timings =
        Rounds.run(
            Maps.toMap(List.of(ours, theirs), workload -> workload),
            pace,
            () -> flush(keyspace),
            (workload, failure) -> {
              throw failure;
            });
    output.accept(
        new Line(
            name,
            target,
            against,
            data.members().size(),
            data.rewrites(),
            cluster.nodeCount(),
            storage != null,
            requireNonNull(timings.get(ours)),
            requireNonNull(timings.get(theirs))));
  }

  private Tables tables(Dataset data) {
    return new Tables(
        keyspace(keep ? "widerow_bench_" + data.name() : ScratchKeyspace.randomName("bench"), keep),
        data);
  }

  private ScratchKeyspace keyspace(String name, boolean kept) {
    cluster.createKeyspace(session, name);
    return new ScratchKeyspace(session, name, kept);
  }

  private void flush(String keyspace) {
    if (storage != null) {
      storage.flush(keyspace);
    }
  }
}
