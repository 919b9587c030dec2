package io.widerow.it.engine;

import static io.widerow.index.KeyPart.asc;
import static io.widerow.query.Condition.where;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.collection.WideRows;
import io.widerow.index.Index;
import io.widerow.index.Layout;
import io.widerow.it.support.ChildProcess;
import io.widerow.it.support.Pages;
import io.widerow.it.support.SentRequest;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Find;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads are bounded in bytes, by the sizes of real responses and in a client with a small heap. */
class LargeRowsIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Tables tables = new Tables(keyspace);

  private static final long MAX_RESPONSE = 5 << 20;
  private static final Index COVERING =
      Index.named("covers_all").partitionBy("city").coveringAll().dynamic().build();

  private static User sized(int id, String city, int bytes) {
    return new User(id, "x".repeat(bytes), city, 30);
  }

  private IndexedTable<User> filled(Index index, int count, int bytes) {
    IndexedTable<User> users = tables.users(index);
    users.saveAll(IntStream.range(0, count).mapToObj(id -> sized(id, "Oslo", bytes)));
    users.flush();
    tables.skipCheck();
    return users;
  }

  private LongSummaryStatistics responsesOf(Runnable action) {
    return tables.requestsOf(action).stream()
        .filter(request -> !request.answer().isCompletedExceptionally())
        .mapToLong(request -> request.answer().join().getExecutionInfo().getResponseSizeInBytes())
        .summaryStatistics();
  }

  @ParameterizedTest
  @ValueSource(ints = {2_000, 100_000})
  void aCountOrAListOfKeysFetchesNoCoveredValue(int bytes) {
    Find<User> find = filled(COVERING, 50, bytes).find(where("city").is("Oslo"));

    LongSummaryStatistics responses =
        responsesOf(
            () -> {
              assertThat(find.count()).isEqualTo(50);
              assertThat(find.select("id").list())
                  .map(row -> row.toMap().get("id"))
                  .isEqualTo(IntStream.range(0, 50).boxed().toList());
            });

    assertThat(responses.getCount()).isEqualTo(2);
    assertThat(responses.getMax()).isLessThan(50 * 100);
  }

  @Test
  void aCountChecksTheEntityOfARowWhoseConfirmationIsEmptyOrMissing() {
    IndexedTable<User> users = filled(COVERING, 3, 10);
    String index = tables.name() + "_idx";
    List<Row> rows = keyspace.session().execute("SELECT partition, key FROM " + index).all();
    for (int id = 0; id < 2; id++) {
      keyspace.session().execute("DELETE FROM " + tables.name() + " WHERE id = ?", id);
      keyspace
          .session()
          .execute(
              "UPDATE %s SET confirmed = %s WHERE partition = ? AND key = ?"
                  .formatted(index, id == 0 ? "0x" : "null"),
              rows.get(id).getByteBuffer(0),
              rows.get(id).getByteBuffer(1));
    }

    assertThat(users.find(where("city").is("Oslo")).count()).isEqualTo(1);
  }

  @ParameterizedTest(name = "covering: {0}")
  @ValueSource(booleans = {true, false})
  void largeEntitiesComeWholeAndInOrderInBoundedResponses(boolean covering) {
    Index index = (covering ? COVERING : User.BY_CITY).withLayout(Layout.byValue().sharded(2));
    IndexedTable<User> users = filled(index, 60, 240_000);
    users.save(sized(60, "Oslo", 5));
    users.flush();
    List<User> saved =
        IntStream.rangeClosed(0, 60)
            .mapToObj(id -> sized(id, "Oslo", id < 60 ? 240_000 : 5))
            .toList();
    Find<User> find = users.find(where("city").is("Oslo"));

    LongSummaryStatistics responses =
        responsesOf(
            () -> {
              assertThat(find.list().equals(saved)).isTrue();
              assertThat(find.stream().toList().equals(saved)).isTrue();
              assertThat(Pages.all(find, 50).equals(saved)).isTrue();
            });

    assertThat(responses.getMax()).isLessThan(MAX_RESPONSE);
  }

  @Test
  void aMergeOfVeryManyPartitionsDoesNotHoldCoveredValuesFromEach() {
    int count = 2500;
    IndexedTable<User> users = tables.users(COVERING);
    users.saveAll(IntStream.range(0, count).mapToObj(id -> sized(id, "city " + id, 15_000)));
    users.flush();
    tables.skipCheck();
    Object[] cities = IntStream.range(0, count).mapToObj(id -> "city " + id).toArray();
    Find<User> find = users.find(where("city").in(cities)).orderBy(asc("id"));

    LongSummaryStatistics responses =
        responsesOf(() -> assertThat(find.limit(3).map(User::id).list()).containsExactly(0, 1, 2));

    assertThat(responses.getSum()).isLessThan(17 << 20);
    assertThat(find.map(user -> user.id() + user.name().length()).list())
        .isEqualTo(IntStream.range(15_000, 15_000 + count).boxed().toList());
  }

  @Test
  void largeValuesThatFormat1CoveredAreReadInBoundedResponsesUntilARepairShrinksThem() {
    filled(COVERING, 150, 100_000).close();
    storeAsFormat1("x".repeat(100_000));
    IndexedTable<User> users = tables.open(User.class);
    Find<User> find = users.find(where("city").is("Oslo"));
    Runnable count = () -> assertThat(find.count()).isEqualTo(150);

    LongSummaryStatistics responses = responsesOf(count);
    assertThat(responses.getSum()).isGreaterThan(150 * 100_000);
    assertThat(responses.getMax()).isLessThan(MAX_RESPONSE);
    assertThat(find.stream().map(user -> user.name().length())).hasSize(150).containsOnly(100_000);

    users.maintenance().repair();

    assertThat(users.maintenance().verify().isClean()).isTrue();
    assertThat(responsesOf(count).getSum()).isLessThan(150 * 1000);
  }

  /** Puts the name back into every index row, and removes the Unicode version from the catalog. */
  private void storeAsFormat1(String name) {
    CqlSession session = keyspace.session();
    String index = tables.name() + "_idx";
    for (Row row :
        session
            .execute("SELECT partition, key, confirmed, WRITETIME(confirmed) FROM " + index)
            .all()) {
      ByteBuffer packed = row.getByteBuffer(2);
      ByteBuffer whole = ByteBuffer.allocate(packed.remaining() + name.length());
      while (packed.hasRemaining()) {
        int length = packed.getInt();
        byte[] value = new byte[Math.max(0, length)];
        packed.get(value);
        if (length < -1) {
          whole.putInt(name.length()).put(name.getBytes(UTF_8));
        } else {
          whole.putInt(length).put(value);
        }
      }
      session.execute(
          "UPDATE "
              + index
              + " USING TIMESTAMP ? SET confirmed = ? WHERE partition = ? AND key = ?",
          row.getLong(3) + 1,
          whole.flip(),
          row.getByteBuffer(0),
          row.getByteBuffer(1));
    }
    for (Row row :
        session.execute(
            "SELECT index_id, name, details FROM widerow_catalog WHERE table_name = ?",
            tables.name())) {
      if (COVERING.name().equals(row.getString(1))) {
        session.execute(
            "UPDATE widerow_catalog SET details = ? WHERE table_name = ? AND index_id = ?",
            row.getString(2).replaceAll(",\"unicode\":\\d+", ""),
            tables.name(),
            row.getLong(0));
      }
    }
  }

  @Test
  void theSmallColumnsOfALargeEntityStayCovered() {
    Find<User> find = filled(COVERING, 5, 100_000).find(where("city").is("Oslo"));

    List<SentRequest> sent =
        tables.requestsOf(
            () ->
                assertThat(find.select("age").list())
                    .map(row -> row.toMap().get("age"))
                    .containsExactly(30, 30, 30, 30, 30));

    assertThat(sent).hasSize(1);
  }

  @Test
  void aBuildAndAVerifyScanInBoundedPages() {
    IndexedTable<User> users = filled(User.BY_CITY, 120, 200_000);

    LongSummaryStatistics responses =
        responsesOf(
            () -> {
              users.maintenance().withParallelism(1).add(COVERING);
              assertThat(users.maintenance().withParallelism(1).verify().isClean()).isTrue();
            });

    assertThat(responses.getMax()).isLessThan(MAX_RESPONSE);
  }

  @Test
  void largeWideRowsAreReadInBoundedResponsesAndCountedWithoutTheirValues() {
    WideRows<Integer, String> rows =
        Widerow.on(keyspace.session())
            .wideRows(keyspace.name(), "files")
            .open(Integer.class, String.class);
    IntStream.range(0, 100).forEach(member -> rows.add("a", member, "x".repeat(120_000)));

    assertThat(responsesOf(() -> assertThat(rows.slice("a").count()).isEqualTo(100)).getMax())
        .isLessThan(100 * 100);
    assertThat(
            responsesOf(
                    () ->
                        assertThat(rows.slice("a").map(entry -> entry.value().length()).list())
                            .hasSize(100)
                            .containsOnly(120_000))
                .getMax())
        .isLessThan(MAX_RESPONSE);
  }

  @Test
  void aClientReadsMoreThanItsHeapHolds() {
    readsInHeapOf("-Xmx80m", 330, 300_000);
  }

  @Tag("soak")
  @Test
  void aClientReadsMoreThanItsHeapHoldsAtFullSize() {
    readsInHeapOf("-Xmx256m", 1100, 300_000);
  }

  @Tag("soak")
  @Test
  void aGigabyteUnderOneValueIsCountedAndStreamed() {
    readsInHeapOf("-Xmx256m", 1100, 1_000_000);
  }

  private void readsInHeapOf(String heap, int count, int bytes) {
    filled(COVERING, count, bytes);
    InetSocketAddress node = keyspace.cluster().contactPoints().get(0);

    ChildProcess.Result result =
        ChildProcess.mainClass(
                Reader.class,
                node.getHostString(),
                String.valueOf(node.getPort()),
                keyspace.cluster().localDatacenter(),
                keyspace.name(),
                tables.name())
            .jvmOptions(heap, "-XX:+ExitOnOutOfMemoryError")
            .run();

    assertThat(result.stdout())
        .as(result.stderr())
        .contains("read %d %d %d".formatted(count, count, (long) count * bytes));
  }

  /** A new client, which knows nothing of the rows' sizes. */
  static final class Reader {
    private Reader() {}

    public static void main(String[] arguments) {
      try (CqlSession session =
              CqlSession.builder()
                  .addContactPoint(
                      new InetSocketAddress(arguments[0], Integer.parseInt(arguments[1])))
                  .withLocalDatacenter(arguments[2])
                  .build();
          IndexedTable<User> users =
              Widerow.on(session).table(arguments[3], arguments[4], User.class).open()) {
        Find<User> find = users.find(where("city").is("Oslo"));
        System.out.printf(
            "read %d %d %d%n",
            find.count(),
            find.select("id").list().size(),
            find.stream().mapToLong(user -> user.name().length()).sum());
      }
    }
  }
}
