package io.widerow.compare;

import static io.widerow.compare.ReportFormat.number;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.widerow.compare.Report.Result;
import io.widerow.compare.Report.Trial;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Weighs a report. A tie goes to the native index, which is simpler to run. */
final class Recommendation {
  /** Reads must gain this much before they pay for slower writes and a library. */
  private static final double WORTH_IT = 1.5;

  private static final int FEW_VALUES = 20;

  private final Report report;
  private final List<String> reasons = new ArrayList<>();

  Recommendation(Report report) {
    this.report = report;
  }

  List<String> lines() {
    List<String> won = new ArrayList<>();
    Set<Contender> preferred = EnumSet.noneOf(Contender.class);
    boolean faulty = false;
    for (Trial query : report.queries()) {
      Result ours = query.of(Contender.WIDEROW);
      Result rival = fastestNative(query);
      reasons.add(query.name() + ": " + finding(ours, rival));
      faulty |=
          ours.status() == Report.Status.WRONG_ANSWER || ours.status() == Report.Status.FAILED;
      if (isWorthIt(ours, rival)) {
        won.add(query.name());
      } else if (rival != null) {
        preferred.add(rival.contender());
      }
    }
    faulty |=
        report.races().stream()
            .anyMatch(race -> race.contender() == Contender.WIDEROW && race.wrongAnswers() > 0);
    weighWrites();
    weighStorage();
    report.distinctValues().forEach(this::weighCardinality);
    weighSafety();
    weighConditions();
    reasons.add(
        0,
        faulty
            ? "Do not choose Widerow on this evidence: it failed or gave a wrong answer."
            : verdict(won, preferred));
    return List.copyOf(reasons);
  }

  private String verdict(List<String> won, Set<Contender> preferred) {
    String natives =
        preferred.stream()
            .map(
                each ->
                    each
                        + (each == Contender.SASI || each == Contender.VIEW
                            ? " (which Cassandra calls experimental)"
                            : ""))
            .collect(joining(" or "));
    if (won.isEmpty()) {
      return preferred.isEmpty()
          ? "No recommendation: neither Widerow nor a native contender answered these queries."
          : "A native contender wins: use "
              + natives
              + ". Widerow gains too little here to pay for its writes and storage.";
    }
    return "Use Widerow for "
        + String.join(", ", won)
        + ", if those reads matter more than the costs below."
        + (preferred.isEmpty()
            ? ""
            : " For the other queries a native contender wins: use " + natives + ".");
  }

  /** Views are experimental and off by default, so one is the rival only where nothing else is. */
  private static @Nullable Result fastestNative(Trial trial) {
    return trial.results().stream()
        .filter(result -> result.contender().isNative() && result.timing() != null)
        .max(
            Comparator.comparing((Result result) -> result.contender() != Contender.VIEW)
                .thenComparingDouble(result -> timing(result).perSecond()))
        .orElse(null);
  }

  private static boolean isWorthIt(Result ours, @Nullable Result rival) {
    return ours.timing() != null
        && (rival == null
            || (timing(ours).clearlyBeats(timing(rival))
                && timing(ours).ratioTo(timing(rival)) >= WORTH_IT));
  }

  private static String finding(Result ours, @Nullable Result rival) {
    if (ours.timing() == null) {
      return "Widerow was not timed (" + ReportFormat.whyNotTimed(ours) + ").";
    } else if (rival == null) {
      return "no native contender that was tried answers it.";
    } else if (timing(ours).clearlyBeats(timing(rival))) {
      return "Widerow is "
          + number(timing(ours).ratioTo(timing(rival)))
          + " times as fast as "
          + rival.contender()
          + ".";
    } else if (timing(rival).clearlyBeats(timing(ours))) {
      return rival.contender()
          + " is "
          + number(timing(rival).ratioTo(timing(ours)))
          + " times as fast as Widerow.";
    }
    return "no clear difference between Widerow and " + rival.contender() + ".";
  }

  private void weighWrites() {
    for (Trial write : report.writes()) {
      // A table with no index at all is no rival for writes.
      Result rival =
          fastestNative(
              new Trial(
                  write.name(),
                  write.results().stream()
                      .filter(result -> result.contender() != Contender.FILTERING)
                      .toList()));
      if (rival != null) {
        reasons.add(
            "Write cost, " + write.name() + ": " + finding(write.of(Contender.WIDEROW), rival));
      }
    }
  }

  private void weighStorage() {
    Long ours = report.bytes().get(Contender.WIDEROW);
    report.bytes().entrySet().stream()
        .filter(
            size ->
                ours != null
                    && size.getValue() > 0
                    && size.getKey().isNative()
                    && size.getKey() != Contender.FILTERING)
        .min(Map.Entry.comparingByValue())
        .ifPresent(
            least ->
                reasons.add(
                    "Storage: Widerow takes "
                        + number((double) requireNonNull(ours) / least.getValue())
                        + " times the space of "
                        + least.getKey()
                        + "."));
  }

  private void weighCardinality(String column, int distinct) {
    String start = "Cardinality: " + column + " has " + distinct + " values in the sample. ";
    if (distinct * 2L > report.rows()) {
      reasons.add(
          start
              + "A native index searches every token range for such rare values, so it slows as nodes are added; Widerow does not.");
    } else if (distinct <= FEW_VALUES) {
      reasons.add(
          start
              + "A native index fills a page of such common values from the first nodes it asks, while Widerow's partitions grow large and hot unless they are sharded.");
    } else {
      reasons.add(start + "That suits either kind of index.");
    }
  }

  private void weighSafety() {
    for (Trial query : report.queries()) {
      Timing ours = query.of(Contender.WIDEROW).timing();
      query.results().stream()
          .filter(result -> result.contender() == Contender.VIEW && result.timing() != null)
          .filter(view -> ours == null || !ours.clearlyBeats(timing(view)))
          .forEach(
              view ->
                  reasons.add(
                      query.name()
                          + ": a materialized view matches or beats Widerow. Cassandra calls views experimental, and they can drift from their table."));
    }
    reasons.add(
        "Atomicity: SAI, SASI and legacy indexes change with their row, whoever writes it. Widerow needs every write to go through the library, or a reindex afterwards.");
    report.races().stream()
        .filter(race -> race.wrongAnswers() > 0)
        .forEach(
            race ->
                reasons.add(
                    "Races: " + race.contender() + " gave " + ReportFormat.race(race) + "."));
  }

  private void weighConditions() {
    if (report.nodes() == 1) {
      reasons.add(
          "One node hides the cost of fan-out: on a cluster a native index may ask many nodes, and Widerow's requests cross the network. Compare again at your real size.");
    }
    if (report.bytes().isEmpty()) {
      reasons.add(
          "The sample was not flushed, so reads may have come from memtables, and sizes are unknown.");
    }
  }

  private static Timing timing(Result result) {
    return requireNonNull(result.timing());
  }
}
