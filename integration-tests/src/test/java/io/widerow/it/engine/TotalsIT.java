package io.widerow.it.engine;

import static io.widerow.index.KeyPart.text;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.data.ByteUtils;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.config.Options;
import io.widerow.config.WiderowListener;
import io.widerow.error.InvalidInputException;
import io.widerow.error.NoIndexException;
import io.widerow.index.Index;
import io.widerow.index.Layout;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Find;
import io.widerow.query.Totals;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What totals cost, and what they make of unusual values. */
class TotalsIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  record Sale(int id, String shop, BigDecimal price, Double weight) {}

  private final AtomicInteger requests = new AtomicInteger();

  private IndexedTable<Sale> open(String name, Index.Builder index) {
    keyspace.ddl(
        "CREATE TABLE " + name + " (id int PRIMARY KEY, shop text, price decimal, weight double)");
    WiderowListener listener =
        new WiderowListener() {
          @Override
          public void onRequest(String table, Request kind) {
            requests.addAndGet(kind == Request.READ_INDEX ? 1 : 0);
          }
        };
    return Widerow.on(keyspace.session(), Options.builder().listener(listener).build())
        .table(keyspace.name(), name, Sale.class)
        .indexes(index.build())
        .open();
  }

  @Test
  void theServerCountsAPartitionUnlessOneOfItsRowsIsUnconfirmed() {
    try (IndexedTable<Sale> sales =
        open(
            "counted",
            Index.named("by_shop").partitionBy("shop").layout(Layout.byValue()).coveringKeys())) {
      sales.saveAll(IntStream.range(0, 1100).mapToObj(id -> new Sale(id, "a", null, null)));
      sales.flush();
      Find<Sale> find = sales.find(where("shop").is("a"));
      requests.set(0);
      assertThat(find.count()).isEqualTo(1100);
      assertThat(requests).hasValue(1);

      // These are the two forms of row that a writer leaves if it dies before it writes its entity.
      String index = "counted_idx_by_shop";
      Row row =
          keyspace.session().execute("SELECT partition, key FROM " + index + " LIMIT 1").one();
      for (String confirmed : List.of("0x", "null")) {
        ByteBuffer key = ByteBuffer.wrap(ByteUtils.getArray(row.getByteBuffer(1)).clone());
        key.put(key.limit() - 3, (byte) 1);
        keyspace
            .session()
            .execute(
                "UPDATE "
                    + index
                    + " SET version = 1, confirmed = "
                    + confirmed
                    + " WHERE partition = ? AND key = ?",
                row.getByteBuffer(0),
                key);
        assertThat(find.count()).isEqualTo(1100);
        sales.flush();
      }
    }
  }

  @Test
  void sumsAreExactAndTextIsGroupedAsItsIndexFoldsIt() {
    try (IndexedTable<Sale> sales =
        open("summed", Index.named("by_shop").on(text("shop").ignoreCase()).dynamic())) {
      sales.saveAll(
          List.of(
              new Sale(1, "Oslo", new BigDecimal("10.00"), 0.1),
              new Sale(2, "OSLO", new BigDecimal("0.50"), 0.2),
              new Sale(3, "Rome", new BigDecimal("1E+999999999"), Double.NaN),
              new Sale(4, "Rome", BigDecimal.ONE, 1.0),
              new Sale(5, "oslo", null, null)));
      Find<Sale> all = sales.find(where("shop").isNotNull());
      Find<Sale> oslo = sales.find(where("shop").is("oslo"));

      assertThat(oslo.totals("price"))
          .isEqualTo(
              new Totals(
                  3, 2, new BigDecimal("10.50"), new BigDecimal("0.50"), new BigDecimal("10.00")));
      assertThat(oslo.totals("weight").average()).isEqualByComparingTo("0.15");
      assertThat(all.totals("weight")).isEqualTo(new Totals(5, 4, null, 0.1, Double.NaN));
      assertThat(all.totals("price").sum()).isEqualByComparingTo("1E+999999999");
      assertThat(all.totals("shop")).isEqualTo(new Totals(5, 5, null, "OSLO", "oslo"));
      assertThat(all.limit(0).totals("price").average()).isNull();
      assertThat(all.groupBy("shop").counts().map(group -> group.key() + "" + group.count()).list())
          .containsExactly("[oslo]3", "[rome]2");
      assertThat(
              oslo.groupBy("shop").counts().map(group -> group.key() + "" + group.count()).list())
          .containsExactly("[oslo]3");
      assertThatThrownBy(() -> all.groupBy("price").counts().list())
          .isInstanceOf(NoIndexException.class);
      assertThatThrownBy(() -> all.limit(3).groupBy("shop"))
          .isInstanceOf(InvalidInputException.class);
      assertThatThrownBy(() -> all.totals("cost")).hasMessageContaining("no column cost");
    }
  }
}
