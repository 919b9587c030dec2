package io.widerow.it.engine;

import static io.widerow.it.engine.User.ids;
import static io.widerow.query.Condition.where;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.widerow.IndexedTable;
import io.widerow.config.Options;
import io.widerow.index.Index;
import io.widerow.index.Layout;
import io.widerow.it.support.TestKeyspace;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What writes, deletes and repairs leave in the ledger, the indexes and the claims. */
class HelperTableContentsIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Tables tables = new Tables(keyspace);

  private static final Index UNIQUE_NAME =
      Index.named("one_name").on("name").unique().dynamic().build();

  @Test
  void fiveHundredSavesAtOldTimestampsLeaveAHandfulOfTombstones() {
    IndexedTable<User> users = tables.users(User.BY_NAME, User.COVERING);
    users.save(User.in(1, "Oslo"));
    long behind = Instant.now().minusSeconds(600).toEpochMilli() * 1000;
    // The timestamps fall as well as rise.
    IntStream.range(0, 500)
        .mapToObj(
            i ->
                users
                    .withTimestamp(behind + (i % 2 == 0 ? i : -i))
                    .saveAsync(new User(2, "name " + i % 7, "Oslo", i)))
        .toList()
        .forEach(save -> save.toCompletableFuture().join());
    users.flush();

    assertThat(ids(users.find(where("city").is("Oslo").and(where("age").is(498)))))
        .containsExactly(2);
    assertThat(tombstonesInLedgerOf(2)).isBetween(1, 12);
  }

  @ParameterizedTest
  @ValueSource(strings = {"delete", "reindex", "repair", "null and reindex", "null and repair"})
  void noHelperTableKeepsAValueOfAnErasedEntity(String how) {
    IndexedTable<User> users = tables.users(UNIQUE_NAME, User.BY_CITY, User.COVERING);
    users.save(new User(1, "secret first", "secret town", 30));
    users.save(new User(1, "secret name", "secret city", 30));
    users.save(new User(2, "kept name", "Oslo", 30));
    users.flush();
    assertThat(helperBytes()).contains("secret name", "secret city");

    if (how.equals("delete")) {
      users.delete(1);
    } else {
      cql(
          how.startsWith("null")
              ? "UPDATE %s SET name = null, city = null WHERE id = 1"
              : "DELETE FROM %s WHERE id = 1");
      if (how.endsWith("reindex")) {
        users.maintenance().reindex(1);
      } else {
        users.maintenance().repair();
      }
    }
    users.flush();

    assertThat(helperBytes()).contains("kept name").doesNotContain("secret");
  }

  @Test
  void aRepairRemovesTheDirectoryEntryOfABucketThatHasJustEmptied() {
    Index bucketed =
        Index.named("by_start").on("name").layout(Layout.bucketedByPrefix(6)).dynamic().build();
    IndexedTable<User> users =
        tables.users(Options.builder().ttlMargin(Duration.ofSeconds(2)), bucketed);
    users.saveAll(
        List.of(
            new User(1, "secret", null, 1),
            new User(2, "hidden", null, 1),
            new User(3, "kept", null, 1)));
    users.delete(1);
    users.flush();
    cql("DELETE FROM %s WHERE id = 2");
    assertThat(helperBytes()).contains("secret", "hidden");

    users.maintenance().repair();

    assertThat(helperBytes()).contains("kept").doesNotContain("secret", "hidden");
    users.save(new User(1, "secret", null, 1));
    assertThat(ids(users.find(where("name").startsWith("s")))).containsExactly(1);
  }

  @Test
  void anIntentOfFormat1KeepsRowsUnconfirmedUntilAWriteBeatsIt() {
    IndexedTable<User> users = tables.users(User.COVERING);
    long timestamp = Instant.now().minusSeconds(60).toEpochMilli() * 1000;
    ByteBuffer entry =
        ByteBuffer.allocate(17)
            .putLong(tables.helpers().indexIds().get(0))
            .put((byte) 1)
            .putLong(77)
            .flip();
    cql(
        "UPDATE %s_index_entries USING TIMESTAMP ? SET value = bigintAsBlob(%d) WHERE entity_partition = intAsBlob(1) AND entity_row = 0x AND entry = ?"
            .replace("%d", Long.toString(timestamp)),
        timestamp,
        entry);

    users.update(1).set("city", "Oslo").execute();
    users.flush();
    assertThat(tables.faults()).anyMatch(fault -> fault.startsWith("unconfirmed"));
    assertThat(tables.helpers().openIntents()).hasSize(1);

    users.save(User.in(1, "Oslo"));
    users.flush();
    assertThat(tables.faults()).isEmpty();
  }

  private List<Row> cql(String statement, Object... values) {
    return keyspace.session().execute(statement.formatted(tables.name()), values).all();
  }

  /** Every blob in the index rows, the ledger and the claims. */
  private String helperBytes() {
    List<Row> rows = new ArrayList<>(cql("SELECT * FROM %s_idx"));
    rows.addAll(tables.helpers().ledger());
    rows.addAll(tables.helpers().claims());
    StringBuilder text = new StringBuilder();
    for (Row row : rows) {
      for (int i = 0; i < row.size(); i++) {
        text.append(row.isNull(i) ? "" : ISO_8859_1.decode(row.getBytesUnsafe(i).duplicate()));
      }
    }
    return text.toString();
  }

  private int tombstonesInLedgerOf(int id) {
    String read =
        "SELECT * FROM %s_index_entries WHERE entity_partition = intAsBlob(%d)"
            .formatted(tables.name(), id);
    return Tombstones.metBy(keyspace.session(), SimpleStatement.newInstance(read));
  }
}
