package io.widerow.examples.demo;

import static io.widerow.query.Condition.where;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.index.Index;
import io.widerow.maintenance.Inspection;
import java.io.PrintStream;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The entity, its index and its ledger, decoded, through an update and a race. */
final class ThreeTable {
  private static final Index BY_CITY = Index.named("by_city").on("city").build();

  record Person(int id, String city) {}

  private ThreeTable() {}

  static void run(CqlSession session, String keyspace, PrintStream out) {
    session.execute("CREATE TABLE people (id int PRIMARY KEY, city text)");

    try (IndexedTable<Person> one = newClient(session, keyspace);
        IndexedTable<Person> other = newClient(session, keyspace)) {
      one.save(new Person(1, "Oslo"));
      one.flush(); // Only for a tidy picture: queries are right before the clean-up too.
      show("Saved in Oslo", one, out);

      one.update(1).set("city", "Rome").execute();
      one.flush();
      show("Moved to Rome: the ledger led the clean-up to the old index row", one, out);

      CompletableFuture.allOf(
              one.update(1).set("city", "Lima").executeAsync().toCompletableFuture(),
              other.update(1).set("city", "Lagos").executeAsync().toCompletableFuture())
          .join();
      one.flush();
      other.flush();
      show("Two clients raced to Lima and Lagos: the later timestamp won", one, out);
    }
  }

  private static IndexedTable<Person> newClient(CqlSession session, String keyspace) {
    return Widerow.on(session).table(keyspace, "people", Person.class).indexes(BY_CITY).open();
  }

  private static void show(String title, IndexedTable<Person> people, PrintStream out) {
    Inspection stored = people.maintenance().inspect(1);
    Inspection.InIndex index = stored.indexes().get(0);
    out.println(title);
    out.println("  people                " + stored.row());
    for (Inspection.Row row : index.rows()) {
      if (row.version() != null) {
        out.println("  people_idx_by_city    " + row.key() + " at " + time(row.version()));
      }
    }
    for (Inspection.Entry entry : index.records()) {
      out.println(
          "  people_index_entries  "
              + String.join(" ", entry.keys())
              + " at "
              + time(entry.version()));
    }
    out.println(
        "  found under           "
            + Stream.of("Lagos", "Lima", "Oslo", "Rome")
                .filter(city -> people.find(where("city").is(city)).count() > 0)
                .toList());
  }

  private static LocalTime time(long micros) {
    return LocalTime.ofInstant(Instant.EPOCH.plus(micros, ChronoUnit.MICROS), ZoneOffset.UTC);
  }
}
