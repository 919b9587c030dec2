package io.widerow.examples.demo;

import static io.widerow.query.Condition.where;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.index.Index;
import io.widerow.query.Find;
import java.io.PrintStream;

/** In place of a materialized view: the index holds copies of the columns that a query shows. */
final class CoveringIndex {
  record Hotel(int id, String city, int price, String name, String description) {}

  record Offer(String name, int price) {}

  private CoveringIndex() {}

  static void run(CqlSession session, String keyspace, PrintStream out) {
    session.execute(
        "CREATE TABLE hotels (id int PRIMARY KEY, city text, price int, name text, description text)");
    Index byPrice =
        Index.named("by_price").partitionBy("city").orderBy("price").covering("name").build();

    try (IndexedTable<Hotel> hotels =
        Widerow.on(session).table(keyspace, "hotels", Hotel.class).indexes(byPrice).open()) {
      hotels.save(new Hotel(1, "Oslo", 140, "Harbour", "By the ferries"));
      hotels.save(new Hotel(2, "Oslo", 90, "Station", "Over the tracks"));
      hotels.save(new Hotel(3, "Oslo", 210, "Park", "Quiet rooms"));
      hotels.save(new Hotel(4, "Rome", 80, "Fountain", "In the old town"));

      Find<Hotel> inOslo = hotels.find(where("city").is("Oslo"));
      Find<Offer> cheapest = inOslo.select(Offer.class).limit(2);
      out.println("Cheapest: " + cheapest.list());
      out.println("Cost of offers: " + cheapest.explain());
      out.println("Cost of whole hotels: " + inOslo.explain());

      hotels.update(3).set("price", 70).execute();
      out.println("After a price cut: " + cheapest.list());
    }
  }
}
