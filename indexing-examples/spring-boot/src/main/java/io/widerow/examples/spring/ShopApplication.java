package io.widerow.examples.spring;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** An order service. Widerow is on its class path, and needs no line here. */
@SpringBootApplication
public class ShopApplication {
  public static void main(String[] args) {
    SpringApplication.run(ShopApplication.class, args);
  }

  /** Spring Boot's own session would do, but this one lets the example start on an empty node. */
  @Bean
  CqlSession session(
      CqlSessionBuilder builder, @Value("${spring.cassandra.keyspace-name}") String keyspace) {
    try (CqlSession admin = builder.withKeyspace((String) null).build()) {
      admin.execute(
          "CREATE KEYSPACE IF NOT EXISTS "
              + CqlIdentifier.fromCql(keyspace).asCql(true)
              + " WITH replication = {'class': 'NetworkTopologyStrategy', 'replication_factor': 1}");
    }
    return builder.withKeyspace(keyspace).build();
  }
}
