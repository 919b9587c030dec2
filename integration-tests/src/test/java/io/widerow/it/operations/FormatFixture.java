package io.widerow.it.operations;

import static io.widerow.index.KeyPart.desc;
import static io.widerow.index.KeyPart.elements;
import static io.widerow.index.KeyPart.point;
import static io.widerow.index.KeyPart.properties;
import static io.widerow.index.KeyPart.property;
import static io.widerow.index.KeyPart.substrings;
import static io.widerow.index.KeyPart.text;
import static io.widerow.index.KeyPart.words;
import static io.widerow.query.Condition.where;

import com.datastax.oss.driver.api.core.CqlSession;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.widerow.TableBuilder;
import io.widerow.Widerow;
import io.widerow.collection.IndexedCollections;
import io.widerow.collection.WideRows;
import io.widerow.config.Options;
import io.widerow.index.Index;
import io.widerow.index.Layout;
import io.widerow.it.support.TestClusters;
import io.widerow.query.Query;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** What the stored fixtures hold. It must not change while they are kept. */
final class FormatFixture {

  /** The same in every format, since a cursor belongs to a table's full name. */
  static final String KEYSPACE = "widerow_format_1";

  /** When it was written, by the client's clock. */
  private static final Instant WRITTEN = Instant.parse("2025-01-01T00:00:00Z");

  static final String TABLE =
      "CREATE TABLE items (shop text, id int, email text, name text, city text, added timestamp, price decimal,"
          + " tags set<text>, doc map<text, text>, PRIMARY KEY (shop, id)) ;";

  static final List<Index> INDEXES =
      List.of(
          Index.named("wide").on(desc("price")).layout(Layout.wideRow()).build(),
          Index.named("by_value")
              .partitionBy("city")
              .orderBy(desc("added"))
              .covering("name", "price")
              .build(),
          Index.named("hashed").on(text("email").ignoreCase()).unique().build(),
          Index.named("prefix")
              .on(text("name").ignoreCase().ignoreAccents())
              .layout(Layout.bucketedByPrefix(1))
              .dynamic()
              .build(),
          Index.named("time")
              .on("added")
              .layout(Layout.bucketedByTime(Duration.ofDays(2)))
              .dynamic()
              .build(),
          Index.named("sharded")
              .partitionBy(elements("tags"))
              .layout(Layout.byValue().sharded(3))
              .dynamic()
              .build(),
          Index.named("words")
              .on(words("name"))
              .onlyWhere(where("city").is("Oslo"))
              .dynamic()
              .build(),
          Index.named("document").partitionBy("city").on(properties("doc")).dynamic().build());

  /** A query that one index serves, with the ids that it gives. */
  record Case(String name, Query query, List<Integer> ids) {}

  static final List<Case> CASES =
      List.of(
          new Case("wide", Query.of(where("price").atLeast(3)), List.of(5, 4, 3, 2)),
          new Case(
              "by_value",
              Query.of(where("city").is("Oslo")).orderBy(desc("added")),
              List.of(5, 3, 1)),
          new Case("hashed", Query.of(where("email").startsWith("USER")), List.of(1, 2, 3, 4, 5)),
          new Case("prefix", Query.of(where("name").atLeast("b")), List.of(2, 3, 4, 5)),
          new Case("time", Query.of(where("added").greaterThan(day(1))), List.of(2, 3, 4, 5)),
          new Case("sharded", Query.of(where("tags").contains("all")), List.of(1, 2, 3, 4, 5)),
          new Case(
              "words",
              Query.of(where("city").is("Oslo").and(where("name").hasWords("lamp")))
                  .orderBy(words("name")),
              List.of(1, 3, 5)),
          new Case(
              "document",
              Query.of(where("city").is("Oslo").and(where(property("doc", "size.cm")).atMost(50)))
                  .orderBy(property("doc", "size.cm")),
              List.of(1, 3, 5)));

