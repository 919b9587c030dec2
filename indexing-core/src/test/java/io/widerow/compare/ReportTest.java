package io.widerow.compare;

import static io.widerow.compare.Contender.SAI;
import static io.widerow.compare.Contender.WIDEROW;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.widerow.compare.Report.Result;
import io.widerow.compare.Report.Status;
import io.widerow.compare.Report.Trial;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReportTest {
  @Test
  void aClearWinRecommendsWiderowAndNamesItsCosts() {
    List<String> lines =
        report("page", 1, timed(WIDEROW, 900, 1000, 1100), timed(SAI, 190, 200, 210))
            .recommendation();

    assertThat(lines.get(0)).startsWith("Use Widerow for page");
    assertThat(String.join("\n", lines))
        .contains(
            "Widerow is 5.00 times as fast as SAI",
            "SAI is 4.00 times as fast as Widerow",
            "3.00 times the space of SAI",
            "city has 4 values",
            "Atomicity",
            "One node hides the cost of fan-out");
  }

  @Test
  void aFasterNativeIndexIsRecommended() {
    List<String> lines = report("page", 3, timed(WIDEROW, 100), timed(SAI, 200)).recommendation();

    assertThat(lines.get(0)).startsWith("A native contender wins: use SAI");
    assertThat(lines).noneMatch(line -> line.contains("One node"));
  }

  @Test
  void aWinWithinTheSpreadOrASmallOneGoesToTheNativeIndex() {
    assertThat(
            report("page", 1, timed(WIDEROW, 150, 400, 500), timed(SAI, 190, 200, 210))
                .recommendation()
                .get(0))
        .contains("use SAI");
    assertThat(report("page", 1, timed(WIDEROW, 130), timed(SAI, 100)).recommendation().get(0))
        .contains("use SAI");
  }

  @Test
  void aWrongAnswerOfOursRulesUsOut() {
    Result wrong = new Result(WIDEROW, Status.WRONG_ANSWER, "9 rows instead of 10", null, null);

    assertThat(report("page", 1, wrong, timed(SAI, 1)).recommendation().get(0))
        .startsWith("Do not choose Widerow");
  }

  @Test
  void namesAndReasonsStayTextInEveryForm() throws IOException {
    String name = "<script>\"a\" & \033[2J 100%s";
    Report report =
        report(
            name,
            1,
            timed(WIDEROW, 10, 20, 60),
            new Result(SAI, Status.UNSUPPORTED, "<img src=x>", null, null));

    assertThat(report.toHtml())
        .doesNotContain("<script", "<img")
        .contains("&lt;script&gt;&quot;a&quot; &amp;", "&lt;img src=x&gt;");
    assertThat(report.toText())
        .doesNotContain("\033")
        .contains("100%s", "unsupported: <img src=x>");
    JsonNode json = new ObjectMapper().readTree(report.toJson());
    assertThat(json.at("/queries/0/name").asText()).isEqualTo(name);
    assertThat(json.at("/queries/0/results/0/timing/perSecond").asDouble()).isEqualTo(20);
    assertThat(json.at("/recommendation/0").asText()).startsWith("Use Widerow");
  }

  private static Report report(String query, int nodes, Result... results) {
    return new Report(
        "app.users",
        1000,
        nodes,
        "LOCAL_QUORUM",
        Pace.DEFAULT,
        List.of(new Trial(query, List.of(results))),
        List.of(new Trial("save", List.of(timed(WIDEROW, 100), timed(SAI, 400)))),
        Map.of("city", 4),
        Map.of(WIDEROW, 3000L, SAI, 1000L),
        List.of());
  }

  private static Result timed(Contender contender, double... rounds) {
    return new Result(
        contender,
        Status.TIMED,
        "",
        new Timing(Arrays.stream(rounds).boxed().toList(), 1.0, 2.0, 1),
        1);
  }
}
