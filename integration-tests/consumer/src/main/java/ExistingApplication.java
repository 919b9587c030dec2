import static io.widerow.index.KeyPart.desc;
import static io.widerow.query.Condition.where;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.Widerow;
import io.widerow.index.Index;

public class ExistingApplication {
  record Order(int id, String status, int total) {}

  static final Index BY_STATUS =
      Index.named("by_status").partitionBy("status").orderBy(desc("total")).build();

  public static void main(String[] args) {
    CqlSession plain = CqlSession.builder().build(); // 127.0.0.1:9042
    plain.execute(
        "CREATE KEYSPACE IF NOT EXISTS shop"
            + " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
    plain.execute(
        "CREATE TABLE IF NOT EXISTS shop.orders (id int PRIMARY KEY, status text, total int)");
    plain.execute("INSERT INTO shop.orders (id, status, total) VALUES (1, 'paid', 20)");

    try (CqlSession session = Widerow.on(plain).session("shop")) { // The one line
      var table = Widerow.on(session).table("shop", "orders", Order.class);
      var orders = table.indexes(BY_STATUS).buildNewIndexes().open();

      // Your writes stay as they are.
      session.execute("INSERT INTO shop.orders (id, status, total) VALUES (?, ?, ?)", 2, "new", 90);
      session.execute("UPDATE shop.orders SET status = 'paid' WHERE id = 2 IF status = 'new'");

      var largest = orders.find(where("status").is("paid")).orderBy(desc("total"));
      System.out.println(largest.list()); // Order 2, then order 1
    }
  }
}