  record Item(
      String shop,
      int id,
      String email,
      String name,
      String city,
      Instant added,
      BigDecimal price,
      Set<String> tags,
      Map<String, String> doc) {}

  /** Its claim is committed, its intents are open and its rows are put, but it is not written. */
  static final Item UNFINISHED = item(7);

  /** From format 2 on: a table whose ranges have moved. */
  static final String PLACES_TABLE =
      "CREATE TABLE places (id int PRIMARY KEY, name text, lat double, lon double)";

  /** Its move has finished. */
  static final Index BY_PART = Index.named("by_part").on(substrings("name")).build();

  /** Its move has begun. */
  static final Index BY_PLACE =
      Index.named("by_place").on(point("lat", "lon")).coveringAll().build();

  record Place(int id, String name, double lat, double lon) {}

  static final List<Place> PLACES =
      IntStream.range(10, 80)
          .mapToObj(id -> new Place(id, String.valueOf(id), id, -2 * id))
          .toList();

  private FormatFixture() {}

  /** A session in the empty keyspace, which {@link #close} drops. */
  static CqlSession connect() {
    CqlSession session = TestClusters.shared().connect();
    session.execute("DROP KEYSPACE IF EXISTS " + KEYSPACE);
    TestClusters.shared().createKeyspace(session, KEYSPACE);
    session.execute("USE " + KEYSPACE);
    return session;
  }

  static void close(CqlSession session) {
    try (session) {
      session.execute("DROP KEYSPACE " + KEYSPACE);
    }
  }

  static Item item(int id) {
    return new Item(
        "north",
        id,
        "User" + id + "@example.org",
        "ÅbÇdÉfGh".charAt(id - 1) + " lamp",
        id % 2 == 1 ? "Oslo" : "Rome",
        day(id),
        BigDecimal.valueOf(150L * id, 2),
        Set.of("all", "tag" + id),
        Map.of("size", "{\"cm\":" + 10 * id + "}"));
  }

  static TableBuilder<Item> builder(CqlSession session, Duration later) {
    return client(session, later).table(KEYSPACE, "items", Item.class).indexes(INDEXES);
  }

  static TableBuilder<Place> places(CqlSession session, Duration later) {
    Options options =
        options(later)
            .maxPartitionRows(100)
            .moveRanges(false)
            .lease(Duration.ofMillis(500))
            .build();
    return Widerow.on(session, options)
        .table(KEYSPACE, "places", Place.class)
        .indexes(BY_PART, BY_PLACE);
  }

  /** From format 2 on. */
  static IndexedCollections coveringCollections(CqlSession session, Duration later) {
    return client(session, later).coveringCollections(KEYSPACE, "copies", 1);
  }

  static WideRows<String, Integer> wideRows(CqlSession session, Duration later) {
    return client(session, later)
        .wideRows(KEYSPACE, "stock")
        .layout(Layout.bucketedByPrefix(1).sharded(2))
        .open(String.class, Integer.class);
  }

  static IndexedCollections collections(CqlSession session, Duration later) {
    return client(session, later).collections(KEYSPACE, "documents");
  }

  static ObjectNode document(int id) {
    ObjectNode document =
        JsonNodeFactory.instance
            .objectNode()
            .put("name", "lamp " + id)
            .put("code", new byte[] {1, (byte) id});
    document.putObject("size").put("cm", 10 * id);
    return document;
  }

  private static Widerow client(CqlSession session, Duration later) {
    return Widerow.on(session, options(later).build());
  }

  /** Its clock starts {@code later} than the writing, so that the fixture never ages. */
  private static Options.Builder options(Duration later) {
    return Options.builder()
        .clock(
            Clock.offset(Clock.systemUTC(), Duration.between(Instant.now(), WRITTEN.plus(later))));
  }

  private static Instant day(int day) {
    return Instant.parse("2024-03-01T12:00:00Z").plus(Duration.ofDays(day));
  }
}
