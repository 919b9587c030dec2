package io.widerow.it.contract;

import static io.widerow.index.KeyPart.asc;
import static io.widerow.index.KeyPart.desc;
import static io.widerow.index.KeyPart.text;
import static io.widerow.query.Condition.not;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.config.Options;
import io.widerow.index.Index;
import io.widerow.it.support.Pages;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Condition;
import io.widerow.query.Find;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Queries that fix the partition key, and so need no index, against a plain scan. */
class TableContractIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  private static final int QUERIES = Integer.getInteger("widerow.queries", 60);
  private static final List<String> SHOPS = List.of("a", "b", "c");
  private static final List<String> CODES = List.of("", "a", "a\0", "ab", "a\u007f", "b", "\u007f");
  private static final List<String> LABELS =
      List.of("", "é", "éa", "\ud7ff", "\ud7ffz", "\ue000", "😀", "\udbff\udfff", "\udbff\udfffa");
  private static final Comparator<String> CODE_POINTS =
      Comparator.comparing(text -> text.codePoints().toArray(), Arrays::compare);

  record Sale(String shop, String code, int day, String label, Integer amount) {}

  private record Check(Condition condition, Predicate<Sale> test) {
    Check and(Check other) {
      return new Check(condition.and(other.condition), test.and(other.test));
    }
  }

  private final Random random = new Random(Long.getLong("widerow.seed", 1));

  @Test
  void everyQueryOfAPartitionAgreesWithAScan() {
    keyspace.ddl(
        "CREATE TABLE sales (shop text, code ascii, day int, label text, amount int, owner text STATIC,"
            + " PRIMARY KEY (shop, code, day, label))"
            + " WITH CLUSTERING ORDER BY (code ASC, day DESC, label ASC)");
    List<Sale> sales = new ArrayList<>();
    for (List<Object> key :
        Lists.<Object>cartesianProduct(SHOPS, CODES, List.of(-1, 0, 255), LABELS)) {
      if (random.nextBoolean()) {
        sales.add(
            new Sale(
                (String) key.get(0),
                (String) key.get(1),
                (int) key.get(2),
                (String) key.get(3),
                random.nextInt(20)));
      }
    }
    Comparator<Sale> clustering =
        Comparator.comparing(Sale::code)
            .thenComparing(Sale::day, Comparator.reverseOrder())
            .thenComparing(Sale::label, CODE_POINTS);
    int matches = 0;
    try (IndexedTable<Sale> table =
        Widerow.on(keyspace.session(), Options.builder().scanBudget(20).build())
            .table(keyspace.name(), "sales", Sale.class)
            .indexes(Index.named("by_amount").on("amount").dynamic().build())
            .open()) {
      table.saveAll(sales);
      keyspace.session().execute("INSERT INTO sales (shop, owner) VALUES ('empty', 'Ana')");
      for (int i = 0; i < QUERIES; i++) {
        Check check = randomCheck();
        boolean merges = random.nextBoolean();
        Find<Sale> find = table.find(check.condition).using("primary_key");
        find = merges ? find.orderBy(asc("code"), desc("day"), asc("label")) : find;
        List<Sale> expected =
            sales.stream()
                .filter(check.test)
                .sorted(
                    merges
                        ? clustering.thenComparing(Sale::shop)
                        : Comparator.comparing(Sale::shop).thenComparing(clustering))
                .toList();
        matches += expected.size();
        assertFinds(
            i % 2 == 0 ? find : find.reversed(),
            i % 2 == 0 ? expected : Lists.reverse(expected),
            check);
      }

      Find<Sale> either = table.find(where("shop").is("a").or(where("amount").is(3)));
      assertThat(either.explain().indexes()).containsExactly("primary_key", "by_amount");
      assertThat(Pages.all(either, 30))
          .containsExactlyInAnyOrderElementsOf(
              sales.stream().filter(sale -> sale.shop.equals("a") || sale.amount == 3).toList());
      assertThat(table.find(where("shop").in("empty", "")).list()).isEmpty();
      assertThat(table.find(where("shop").is("a").and(where("code").isNull())).list()).isEmpty();
    }
    assertThat(matches).isGreaterThan(QUERIES);
  }

  private void assertFinds(Find<Sale> find, List<Sale> expected, Check check) {
    int size = 1 + expected.size() / random.nextInt(2, 6);
    assertThat(random.nextBoolean() ? Pages.all(find, size) : Pages.allGoingBack(find, size))
        .as("%s", check.condition)
        .isEqualTo(expected);
    assertThat(find.count()).isEqualTo(expected.size());
  }

  /** Fixes some leading columns, bounds the next, and perhaps filters. */
  private Check randomCheck() {
    Check check = points("shop", Sale::shop, SHOPS);
    int fixed = random.nextInt(4);
    List<String> codes = new ArrayList<>(CODES);
    codes.add("aé");
    check =
        check.and(
            fixed > 0
                ? points("code", Sale::code, codes)
                : range("code", Sale::code, codes, CODE_POINTS));
    List<Integer> days = List.of(-1, 0, 255);
    if (fixed > 0) {
      check =
          check.and(
              fixed > 1
                  ? points("day", Sale::day, days)
                  : range("day", Sale::day, days, Comparator.naturalOrder()));
    }
    if (fixed > 1) {
      check =
          check.and(
              fixed > 2
                  ? points("label", Sale::label, LABELS)
                  : range("label", Sale::label, LABELS, CODE_POINTS));
    }
    return random.nextInt(3) > 0
        ? check
        : check.and(new Check(where("amount").atLeast(9), sale -> sale.amount >= 9));
  }

  private <V> Check points(String column, Function<Sale, V> value, List<V> samples) {
    List<V> some =
        IntStream.range(0, random.nextInt(1, 4))
            .mapToObj(i -> Criterion.pick(samples, random))
            .toList();
    return new Check(where(column).in(some), sale -> some.contains(value.apply(sale)));
  }

  private <V> Check range(
      String column, Function<Sale, V> value, List<V> samples, Comparator<V> order) {
    V bound = Criterion.pick(samples, random);
    Function<Sale, Integer> sign = sale -> order.compare(value.apply(sale), bound);
    Check check =
        switch (random.nextInt(bound instanceof String ? 6 : 4)) {
          case 0 -> new Check(where(column).greaterThan(bound), sale -> sign.apply(sale) > 0);
          case 1 -> new Check(where(column).atLeast(bound), sale -> sign.apply(sale) >= 0);
          case 2 -> new Check(where(column).isNot(bound), sale -> sign.apply(sale) != 0);
          case 3 -> new Check(Condition.all(), sale -> true);
          default ->
              new Check(
                  where(column).startsWith((String) bound),
                  sale -> ((String) value.apply(sale)).startsWith((String) bound));
        };
    return random.nextInt(3) == 0 && !check.condition.equals(Condition.all())
        ? new Check(not(check.condition), check.test.negate())
        : check;
  }

  record Account(String email, String name) {}

  @Test
  void anIndexThatIsAddedLaterDoesNotChangeWhatTheTableMatches() {
    keyspace.ddl("CREATE TABLE accounts (email text PRIMARY KEY, name text)");
    keyspace.ddl("CREATE TABLE logins (email text PRIMARY KEY, name text)");
    Index folded = Index.named("by_email").on(text("email").ignoreCase()).dynamic().build();
    Widerow widerow = Widerow.on(keyspace.session());
    Account ana = new Account("Ana@example.org", "Ana");
    Condition lowerCase = where("email").is("ana@example.org");
    try (IndexedTable<Account> later =
            widerow.table(keyspace.name(), "accounts", Account.class).open();
        IndexedTable<Account> first =
            widerow.table(keyspace.name(), "logins", Account.class).indexes(folded).open()) {
      later.save(ana);
      first.save(ana);
      assertThat(later.find(where("email").is(ana.email)).list()).containsExactly(ana);
      later.maintenance().add(folded);

      assertThat(later.find(lowerCase).list()).isEmpty();
      assertThat(later.find(where(text("email").ignoreCase()).is("ana@example.org")).list())
          .containsExactly(ana);
      assertThat(first.find(lowerCase).list()).containsExactly(ana);
    }
  }
}
