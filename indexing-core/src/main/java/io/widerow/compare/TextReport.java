package io.widerow.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A report as aligned tables. */
final class TextReport {
  private static final String ROW = "  %-18s %9s %25s %8s %8s %9s %6s  %s";

  private final List<String> lines = new ArrayList<>();

  private TextReport() {}

  static String of(Report report) {
    TextReport text = new TextReport();
    text.line(report.table() + ": " + ReportFormat.conditions(report));
    report.queries().forEach(trial -> text.trial("Query: ", trial));
    report.writes().forEach(trial -> text.trial("Write: ", trial));
    if (!report.bytes().isEmpty()) {
      text.heading("Size on disk, table and indexes");
      report
          .bytes()
          .forEach((contender, bytes) -> text.fact(contender, ReportFormat.mebibytes(bytes)));
    }
    if (!report.races().isEmpty()) {
      text.heading("Racing writers");
      report.races().forEach(race -> text.fact(race.contender(), ReportFormat.race(race)));
    }
    text.heading("Recommendation");
    report.recommendation().forEach(line -> text.line("  " + line));
    return String.join("\n", text.lines) + "\n";
  }

  private void trial(String kind, Report.Trial trial) {
    heading(kind + trial.name());
    row("", ReportFormat.HEADINGS, "");
    for (Report.Result result : trial.results()) {
      if (result.timing() == null) {
        fact(result.contender(), ReportFormat.whyNotTimed(result));
      } else {
        row(
            result.contender().toString(),
            ReportFormat.cells(result.timing(), result.nodes()),
            result.note());
      }
    }
  }

  private void row(String first, List<String> cells, String note) {
    line(
        ROW.formatted(
            Stream.of(List.of(first), cells, List.of(note)).flatMap(List::stream).toArray()));
  }

  private void fact(Contender contender, String fact) {
    line("  %-18s %s".formatted(contender, fact));
  }

  private void heading(String heading) {
    line("");
    line(heading);
  }

  /** Names come from the user and reasons from the server: neither may steer the terminal. */
  private void line(String line) {
    lines.add(line.replaceAll("\\p{Cc}", " ").stripTrailing());
  }
}
