package io.widerow.examples.demo;

import static io.widerow.query.Condition.where;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.index.Index;
import io.widerow.query.Find;
import java.io.PrintStream;
import java.util.List;

/** A global index: the value is the partition key, and the rows that it names are then fetched. */
final class Global {
  record Product(int id, String category, String name) {}

  private Global() {}

  static void run(CqlSession session, String keyspace, PrintStream out) {
    session.execute("CREATE TABLE products (id int PRIMARY KEY, category text, name text)");
    // One column and nothing covered: a write is answered without any read.
    Index byCategory = Index.named("by_category").partitionBy("category").build();

    try (IndexedTable<Product> products =
        Widerow.on(session).table(keyspace, "products", Product.class).indexes(byCategory).open()) {
      products.save(new Product(1, "kitchen", "kettle"));
      products.save(new Product(2, "garden", "spade"));
      products.save(new Product(3, "kitchen", "whisk"));
      products.save(new Product(4, "office", "lamp"));

      Find<Product> kitchen = products.find(where("category").is("kitchen"));
      out.println("Kitchen: " + names(kitchen));
      out.println("Cost: " + kitchen.explain());
      out.println(
          "Garden or office: " + names(products.find(where("category").in("office", "garden"))));

      products.delete(1);
      out.println("Kitchen, after a delete: " + names(kitchen));
    }
  }

  private static List<String> names(Find<Product> query) {
    return query.stream().map(Product::name).toList();
  }
}
