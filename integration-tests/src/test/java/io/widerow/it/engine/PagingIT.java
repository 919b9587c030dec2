package io.widerow.it.engine;

import static io.widerow.it.engine.User.ids;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.widerow.IndexedTable;
import io.widerow.config.Options;
import io.widerow.error.InvalidCursorException;
import io.widerow.it.support.Pages;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Condition;
import io.widerow.query.Find;
import io.widerow.query.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Cursors, the scan budget, and conditions over two indexes. */
class PagingIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Tables tables = new Tables(keyspace);

  @Test
  void aThousandEntitiesOfOneValueAndInstantAreEachFoundOnceAtAnyPageSize() {
    IndexedTable<User> users = tables.users(User.BY_CITY);
    users
        .withTimestamp(TimeUnit.MILLISECONDS.toMicros(System.currentTimeMillis()))
        .saveAll(User.many(1000, "Oslo"));

    for (int size : List.of(7, 500, 999, 1000, 1001)) {
      assertThat(Pages.all(users.find(where("city").is("Oslo")), size))
          .isEqualTo(User.many(1000, "Oslo").toList());
    }
  }

  @Test
  void twoLargeConditionsThatShareOnlyTheirLastThreeGiveThoseThree() {
    IndexedTable<User> users =
        tables.users(Options.builder().scanBudget(300), User.BY_CITY, User.BY_NAME);
    users.saveAll(
        IntStream.range(0, 1997)
            .mapToObj(
                id ->
                    new User(
                        id,
                        id % 2 == 0 || id >= 1994 ? "Ana" : "Bo",
                        id % 2 == 1 || id >= 1994 ? "Oslo" : "Rome",
                        30)));
    Find<User> both = users.find(where("city").is("Oslo").and(where("name").is("Ana")));
    users.flush();

    assertThat(
            tables.requestsOf(
                () -> assertThat(ids(both.limit(20))).containsExactly(1994, 1995, 1996)))
        .hasSizeLessThan(30);
    assertThat(both.explain().indexes()).containsExactly("by_city", "by_name");
    Page<User> first = both.page(20, null);
    assertThat(first.items()).isEmpty();
    assertThat(first.stop()).isEqualTo(Page.Stop.BUDGET);
    assertThat(Pages.all(both, 20)).map(User::id).containsExactly(1994, 1995, 1996);
    assertThat(ids(both.reversed())).containsExactly(1996, 1995, 1994);
    tables.skipCheck();
  }

  @Test
  void aCursorContinuesItsOwnQueryAndNoOther() {
    IndexedTable<User> users = tables.users(User.BY_CITY);
    users.saveAll(User.many(5, "Oslo"));
    Condition oslo = where("city").is("Oslo");
    String cursor = users.find(oslo).page(2, null).cursor();
    users.delete(1);

    assertThat(cursor).matches("[\\w-]+");
    assertThat(tables.open(User.class).find(oslo).page(9, cursor).items())
        .map(User::id)
        .containsExactly(2, 3, 4);
    for (Find<User> other :
        List.of(
            users.find(where("city").is("Rome")),
            users.find(oslo).reversed(),
            users.find(oslo.and(where("age").is(30))))) {
      assertThatThrownBy(() -> other.page(2, cursor)).isInstanceOf(InvalidCursorException.class);
    }
    assertThat(users.find(oslo).page(2, "").items()).map(User::id).containsExactly(0, 2);
    List<String> damaged =
        new ArrayList<>(List.of(" ", "%zz", cursor + "A", cursor + "=", cursor.substring(1)));
    for (int at = 0; at < cursor.length(); at++) {
      damaged.add(cursor.substring(0, Math.max(1, at)));
      damaged.add(
          new StringBuilder(cursor)
              .replace(at, at + 1, cursor.charAt(at) == 'A' ? "B" : "A")
              .toString());
    }
    for (String bad : damaged) {
      assertThatThrownBy(() -> users.find(oslo).page(2, bad))
          .isInstanceOf(InvalidCursorException.class)
          .hasMessageContaining("damaged");
    }
  }
}
