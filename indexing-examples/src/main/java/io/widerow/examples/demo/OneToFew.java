package io.widerow.examples.demo;

import static io.widerow.query.Condition.where;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.index.Index;
import io.widerow.index.Layout;
import io.widerow.query.Find;
import java.io.PrintStream;
import java.util.List;

/** What super columns were for: one partition, sorted by seller and then by title. */
final class OneToFew {
  record Book(int id, String seller, String title) {}

  private OneToFew() {}

  static void run(CqlSession session, String keyspace, PrintStream out) {
    session.execute("CREATE TABLE books (id int PRIMARY KEY, seller text, title text)");
    Index bySeller =
        Index.named("by_seller").on("seller", "title").layout(Layout.wideRow()).build();

    try (IndexedTable<Book> books =
        Widerow.on(session).table(keyspace, "books", Book.class).indexes(bySeller).open()) {
      books.save(new Book(1, "bob", "Walden"));
      books.save(new Book(2, "fred", "Middlemarch"));
      books.save(new Book(3, "bob", "Emma"));
      books.save(new Book(4, "bill", "Dracula"));

      Find<Book> bobs = books.find(where("seller").is("bob"));
      out.println("bob sells: " + titles(bobs));
      out.println("Sellers from b to c: " + titles(books.find(where("seller").between("b", "c"))));

      books.update(2).set("seller", "bob").execute();
      out.println("bob, after buying from fred: " + titles(bobs));
      out.println("fred: " + titles(books.find(where("seller").is("fred"))));
    }
  }

  private static List<String> titles(Find<Book> query) {
    return query.stream().map(Book::title).toList();
  }
}
