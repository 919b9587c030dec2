import static org.junit.jupiter.api.Assertions.assertEquals;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.testkit.CassandraExtension;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The extension as an annotation, with the session as a parameter. */
@ExtendWith(CassandraExtension.class)
class FreshKeyspaceTest {
  @BeforeAll
  static void createTable(CqlSession session) {
    // UsersTest has a table of this name too.
    session.execute("CREATE TABLE users (id int PRIMARY KEY)");
    session.execute("INSERT INTO users (id) VALUES (7)");
  }

  @Nested
  class Inner {
    @Test
    void aNestedClassSharesTheKeyspace(CqlSession session) {
      assertEquals(7, session.execute("SELECT id FROM users").one().getInt(0));
    }
  }
}
