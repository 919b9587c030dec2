package io.widerow.internal.session.parser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.widerow.error.InvalidInputException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs on the seeds alone, unless {@code JAZZER_FUZZ=1} is in the environment. */
class WriteParserFuzzTest {
  static Stream<Arguments> seeds() {
    return Stream.of(
            "INSERT INTO ks.\"T\" (a, b, c) VALUES (?, {'x': [1.5e3, -2], :k : (0x0a, null)}, now()) IF NOT EXISTS USING TTL :t AND TIMESTAMP 5",
            "insert into t json $${\"a\": 1}$$ default unset; -- end",
            "UPDATE t USING TTL 1 SET l = [1] + l, s -= {'a''b'}, m[?] = (int) 1 + 2, u.f = cast(1 as text) WHERE (a = 1) AND (c, d) IN ((1, 2), ?) IF v = 1",
            "DELETE m['k'], u.f FROM t /* ? */ WHERE a = 123e4567-e89b-12d3-a456-426614174000 AND c >= 1d2h",
            "BEGIN UNLOGGED BATCH USING TIMESTAMP ? UPDATE a SET b = fromJson(?) WHERE c = ?; DELETE FROM k.b WHERE c IN ? APPLY BATCH",
            "TRUNCATE TABLE ks.t",
            "SELECT * FROM t WHERE a = 'UPDATE'",
            "UPDATE t SET a = " + "[{(-".repeat(40))
        .map(text -> Arguments.of((Object) text.getBytes(UTF_8)));
  }

  @MethodSource("seeds")
  @FuzzTest(maxDuration = "90s")
  void anyTextIsParsedOrRefused(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    int markers = WriteParser.markers(text).size();
    List<Target> targets = Target.in(text);
    try {
      if (!targets.isEmpty() && targets.get(0).isInBatch()) {
        ParsedBatch.parse(text, targets);
      }
      for (Target target : targets) {
        check(text, target, markers);
      }
    } catch (SyntaxException | InvalidInputException refused) {
      assertThat(refused.getMessage()).hasSizeLessThan(100);
    }
  }

  /** The wrapper cuts writes and terms out of the text, and finds their values by number. */
  private static void check(String text, Target target, int markers) {
    ParsedWrite write = WriteParser.parse(text, target);
    String alone = text.substring(target.write().start(), target.write().end());
    assertThat(Target.in(alone)).map(Target::table).containsExactly(target.table());
    Stream.concat(
            write.assignments().stream().flatMap(each -> Stream.of(each.element(), each.value())),
            write.where().stream().map(ParsedWrite.Relation::value))
        .flatMap(Stream::ofNullable)
        .map(Term::span)
        .forEach(
            span -> {
              assertThat(span.endMarker()).isLessThanOrEqualTo(markers);
              assertThat(WriteParser.markers(text.substring(span.start(), span.end())))
                  .hasSize(span.endMarker() - span.firstMarker());
            });
  }
}
