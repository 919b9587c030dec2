package io.widerow.it.operations;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.cql.Row;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.widerow.it.support.ChildProcess;
import io.widerow.it.support.ChildProcess.Launch;
import io.widerow.it.support.ChildProcess.Result;
import io.widerow.it.support.TestKeyspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class CommandLineIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  @AutoClose private final People people = new People(keyspace);
  @TempDir Path directory;

  @Test
  void anIndexIsAddedBesideTwoWriterProcessesThoughItsBuildIsKilled() {
    LiveAdd.check(keyspace, people, 1000);
  }

  @Test
  void anOperatorAddsQueriesVerifiesRepairsAndDrops() throws IOException {
    people.fill(10).close();
    Path file =
        Files.writeString(
            directory.resolve("index.json"),
            "\uFEFF{\"name\": \"by_city\",\r\n \"parts\": [\"city\", \"age\"], \"leadingParts\": 1, \"covering\": \"all\"}\r\n");
    Path config =
        Files.writeString(
            directory.resolve("driver.conf"),
            "datastax-java-driver.basic.contact-points = [\"" + keyspace.contactPoint() + "\"]");

    Result added = index("add", "--file=" + file, "--json", "--progress").run();
    assertThat(json(added, 0).at("/index/state").asText()).isEqualTo("READY");
    assertThat(added.stderr()).contains("100%");
    assertThat(
            ChildProcess.examples(
                    "find", people.qualified(), "city=Oslo", "age >= 1", "--config=" + config)
                .run())
        .isEqualTo(
            new Result(
                0,
                "{\"id\":5,\"age\":5,\"city\":\"Oslo\",\"name\":\"name5\"}"
                    + System.lineSeparator(),
                ""));

    people.cql("DELETE FROM $t WHERE id = 5");
    assertThat(json(index("verify", "--json").run(), 3).at("/counts").toString())
        .isEqualTo("{\"WRONGLY_CONFIRMED\":1}");
    assertThat(
            json(index("inspect", "5", "--json").run(), 0)
                .at("/indexes/0/rows/0/confirmed/name")
                .asText())
        .isEqualTo("name5");
    assertThat(index("repair").run().exitCode()).isZero();
    people.cql("UPDATE $t SET city = 'Bern' WHERE id IN (1, 2, 3)");
    Path keys = Files.writeString(directory.resolve("keys.csv"), "name,id\r\nAnn, 1\r\nBo,2\r\n");
    assertThat(json(index("reindex", "--file=" + keys, "--json").run(), 0))
        .hasToString("{\"reindexed\":2,\"absent\":0}");
    var reindexed = index("reindex", "3", "5").run();
    assertThat(reindexed.stdout()).startsWith("reindexed 2 keys; 1 of them");
    assertThat(reindexed.stderr()).contains("Key 2 is the first that is not in the table");
    assertThat(index("verify").run().exitCode()).isZero();
    assertThat(json(index("describe", "--json").run(), 0).at("/indexes/0/rows").asInt())
        .isEqualTo(9);

    assertThat(json(index("rebalance", "--json").run(), 0).toString()).isEqualTo("{\"moves\":0}");

    assertThat(index("drop", "by_city").run().stderr()).contains("[y/N]", "Nothing was dropped");
    assertThat(people.tables()).contains(people.name + "_idx_by_city");
    try (ChildProcess drop = index("drop", "by_city").start()) {
      drop.input("y\n");
      assertThat(drop.await().stdout()).contains("dropped by_city");
    }
    assertThat(people.tables()).doesNotContain(people.name + "_idx_by_city");
    assertThat(people.scan()).hasSize(9);
  }

  @Test
  void anIndexWithKeysOfAnOlderUnicodeAnswersAgainAfterAnUpgrade() throws IOException {
    people.fill(10).close();
    json(index("add", "folded", "--on=name:ignore-case", "--json").run(), 0);
    for (Row row :
        keyspace
            .session()
            .execute(
                "SELECT index_id, details FROM widerow_catalog WHERE table_name = ?",
                people.name)) {
      keyspace
          .session()
          .execute(
              "UPDATE widerow_catalog SET details = ? WHERE table_name = ? AND index_id = ?",
              row.getString(1).replaceFirst("\"unicode\":\\d+", "\"unicode\":0"),
              people.name,
              row.getLong(0));
    }
    Launch find =
        ChildProcess.examples(
            "find", people.qualified(), "name=NAME5", "--contact-point", keyspace.contactPoint());
    assertFails(find, "Index folded");

    json(index("upgrade", "--json").run(), 0);

    assertThat(find.run().stdout()).contains("\"name5\"").hasLineCount(1);
  }

  @Test
  void readingAndMistakesCreateNothing() throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("index.json"),
            "{\"name\": \"one\", \"parts\": [\"name\"], \"unique\": \"yes\"}");
    assertFails(index("add", "--file=" + file), "unique must be true or false");
    assertThat(index("list").run().stdout()).contains("no indexes");
    assertFails(index("repair"), "has no index that is ready");
    assertFails(index("add", "by_town", "--on=town"), "has no column town");
    assertFails(index("add", "by_name", "--on=name:upside-down"), "'upside-down' is not one of");
    assertFails(
        ChildProcess.examples("index", "verify", people.qualified()),
        "--contact-point or --config");

    assertThat(people.tables()).containsExactly(people.name);
  }

  private Launch index(String command, String... arguments) {
    return LiveAdd.index(keyspace, people, command, arguments);
  }

  private static JsonNode json(Result result, int exitCode) throws IOException {
    assertThat(result.exitCode()).as(result.toString()).isEqualTo(exitCode);
    return new ObjectMapper().readTree(result.stdout());
  }

  private static void assertFails(Launch launch, String cause) {
    Result result = launch.run();
    assertThat(result.exitCode()).isOne();
    assertThat(result.stderr()).startsWith("error: ").contains(cause).hasLineCount(1);
  }
}
