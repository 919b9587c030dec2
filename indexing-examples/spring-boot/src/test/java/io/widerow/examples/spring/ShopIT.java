package io.widerow.examples.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.widerow.examples.spring.AdminController.Customers;
import io.widerow.examples.spring.AdminController.Orders;
import io.widerow.examples.spring.CustomerController.Details;
import io.widerow.maintenance.Report;
import io.widerow.spring.IndexedEntities;
import io.widerow.testkit.CassandraExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.client.HttpClientErrorException.BadRequest;
import org.springframework.web.client.HttpClientErrorException.Conflict;
import org.springframework.web.client.HttpClientErrorException.NotFound;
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
            "--spring.cassandra.config=classpath:quick-schema.conf",
            "--spring.cassandra.keyspace-name=" + cassandra.keyspace(),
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

  @AfterEach
  void theIndexesAgreeWithTheTables() {
    for (Class<?> entity : List.of(Customer.class, Order.class)) {
      Report report =
          application.getBean(IndexedEntities.class).table(entity).maintenance().verify();
      assertThat(report.isClean()).as("%s", report).isTrue();
    }
  }

  @Test
  void ordersFromBatchesAndRawCqlArePagedBothWaysByCursor() {
    Customer ana = register("ana@example.com", "Ana", "Recife");
    Customer bo = register("bo@example.com", "Bo", "Oslo");
    Order largest = place(ana, 900);
    place(bo, 700);
    Order shipped = place(ana, 500);
    place(bo, 300);
    place(ana, 100);

    Orders first = orders("status=PLACED&size=2");
    http.post()
        .uri("/admin/orders/{customer}/{id}/ship", ana.id(), shipped.key().id())
        .retrieve()
        .toBodilessEntity();
    Orders second = orders("status=PLACED&size=2&cursor=" + first.next());

    assertThat(first.items()).extracting(Order::total).containsExactly(900L, 700L);
    assertThat(first.items().get(0)).isEqualTo(largest);
    assertThat(first.previous()).isNull();
    assertThat(second.items()).extracting(Order::total).containsExactly(300L, 100L);
    assertThat(second.next()).isNull();
    assertThat(orders("status=PLACED&size=2&cursor=" + second.previous()).items())
        .isEqualTo(first.items());
    assertThat(orders("status=SHIPPED").items()).extracting(Order::total).containsExactly(500L);
    assertThat(get("/customers/" + ana.id() + "/orders", Order[].class))
        .extracting(Order::total)
        .containsExactly(100L, 500L, 900L);
    assertThat(cassandra.session().execute("SELECT * FROM receipts").all()).hasSize(5);
    for (String query :
        List.of("status=SHIPPED&cursor=" + first.next(), "status=PLACED&cursor=a")) {
      assertThatExceptionOfType(BadRequest.class)
          .isThrownBy(() -> orders(query))
          .withMessageContaining("cursor");
    }

    close(ana);

    assertThat(orders("status=PLACED").items())
        .extracting(Order::total)
        .containsExactly(700L, 300L);
    assertThat(orders("status=SHIPPED").items()).isEmpty();
  }

  @Test
  void anEmailAddressHasOneHolderAndIsFreeOnceItIsGivenUp() {
    Customer cy = register("cy@example.com", "Cy", "Lima");

    assertThatExceptionOfType(Conflict.class)
        .isThrownBy(() -> register("CY@example.com", "Other", "Lima"))
        .withMessageContaining("taken");
    assertThat(byEmail("Cy@Example.com")).isEqualTo(cy);

    Customer moved = change(cy, "cyrus@example.com");
    Customer heir = register("cy@example.com", "Heir", "Lima");
    assertThat(byEmail("cy@example.com")).isEqualTo(heir);

    close(moved);
    assertThatExceptionOfType(NotFound.class).isThrownBy(() -> byEmail("cyrus@example.com"));
    assertThat(change(heir, "cyrus@example.com").email()).isEqualTo("cyrus@example.com");
  }

  @Test
  void aStaleVersionChangesNothingAndClaimsNoAddress() {
    Customer di = register("di@example.com", "Di", "Quito");
    Customer current = change(di, "di2@example.com");

    assertThatExceptionOfType(Conflict.class)
        .isThrownBy(() -> change(di, "di3@example.com"))
        .withMessageContaining("version");

    assertThat(byEmail("di2@example.com")).isEqualTo(current);
    assertThat(register("di3@example.com", "Ed", "Quito")).isEqualTo(byEmail("di3@example.com"));
  }

  @Test
  void customersOfACityArePagedByNumberWithATotal() {
    for (String name : List.of("Eva", "Gus", "Fay", "Ida", "Hal")) {
      register(name + "@example.com", name, "Porto");
    }

    Customers page = get("/admin/customers?city=Porto&size=2&page=1", Customers.class);

    assertThat(page.items()).extracting(Customer::name).containsExactly("Gus", "Hal");
    assertThat(page.total()).isEqualTo(5);
  }

  @Test
  void badRequestsSayWhatIsWrong() {
    assertThatExceptionOfType(BadRequest.class)
        .isThrownBy(() -> orders("status=PLACED&size=101"))
        .withMessageContaining("size must be from 1 to 100");
    assertThatExceptionOfType(BadRequest.class)
        .isThrownBy(() -> register(null, "Jo", "Rome"))
        .withMessageContaining("needs an email");
    assertThatExceptionOfType(NotFound.class)
        .isThrownBy(() -> place(new Customer(UUID.randomUUID(), "", "", null, null), 1));
  }

  @Test
  void theActuatorShowsTheIndexesAndTheirMetrics() {
    register("kim@example.com", "Kim", "Busan");

    assertThat(get("/actuator/health/widerow", String.class))
        .contains("\"UP\"", "\"by_email\":\"ready\"", "\"by_status\":\"ready\"");
    assertThat(get("/actuator/metrics/widerow.requests", String.class)).contains("customers");
  }

  @Test
  void onlyTheIndexDeclarationsAndTheCursorsImportWiderow() throws IOException {
    List<String> importers = new ArrayList<>();
    try (var sources =
        Files.newDirectoryStream(Path.of("src/main/java/io/widerow/examples/spring"))) {
      for (Path source : sources) {
        if (Pattern.compile("import (static )?io.widerow")
            .matcher(Files.readString(source))
            .find()) {
          importers.add(source.getFileName().toString());
        }
      }
    }

    assertThat(importers)
        .containsExactlyInAnyOrder("Customer.java", "Order.java", "AdminController.java");
  }

  private static Customer register(String email, String name, String city) {
    Details details = new Details(email, name, new Address("1 High Street", city), null);
    return http.post().uri("/customers").body(details).retrieve().body(Customer.class);
  }

  private static Customer change(Customer old, String email) {
    Details details = new Details(email, old.name(), old.address(), old.version());
    return http.put()
        .uri("/customers/{id}", old.id())
        .body(details)
        .retrieve()
        .body(Customer.class);
  }

  private static void close(Customer customer) {
    http.delete().uri("/customers/{id}", customer.id()).retrieve().toBodilessEntity();
  }

  private static Order place(Customer customer, long total) {
    return http.post()
        .uri("/customers/{id}/orders?total={total}", customer.id(), total)
        .retrieve()
        .body(Order.class);
  }

  private static Customer byEmail(String email) {
    return get("/admin/customers?email=" + email, Customer.class);
  }

  private static Orders orders(String query) {
    return get("/admin/orders?" + query, Orders.class);
  }

  private static <T> T get(String uri, Class<T> type) {
    return http.get().uri(uri).retrieve().body(type);
  }
}
