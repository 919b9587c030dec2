import static io.widerow.index.KeyPart.desc;
import static io.widerow.index.KeyPart.text;
import static io.widerow.query.Condition.where;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.Widerow;
import io.widerow.index.Index;

public class QuickStart {
  record User(int id, String email, String city, int age) {}

  static final Index BY_EMAIL =
      Index.named("by_email").partitionBy(text("email").ignoreCase()).build();
  static final Index BY_CITY =
      Index.named("by_city").partitionBy("city").orderBy(desc("age")).coveringAll().build();

  public static void main(String[] args) {
    try (CqlSession session = CqlSession.builder().build()) { // 127.0.0.1:9042
      session.execute(
          "CREATE KEYSPACE IF NOT EXISTS quickstart"
              + " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
      session.execute(
          "CREATE TABLE IF NOT EXISTS quickstart.users"
              + " (id int PRIMARY KEY, email text, city text, age int)");

      var table = Widerow.on(session).table("quickstart", "users", User.class);
      try (var users = table.indexes(BY_EMAIL, BY_CITY).open()) {
        users.save(new User(1, "ana@example.com", "Recife", 31));
        users.save(new User(2, "bob@example.com", "Oslo", 45));
        users.update(2).set("city", "Recife").execute();

        System.out.println(users.find(where("email").is("ANA@example.com")).list()); // Ana

        var oldest = users.find(where("city").is("Recife")).orderBy(desc("age"));
        var page = oldest.page(1, null);
        System.out.println(page.items()); // Bob, from the index alone
        System.out.println(oldest.page(1, page.cursor()).items()); // Ana
      }
    }
  }
}
