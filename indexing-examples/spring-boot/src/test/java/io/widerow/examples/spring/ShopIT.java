package io.widerow.examples.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.widerow.examples.spring.ProductController.Details;
import io.widerow.examples.spring.ProductController.ProductPage;
import io.widerow.testkit.CassandraExtension;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.client.HttpClientErrorException.BadRequest;
import org.springframework.web.client.RestClient;

/** The whole application, over HTTP, on real Cassandra. */
class ShopIT {
  @RegisterExtension static final CassandraExtension cassandra = new CassandraExtension();

  private static ConfigurableApplicationContext application;
  private static RestClient http;

  @BeforeAll
  static void start() {
    application =
        SpringApplication.run(
            ShopApplication.class,
            "--server.port=0",
            "--logging.level.root=warn",
            "--shop.keyspace=" + cassandra.keyspace(),
            "--spring.cassandra.contact-points=" + cassandra.contactPoint(),
            "--spring.cassandra.local-datacenter=" + cassandra.cluster().localDatacenter());
    http =
        RestClient.create(
            "http://127.0.0.1:" + application.getEnvironment().getProperty("local.server.port"));
  }

  @AfterAll
  static void stop() {
    if (application != null) {
      application.close();
    }
  }

  @Test
  void cursorsWalkACategoryByPriceAndKeepTheirPlaceThroughWrites() {
    put(1, new Details("kitchen", "kettle", 2500));
    put(2, new Details("kitchen", "whisk", 600));
    put(3, new Details("garden", "spade", 1900));
    put(4, new Details("kitchen", "pan", 3100));
    put(5, new Details("kitchen", "sieve", 900));

    ProductPage first = get("category=kitchen&size=2");
    put(6, new Details("kitchen", "spoon", 100));
    put(4, new Details("garden", "pan", 3100));
    ProductPage second = get("category=kitchen&size=2&cursor=" + first.next());

    assertThat(first.items()).extracting(Product::name).containsExactly("whisk", "sieve");
    assertThat(second.items()).containsExactly(new Product(1, "kitchen", "kettle", 2500));
    assertThat(second.next()).isNull();
    assertThat(get("category=garden").items())
        .extracting(Product::name)
        .containsExactly("spade", "pan");
  }

  @Test
  void aDamagedCursorOrOneOfAnotherCategoryIsABadRequest() {
    put(11, new Details("office", "lamp", 4000));
    put(12, new Details("office", "desk", 9000));
    String cursor = get("category=office&size=1").next();

    for (String query : List.of("category=toys&cursor=" + cursor, "category=office&cursor=abc")) {
      assertThatExceptionOfType(BadRequest.class)
          .isThrownBy(() -> get(query))
          .withMessageContaining("cursor");
    }
  }

  @Test
  void anOversizedPageAndAnIncompleteProductAreBadRequests() {
    assertThatExceptionOfType(BadRequest.class)
        .isThrownBy(() -> get("category=office&size=101"))
        .withMessageContaining("size must be from 1 to 100");
    assertThatExceptionOfType(BadRequest.class)
        .isThrownBy(() -> put(21, new Details(null, "lamp", 1)))
        .withMessageContaining("needs a category");
  }

  private static void put(long id, Details details) {
    http.put().uri("/products/{id}", id).body(details).retrieve().toBodilessEntity();
  }

  private static ProductPage get(String query) {
    return http.get().uri("/products?" + query).retrieve().body(ProductPage.class);
  }
}
