package io.widerow.examples.spring;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.index.Index;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** A shop whose products are indexed on the session that Spring Boot makes for it. */
@SpringBootApplication
public class ShopApplication {
  public static void main(String[] args) {
    SpringApplication.run(ShopApplication.class, args);
  }

  /** Spring closes the table, which drains its background work, before it closes the session. */
  @Bean
  IndexedTable<Product> products(CqlSession session, @Value("${shop.keyspace}") String keyspace) {
    createSchema(session, CqlIdentifier.fromInternal(keyspace).asCql(true));
    return Widerow.on(session)
        .table(keyspace, "products", Product.class)
        .indexes(
            Index.named("by_price").partitionBy("category").orderBy("price").coveringAll().build())
        .open();
  }

  /** In production this is the job of a migration tool. */
  private static void createSchema(CqlSession session, String keyspace) {
    session.execute(
        "CREATE KEYSPACE IF NOT EXISTS "
            + keyspace
            + " WITH replication = {'class': 'NetworkTopologyStrategy', 'replication_factor': 1}");
    session.execute(
        "CREATE TABLE IF NOT EXISTS "
            + keyspace
            + ".products (id bigint PRIMARY KEY, category text, name text, price int)");
  }
}
