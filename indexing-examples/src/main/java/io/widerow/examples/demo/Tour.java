package io.widerow.examples.demo;

import static io.widerow.index.KeyPart.desc;
import static io.widerow.index.KeyPart.text;
import static io.widerow.query.Condition.where;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.error.NoIndexException;
import io.widerow.index.Index;
import io.widerow.query.Find;
import io.widerow.query.Page;
import java.io.PrintStream;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The main features, on generated users. */
final class Tour {
  private static final List<String> NAMES =
      List.of("Ana", "Bill", "Chen", "Dara", "Eli", "Fred", "Gita");
  private static final List<String> CITIES = List.of("Lagos", "Lima", "Oslo", "Recife", "Rome");

  record User(int id, String name, String email, String city, LocalDate joined) {
    @Override
    public String toString() {
      return String.format(Locale.ROOT, "%4d  %-5s %-21s %-7s %s", id, name, email, city, joined);
    }
  }

  private Tour() {}

  static void run(CqlSession session, String keyspace, PrintStream out) {
    session.execute(
        "CREATE TABLE users (id int PRIMARY KEY, name text, email text, city text, joined date)");
    Index byEmail = Index.named("by_email").on(text("email").ignoreCase()).build();
    Index byCity =
        Index.named("by_city").partitionBy("city").orderBy(desc("joined")).coveringAll().build();

    try (IndexedTable<User> users =
        Widerow.on(session).table(keyspace, "users", User.class).indexes(byEmail, byCity).open()) {
      long saved = users.saveAll(IntStream.rangeClosed(1, 500).mapToObj(Tour::user));
      out.println("Saved " + saved + " users in a plain table, indexed by email and by city.");

      out.println("\n1. Equality, ignoring case: email is ANA42@example.com");
      print(out, users.find(where("email").is("ANA42@example.com")).list());

      out.println("\n2. A prefix, in order: email starts with chen1, the first 3");
      print(out, users.find(where("email").startsWith("chen1")).limit(3).list());

      out.println("\n3. Pages from a covering index: the newest users in Recife");
      Find<User> newest = users.find(where("city").is("Recife")).orderBy(desc("joined"));
      Page<User> page = newest.page(3, null);
      print(out, page.items());
      out.println("   and from that page's cursor:");
      print(out, newest.page(3, page.cursor()).items());
      out.println("   A page costs: " + newest.explain());

      out.println("\n4. A range: users in Oslo who joined in March 2024");
      LocalDate march = LocalDate.of(2024, 3, 1);
      print(
          out,
          users
              .find(
                  where("city").is("Oslo").and(where("joined").between(march, march.plusMonths(1))))
              .list());

      out.println("\n5. Indexes follow each write: user 500 moves from Lagos to Recife");
      users.update(500).set("city", "Recife").execute();
      print(out, newest.limit(2).list());
      out.println(
          "   Lagos has "
              + users.find(where("city").is("Lagos")).count()
              + " users, Recife "
              + newest.count());

      out.println("\n6. No query scans the table by accident: name is Ana");
      try {
        print(out, users.find(where("name").is("Ana")).list());
      } catch (NoIndexException refusal) {
        out.println("   " + refusal.getMessage());
      }
    }
    out.println("\nNext: demo --list shows an example of each index pattern.");
  }

  private static User user(int id) {
    String name = NAMES.get(id % NAMES.size());
    return new User(
        id,
        name,
        name.toLowerCase(Locale.ROOT) + id + "@example.com",
        CITIES.get(id % CITIES.size()),
        LocalDate.of(2024, 1, 1).plusDays(id));
  }

  private static void print(PrintStream out, List<User> users) {
    users.forEach(user -> out.println("   " + user));
  }
}
