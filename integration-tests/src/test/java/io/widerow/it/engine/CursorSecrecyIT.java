package io.widerow.it.engine;

import static io.widerow.query.Condition.where;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.widerow.IndexedTable;
import io.widerow.config.Options;
import io.widerow.entity.EntityRow;
import io.widerow.error.InvalidCursorException;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Condition;
import io.widerow.query.Page;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CursorSecrecyIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Tables tables = new Tables(keyspace);

  @Test
  void aCursorDoesNotShowTheRowThatAFilteredPageStoppedAt() {
    IndexedTable<User> users = tables.users(Options.builder().scanBudget(1), User.BY_NAME);
    users.saveAll(
        List.of(
            new User(1, "ana@secret.example", "Rome", 30),
            new User(2, "bob@secret.example", "Oslo", 30)));

    Page<EntityRow> page =
        users
            .find(where("name").atLeast("a").and(where("city").is("Oslo")))
            .select("id")
            .page(1, null);

    assertThat(page.items()).isEmpty();
    assertThat(new String(Base64.getUrlDecoder().decode(page.cursor()), ISO_8859_1))
        .doesNotContain("secret");
  }

  @Test
  void everyClientOfATableContinuesItsCursorsByTheKeyInTheCatalog() {
    IndexedTable<User> users = tables.users(User.BY_CITY);
    users.saveAll(User.many(3, "Oslo"));
    Condition oslo = where("city").is("Oslo");
    String cursor = users.find(oslo).page(2, "").cursor();

    try (IndexedTable<User> reader = tables.builder(Options.builder(), User.class).openReadOnly()) {
      assertThat(reader.find(oslo).page(2, cursor).items()).containsExactly(User.in(2, "Oslo"));
    }
    users.close();
    keyspace
        .session()
        .execute(
            "DELETE FROM widerow_catalog WHERE table_name = ? AND index_id = ?",
            tables.name(),
            Long.MAX_VALUE);
    IndexedTable<User> withAnotherKey = tables.open(User.class);
    assertThatThrownBy(() -> withAnotherKey.find(oslo).page(2, cursor))
        .isInstanceOf(InvalidCursorException.class);
  }
}
