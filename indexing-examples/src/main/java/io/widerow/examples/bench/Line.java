package io.widerow.examples.bench;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.widerow.compare.Timing;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.DoubleSummaryStatistics;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The result of one case. A ratio above 1 means that ours is the faster. */
public record Line(
    String name,
    @Nullable Double target,
    String against,
    int rows,
    int rewrites,
    int nodes,
    boolean flushed,
    Timing ours,
    Timing theirs)
    implements Result {
  private static final String ROW = "%-34s %7s %14s %10s %9s %9s %15s %15s %11s  %s";

  @Override
  public String heading() {
    return ROW.formatted(
        "case",
        "ratio",
        "by round",
        "target",
        "ours/s",
        "theirs/s",
        "ours p50/p99",
        "theirs p50/p99",
        "requests",
        "against");
  }

  @Override
  public String toText() {
    DoubleSummaryStatistics spread = ratiosByRound();
    return ROW.formatted(
        name,
        text(ratio()),
        text(spread.getMin()) + "-" + text(spread.getMax()),
        target == null ? "-" : text(target) + (ratio() >= target ? " met" : " MISS"),
        text(ours.perSecond()),
        text(theirs.perSecond()),
        latencies(ours),
        latencies(theirs),
        text(ours.requests()) + "/" + text(theirs.requests()),
        against);
  }

  @Override
  public String toJson() {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("case", name)
            .put("ratio", rounded(ratio()))
            .put("target", target);
    json.put("met", target == null ? null : Boolean.valueOf(ratio() >= target));
    json.putArray("spread")
        .add(rounded(ratiosByRound().getMin()))
        .add(rounded(ratiosByRound().getMax()));
    json.put("against", against)
        .put("rows", rows)
        .put("rewrites", rewrites)
        .put("nodes", nodes)
        .put("flushed", flushed);
    describe(json.putObject("ours"), ours);
    describe(json.putObject("theirs"), theirs);
    return json.toString();
  }

  private static void describe(ObjectNode json, Timing timing) {
    json.put("perSecond", rounded(timing.perSecond()));
    timing.rounds().forEach(round -> json.withArrayProperty("rounds").add(rounded(round)));
    json.put("p50Millis", rounded(timing.p50Millis()))
        .put("p99Millis", rounded(timing.p99Millis()))
        .put("requests", rounded(timing.requests()));
  }

  private double ratio() {
    return ours.ratioTo(theirs);
  }

  private DoubleSummaryStatistics ratiosByRound() {
    return IntStream.range(0, ours.rounds().size())
        .mapToDouble(i -> ours.rounds().get(i) / theirs.rounds().get(i))
        .summaryStatistics();
  }

  private static String latencies(Timing timing) {
    return text(timing.p50Millis()) + "/" + text(timing.p99Millis());
  }

  private static String text(@Nullable Double value) {
    return value == null ? "-" : threeDigits(value).stripTrailingZeros().toPlainString();
  }

  private static @Nullable Double rounded(@Nullable Double value) {
    return value == null ? null : threeDigits(value).doubleValue();
  }

  private static BigDecimal threeDigits(double value) {
    return new BigDecimal(value, new MathContext(3));
  }
}
