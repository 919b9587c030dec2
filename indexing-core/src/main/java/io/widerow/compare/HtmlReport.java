package io.widerow.compare;

import com.google.common.html.HtmlEscapers;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** A report as one page. The charts are bars in table rows, so they need no script or image. */
final class HtmlReport {
  private static final String HEAD =
      """
      <!doctype html>
      <html lang="en"><head><meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <style>
      :root { color-scheme: light dark }
      body { font: 15px/1.45 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
      h1, h2, li { overflow-wrap: anywhere }
      h2 { font-size: 1.1rem; margin: 2rem 0 .4rem }
      section { overflow-x: auto }
      table { border-collapse: collapse; width: 100%; min-width: 46rem }
      th, td { padding: .3rem .6rem; border-bottom: 1px solid #8884; text-align: right }
      td { font-variant-numeric: tabular-nums; white-space: nowrap }
      thead th, small, .why { font-weight: normal; font-size: .85rem; opacity: .75 }
      tbody th { text-align: left; width: 11rem; font-weight: 500 }
      small { display: block }
      .why { text-align: left; white-space: normal }
      .chart { width: 36% }
      .chart div { position: relative; height: 1rem }
      .chart span { position: absolute; box-sizing: border-box }
      .bar { left: 0; height: 100%; min-width: 1px; background: #98a2ad }
      .ours { background: #2f7ed8 }
      .spread { top: 25%; height: 50%; border: solid; border-width: 0 1px;
        background: linear-gradient(currentColor 0 0) center / 100% 1px no-repeat }
      li:first-child { font-weight: 600 }
      </style>
      """;

  private final StringBuilder html = new StringBuilder(HEAD);

  private HtmlReport() {}

  static String of(Report report) {
    HtmlReport page = new HtmlReport();
    String title = "Indexes compared on " + report.table();
    page.element("title", title);
    page.html.append("</head><body>\n");
    page.element("h1", title);
    page.element(
        "p",
        ReportFormat.conditions(report)
            + ". Bars show the median round, and whiskers the slowest and the fastest.");
    report.queries().forEach(trial -> page.trial("Query: ", trial));
    report.writes().forEach(trial -> page.trial("Write: ", trial));
    if (!report.bytes().isEmpty()) {
      page.sizes(report.bytes());
    }
    if (!report.races().isEmpty()) {
      page.element("h2", "Racing writers");
      report
          .races()
          .forEach(race -> page.element("p", race.contender() + ": " + ReportFormat.race(race)));
    }
    page.element("h2", "Recommendation");
    page.html.append("<ul>\n");
    report.recommendation().forEach(line -> page.element("li", line));
    return page.html.append("</ul></body></html>\n").toString();
  }

  private void trial(String kind, Report.Trial trial) {
    double scale =
        trial.results().stream()
            .map(Report.Result::timing)
            .filter(Objects::nonNull)
            .mapToDouble(Timing::fastest)
            .max()
            .orElse(1);
    element("h2", kind + trial.name());
    html.append("<section><table><thead><tr><th></th><th>longer is faster</th>");
    ReportFormat.HEADINGS.forEach(heading -> element("th", heading));
    html.append("</tr></thead><tbody>\n");
    for (Report.Result result : trial.results()) {
      Timing timing = result.timing();
      startRow(result.contender(), timing == null ? "" : result.note());
      if (timing == null) {
        html.append("<td class=\"why\" colspan=\"7\">")
            .append(escape(ReportFormat.whyNotTimed(result)))
            .append("</td>");
      } else {
        chart(
            result.contender(),
            timing.perSecond() / scale,
            "<span class=\"spread\" style=\"left:%s;width:%s\"></span>"
                .formatted(
                    percent(timing.slowest() / scale),
                    percent((timing.fastest() - timing.slowest()) / scale)));
        ReportFormat.cells(timing, result.nodes()).forEach(cell -> element("td", cell));
      }
      html.append("</tr>\n");
    }
    html.append("</tbody></table></section>\n");
  }

  private void sizes(Map<Contender, Long> sizes) {
    double scale = Math.max(1, Collections.max(sizes.values()));
    element("h2", "Size on disk, table and indexes");
    html.append("<section><table><tbody>\n");
    sizes.forEach(
        (contender, bytes) -> {
          startRow(contender, "");
          chart(contender, bytes / scale, "");
          html.append("<td class=\"why\">")
              .append(ReportFormat.mebibytes(bytes))
              .append("</td></tr>\n");
        });
    html.append("</tbody></table></section>\n");
  }

  private void startRow(Contender contender, String note) {
    html.append("<tr><th scope=\"row\">").append(contender);
    element("small", note);
    html.append("</th>");
  }

  private void chart(Contender contender, double share, String whiskers) {
    html.append(
        "<td class=\"chart\"><div><span class=\"bar%s\" style=\"width:%s\"></span>%s</div></td>"
            .formatted(contender == Contender.WIDEROW ? " ours" : "", percent(share), whiskers));
  }

  private void element(String tag, String text) {
    html.append("<%1$s>%2$s</%1$s>\n".formatted(tag, escape(text)));
  }

  private static String percent(double share) {
    return String.format(Locale.ROOT, "%.2f%%", 100 * share);
  }

  private static String escape(String text) {
    return HtmlEscapers.htmlEscaper().escape(text);
  }
}
