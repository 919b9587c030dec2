package io.widerow.examples.demo;

import static io.widerow.index.KeyPart.asc;
import static io.widerow.index.KeyPart.desc;
import static io.widerow.query.Condition.where;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.index.Index;
import io.widerow.maintenance.IndexInfo;
import io.widerow.query.Find;
import java.io.PrintStream;
import java.time.LocalDate;
import java.util.List;

/** Indexes of different types and orders, added at run time to one shared table. */
final class DynamicComposite {
  record Part(int id, String name, int grams, LocalDate added) {}

  private DynamicComposite() {}

  static void run(CqlSession session, String keyspace, PrintStream out) {
    session.execute("CREATE TABLE parts (id int PRIMARY KEY, name text, grams int, added date)");
    Index byName = Index.named("by_name").on("name").dynamic().build();

    try (IndexedTable<Part> parts =
        Widerow.on(session).table(keyspace, "parts", Part.class).indexes(byName).open()) {
      LocalDate day = LocalDate.of(2025, 5, 2);
      parts.save(new Part(1, "bolt", 30, day));
      parts.save(new Part(2, "washer", 2, day.minusDays(1)));
      parts.save(new Part(3, "hinge", 120, day));

      // No DDL: each is recorded in the catalog and filled from the rows that are there.
      parts.maintenance().add(Index.named("by_weight").on(desc("grams")).dynamic().build());
      parts
          .maintenance()
          .add(Index.named("by_day").on(asc("added"), desc("grams")).dynamic().build());

      out.println("Names before w: " + names(parts.find(where("name").lessThan("w"))));
      out.println(
          "Over 10 g, heaviest first: "
              + names(parts.find(where("grams").greaterThan(10)).orderBy(desc("grams"))));
      out.println(
          "By day, then heaviest: "
              + names(parts.find(where("added").isNotNull()).orderBy(asc("added"), desc("grams"))));
      for (IndexInfo index : parts.maintenance().list()) {
        out.println(index.name() + " is kept in " + index.table());
      }
    }
  }

  private static List<String> names(Find<Part> query) {
    return query.stream().map(Part::name).toList();
  }
}
