import static io.widerow.query.Condition.where;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.widerow.Widerow;
import io.widerow.index.Index;
import io.widerow.testkit.CassandraExtension;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UsersTest {
  @RegisterExtension static final CassandraExtension cassandra = new CassandraExtension();

  record User(int id, String email) {}

  @Test
  void aUserIsFoundByTheirNewEmailOnly() {
    cassandra.ddl("CREATE TABLE users (id int PRIMARY KEY, email text)");
    var table = Widerow.on(cassandra.session()).table(cassandra.keyspace(), "users", User.class);

    try (var users = table.indexes(Index.named("by_email").on("email").build()).open()) {
      users.save(new User(1, "ana@example.com"));
      users.update(1).set("email", "ana@example.org").execute();

      assertEquals(
          List.of(new User(1, "ana@example.org")),
          users.find(where("email").is("ana@example.org")).list());
      assertEquals(List.of(), users.find(where("email").is("ana@example.com")).list());
    }
  }
}
