package io.widerow.examples.demo;

import static io.widerow.index.KeyPart.desc;
import static io.widerow.query.Condition.where;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.index.Index;
import io.widerow.query.Find;
import io.widerow.query.Page;
import java.io.PrintStream;
import java.time.LocalDate;
import java.util.List;

/** A partition for each region, holding its listings from the newest to the oldest. */
final class OneToMany {
  record Listing(int id, String region, LocalDate posted, String item) {}

  private OneToMany() {}

  static void run(CqlSession session, String keyspace, PrintStream out) {
    session.execute(
        "CREATE TABLE listings (id int PRIMARY KEY, region text, posted date, item text)");
    Index byRegion = Index.named("by_region").partitionBy("region").orderBy(desc("posted")).build();

    try (IndexedTable<Listing> listings =
        Widerow.on(session).table(keyspace, "listings", Listing.class).indexes(byRegion).open()) {
      LocalDate may = LocalDate.of(2025, 5, 1);
      listings.save(new Listing(1, "north", may.plusDays(2), "bicycle"));
      listings.save(new Listing(2, "south", may.plusDays(3), "piano"));
      listings.save(new Listing(3, "north", may.plusDays(9), "canoe"));
      listings.save(new Listing(4, "north", may.minusDays(4), "desk"));

      Find<Listing> north = listings.find(where("region").is("north"));
      String cursor = null;
      do {
        Page<Listing> page = north.page(2, cursor);
        out.println("A page of the north: " + items(page.items()));
        cursor = page.cursor();
      } while (cursor != null);

      Find<Listing> sinceMay =
          listings.find(where("region").is("north").and(where("posted").atLeast(may)));
      out.println("Since May, oldest first: " + items(sinceMay.reversed().list()));
    }
  }

  private static List<String> items(List<Listing> listings) {
    return listings.stream().map(Listing::item).toList();
  }
}
