package io.widerow.it.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.widerow.it.support.ChildProcess;
import io.widerow.it.support.TestKeyspace;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The {@code demo} command of the examples jar, as a user runs it. */
class DemoIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  @Test
  void theTourFindsTheRightUsersAtEachStep() {
    var result = ChildProcess.examples("demo", "--contact-point", keyspace.contactPoint()).run();

    assertThat(result.exitCode()).as(result.stderr()).isZero();
    assertThat(
            Pattern.compile("(?m)^ +(\\d+) .*@")
                .matcher(result.stdout())
                .results()
                .map(row -> row.group(1)))
        .containsExactly(
            "42", // by email
            "100", "107", "114", // by prefix
            "498", "493", "488", "483", "478", "473", // two pages
            "87", "82", "77", "72", "67", "62", // March
            "500", "498"); // after the move
    assertThat(result.stdout())
        .contains(
            "1 index read, no entity reads",
            "Lagos has 99 users, Recife 101",
            "Index.named(\"by_name\")");
  }

  @Test
  void aNameRunsItsExample() {
    var result =
        ChildProcess.examples("demo", "keywords", "--contact-point", keyspace.contactPoint()).run();

    assertThat(result.exitCode()).as(result.stderr()).isZero();
    assertThat(result.stdout()).contains("creme: [Crème brûlée]");
  }

  @Test
  void theListNamesEveryPatternWithoutACluster() {
    var result = ChildProcess.examples("demo", "--list").run();

    assertThat(result.stderr()).isEmpty();
    assertThat(result.stdout().lines().map(line -> line.substring(0, line.indexOf(' '))))
        .contains(
            "wide-row",
            "timeline",
            "one-to-one",
            "one-to-few",
            "one-to-many",
            "composite",
            "dynamic-composite",
            "three-table",
            "indexed-collections",
            "global",
            "covering",
            "keywords",
            "unique");
  }

  @Test
  void anUnknownNameIsRefusedWithTheChoices() {
    var result = ChildProcess.examples("demo", "widerow").run();

    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.stderr())
        .startsWith("error: There is no example \"widerow\"")
        .contains("wide-row")
        .hasLineCount(1);
  }
}
